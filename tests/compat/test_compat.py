"""What users wrote and stored with an earlier release still works. See README.md."""

import gzip
import hashlib
import re
import sys
from pathlib import Path

import pytest
from harness.cli import has_line
from harness.commands import atenbind, attempt, run
from harness.examples import RELEASED_JUDGES
from harness.files import copy, files_in, read, text_in, write
from harness.places import ATENBIND, ROOT, TESTS, WORK

pytestmark = pytest.mark.compat
HERE = TESTS / "compat"
RELEASES, COMMITS = sorted(HERE.glob("[0-9]*")), ["950969b", "2f89232"]


def test_frozen_data_is_unchanged():
    """If this fails, restore the release's folder, and mend what broke it."""
    parts = (bytes(file.relative_to(HERE)) + file.read_bytes() for file in files_in(*RELEASES))
    assert hashlib.sha256(b"".join(parts)).hexdigest()[:16] == "9a532e8ffa6e96d3"


def lost_entries(listing, today, changelog=None):
    """The listing's lines that are gone, but for those of the changelog's newest table of names."""
    section = (changelog or read(ROOT / "CHANGELOG.md")).split("\n## ")[1]
    table = section.partition("### Removed and changed names")[2].partition("\n### ")[0]
    accepted = re.findall("`(.*?)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.M)))

    def is_accepted(line):
        name, _, text = line.partition("\t")
        name = text.rpartition("=> ")[2].split()[0] if name == "instance" else name
        name = name.partition("(")[0].removesuffix("With" if listing == "haskell" else "")
        return any(f".{each}." in f".{name}." for each in accepted)

    with gzip.open(HERE / f"names/{listing}.gz", "rt") as file:
        released = set(file.read().splitlines())
    gone = released - set(today.splitlines())
    assert released
    if not changelog:
        write(WORK / f"names/{listing}", *sorted(set(today.splitlines())))
    print(f"of {len(released)} entries, {sum(map(is_accepted, gone))} are in the changelog")
    return sorted(line for line in gone if not is_accepted(line))


@pytest.mark.parametrize("listing", ["commands", "json", "ids"])
def test_the_generator_keeps(listing):
    lister = [sys.executable, HERE / "listers/generator.py", listing]
    today = run(*lister, ATENBIND, RELEASES[0] / "project/decls", cwd=ROOT)
    assert not lost_entries(listing, today)


def test_names_keep_their_signatures(language, package):
    if not (HERE / f"names/{language}.gz").exists():
        pytest.skip("no release has had this target")
    assert not lost_entries(language, package.public_names())


@pytest.mark.languages("c")
def test_a_rename_is_caught(toolchain):
    def is_caught(changelog):
        return any(line.startswith("atb_add\t") for line in lost_entries("c", today, changelog))

    write("atenbind.yaml", "names: {add.Tensor: plus}")
    atenbind("generate --target c")
    today = toolchain(Path("out/c").resolve(), "work").public_names()
    changelog = read(ROOT / "CHANGELOG.md")
    assert is_caught(changelog)
    assert not is_caught(re.sub("### Removed and changed.*", r"\g<0>\n| `atb_add` | |", changelog))


def test_the_project_generates(libtorch, monkeypatch):
    monkeypatch.chdir(copy(RELEASES[0], "copy") / "project")
    atenbind("check", status=1)
    atenbind("generate")
    atenbind("check")
    assert has_line("places/go/go.mod", "module example.org/app/tensors // overridden")
    assert has_line("places/go/operators_a.go", "package tensors")
    assert has_line("places/go/operators_a.go", r"func AcmeTwist\(")
    assert has_line("generated/starter/enums.starter", "module Mine // overridden")
    names = set(re.findall(r"(\w+)\(", text_in("places/c/include")))
    assert {"atb_vnorm", "atb_private_foreach_add"} <= names and "atb_relu" not in names
    assert "\nnamespace Acme\n" in text_in("generated/fsharp")
    for path in "haskell/tensors.cabal haskell/src/Tensors.hs fsharp/Acme.Tensors.fsproj swift/Sources/Tensors".split():
        assert Path("generated", path).exists()
    Path("libtorch").symlink_to(libtorch.folder)
    Path(libtorch.yaml.name).symlink_to(libtorch.yaml)
    atenbind("generate --config libtorch.yaml")
    assert has_line("from-libtorch/go/operators_r.go", r"func Relu\(")
    atenbind("check --no-config --decls 2.14.1 --only relu --target=go --output from-libtorch")
    atenbind("show add.Tensor")
    atenbind("diff decls 2.10.0 --no-config --format markdown")
    atenbind("generate --no-such-flag", status=2)
    atenbind("ir --decls no-such-folder", status=2)


def test_the_starter_generates():
    """Each function that it writes is listed with its id and its body."""
    atenbind("generate --decls 2.14.1 --target", RELEASES[0] / "targets/starter")
    lines = [
        "runtime." * (file.stem == "runtime") + f"{name}\t" + text.replace("\n", "")
        for file in Path("out/starter").glob("*.starter")
        for text, name in re.findall(r"^(function ([^(]*)\(.*?^\})", read(file), re.M | re.S)
    ]
    assert not lost_entries("starter", "\n".join(lines))


@pytest.mark.parametrize(
    "folder", sorted(HERE.glob("*/stored")), ids=lambda folder: folder.parent.name
)
def test_checkpoints_open(libtorch, shim, folder):
    libtorch.python(TESTS / "shim/programs/stored.py", "check", folder)


def upgraded(package, name, sources):
    """A program of an earlier release, built after the changelog's upgrade steps."""
    for file, text in sources.items():
        write(Path(name, file), run("sed -E -f", HERE / "upgrade.sed", input=text))
    return package.program(Path(name).resolve())


@pytest.mark.long
def test_the_documented_programs_run(language, package):
    outputs = sorted(HERE.glob(f"*/programs/{language}/*.txt"))
    if not outputs:
        pytest.skip("no release has had this target")
    for number, output in enumerate(outputs):
        sources = {file.name: read(file) for file in output.with_suffix("").iterdir()}
        assert run(upgraded(package, f"released{number}", sources)) == read(output), output


@pytest.mark.parametrize("commit", COMMITS)
def test_the_examples_run(language, package, fixtures, commit):
    listing = attempt("git ls-tree -r --name-only", commit, f"examples/{language}", cwd=ROOT)
    if listing.returncode:
        pytest.skip("the examples of a release are in git's history, which this checkout lacks")
    example = rf"^(.*/({'|'.join(RELEASED_JUDGES)})/(?:\w+/)*((?i:main|program)\.\w+))$"
    found = re.findall(example, listing.stdout, re.M)
    if not found:
        pytest.skip("that release had no such example")
    for path, name, file in {example[1]: example for example in found}.values():
        sources = {file: run("git show", f"{commit}:{path}", cwd=ROOT)}
        RELEASED_JUDGES[name](upgraded(package, f"{name}{commit}", sources), fixtures)
