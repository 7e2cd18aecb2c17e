"""A test stands behind every block of code in the manual."""

import re
from pathlib import Path

import pytest
from harness.files import read, text_in, write
from harness.manual import faults, read_blocks
from harness.places import ROOT

pytestmark = pytest.mark.manual


def test_every_block_has_a_test():
    assert not faults()
    marks = [block.mark for block in read_blocks()]
    print(f"{marks.count('tested')} programs and {marks.count('from')} fragments")


def test_untested_blocks_are_found():
    def faults_of(mark, *lines):
        write("docs/page.md", *[f"<!-- {mark} -->"] * bool(mark), *lines, "```")
        return "".join(faults(Path()))

    for path in ("examples/go/main.go", "elsewhere.go"):
        write(path, "\tone()", "\ttwo()", "\tthree()")
    example = "from: examples/go/main.go"
    assert not faults_of(example, "```go", "one()", "", "three()")
    assert faults_of("", "```go", "one()").startswith("docs/page.md:1: no test runs this")
    assert "lacks this line" in faults_of(example, "```go", "four()")
    assert "has it earlier: one()" in faults_of(example, "```go", "two()", "one()")
    assert "is no file in" in faults_of("from: elsewhere.go", "```go", "one()")
    assert "this program's output" in faults_of("tested: main.go", "```go", "one()")
    assert "must be one of c," in faults_of("tested: main.go", "```golang", "one()")


def test_the_manual_has_the_packages_table_of_systems():
    table = read(ROOT / "templates/common/systems.md.tmpl")
    for page in [ROOT / "docs/systems.md", *ROOT.glob("out/*/README.md")]:
        assert table in read(page), page


def test_the_guide_names_each_flag_and_function_of_the_abi():
    headers = ROOT / "targets/shim/include/atenbind"
    flags = read(headers / "abi.h").partition("/// The flags of an atb_frame")[2].partition("};")[0]
    names = re.findall(r"^ *(ATB_\w+) = ", flags, re.M)
    declared = text_in(headers / "abi.h", headers / "builder.h")
    names += re.findall(r"^ATB_API [^(]*(atb_\w+)\(", declared, re.M)
    guide = re.findall(r"\w+", text_in(ROOT / "docs/abi.md", ROOT / "docs/adding-a-target.md"))
    assert len(names) > 30 and not set(names) - set(guide)
