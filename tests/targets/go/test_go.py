"""What only Go has."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness.commands import put_on_path, run
from harness.files import copy, doc_blocks, made, read, text_in
from harness.libtorch import QUICK, ir_file, without_parts
from harness.manual import extract_programs, follow_tutorial
from harness.package import SMOKE
from harness.places import ROOT, TESTS

pytestmark = pytest.mark.languages("go")
HERE = TESTS / "targets/go"


@pytest.mark.bindings
def test_the_package_passes_gofmt_and_vet(package):
    assert not run("gofmt -l", package.source)
    package.go("vet", "./...", cwd=package.source)


@pytest.mark.bindings
@pytest.mark.parametrize("processor", ["arm64", "riscv64"])
def test_goroutines_are_told_apart_as_far_as_vet_sees(package, processor):
    system = {"GOOS": "linux", "GOARCH": processor, "CGO_ENABLED": "0"}
    package.go("vet", "./internal/goroutine", cwd=package.source, env=system)


@pytest.mark.bindings
def test_the_race_detector_is_silent(package, fixtures):
    flags = ["-race", "-gcflags=atenbind/torch=-N -l"]
    assert package.run_cases(*flags, only="TestThreads|TestCallback|TestSharing")[0]


BLOCKS = "WithScope NoGrad EnableGrad InferenceMode Autocast NoAutocast".split()
NAMED_LIKE_SHORT_FORMS = ["DeviceOf", "LayoutOf", "StorageOf"]
CANNOT_FAIL = "Collect Must Between From Until InOrder Some None CUDA XPU".split()


@pytest.mark.cli
def test_every_function_follows_the_rule_for_errors(language):
    def functions(folder):
        text = text_in(*(ROOT / "out/go" / folder).glob("*.go"))
        found = re.findall(r"^func (?:\(\w+ \*?(\w+)\S*\) )?([A-Z]\w*)(.*?) \{(?:$| )", text, re.M)
        return [(owner, name, bool(re.search(r"error\)?$", rest))) for owner, name, rest in found]

    checked = [each for each in functions(".") if each[0] in ("", "Tensor")]
    assert len(checked) > 3000
    for owner, name, returns_error in checked:
        is_short = re.search("(Of|Along)$", name) and name not in NAMED_LIKE_SHORT_FORMS
        panics = owner or is_short or name in BLOCKS + CANNOT_FAIL
        assert returns_error == (not panics), (owner, name)
    for space in json.loads(read(ir_file()))["namespaces"]:
        fallible = [each for each in space["functions"] if "fallible" in each["tags"]]
        returning = [each for each in functions(space["name"].replace("_", "")) if each[2]]
        assert len(returning) == sum(each["visibility"] == "public" for each in fallible)


@pytest.mark.docs
def test_every_public_name_has_documentation(package):
    run(package.program("godoc"), package.source)
    hover = package.go("doc", ".", "Tensor.Gelu", cwd=package.source)
    assert re.search(r"See\s+https://.*gelu\.html", hover, re.S)


@pytest.mark.manual
def test_the_fragments_of_the_shared_pages_run(package):
    assert run(package.program("manual"), env={"WORLD_SIZE": 1}) == read(HERE / "manual/output.txt")


@pytest.mark.install
@pytest.mark.long
def test_a_fresh_module_and_the_examples(toolchain, shim, tmp_path):
    package = toolchain(ROOT / "out/go", tmp_path)
    shutil.copy(HERE / "smoke/main.go", ".")
    package.go("mod", "init", "consumer")
    needs = ["-require", "atenbind/torch@v0.0.0", "-replace", f"atenbind/torch={package.source}"]
    package.go("mod", "edit", *needs)
    assert package.go("run", ".") == SMOKE
    package.go("build", "-o", f"{tmp_path}/examples/", "./...", cwd=ROOT / "examples/go")


@pytest.mark.install
@pytest.mark.long(3)
def test_the_users_tutorial(language, libtorch, tmp_path):
    """The shim is built quickly, and with only the parts that the tutorial uses."""
    checkout = made(tmp_path / "atenbind")
    for name in ("scripts", "out/c", "out/go", "examples/go"):
        copy(ROOT / name, checkout / name)
    shutil.copy(ROOT / "atenbind.yaml", checkout)
    (made(tmp_path / "bin") / "python").symlink_to(libtorch.interpreter)
    put_on_path(tmp_path / "bin")
    options = [*QUICK, *without_parts(ROOT / "out/c", "nn", "optim", "weights", "export")]
    settings = {"SHIM_OPTIONS": " ".join(options), "ATENBIND_BUILD": None, "LIBTORCH": None}
    printed = follow_tutorial("docs/tutorial.md", cwd=checkout, env=settings)
    assert printed[0] == doc_blocks("README.md", "A first program", "text")
    assert printed[2] == "more than 95% are right: true\n"
    assert "basics chat" in run(ROOT / "scripts/example", "none", status=1, merged=True)


@pytest.mark.bindings
def test_without_cgo_the_only_error_says_so(package):
    said = package.go(
        "build", "./...", cwd=package.source, env={"CGO_ENABLED": 0}, status=1, merged=True
    )
    assert (
        len(said.splitlines()) == 2
        and "needs cgo: install a C compiler, and set CGO_ENABLED=1" in said
    )


@pytest.mark.lint
def test_gofmt_and_vet(package):
    assert not run("gofmt -l", ROOT / "targets/go", HERE, ROOT / "examples/go")
    programs = [*HERE.glob("*/*.go"), *ROOT.glob("examples/go/*/*.go")]
    folders = {file.parent for file in programs} | {TESTS / "compat/listers/go"}
    for folder in [*folders, *extract_programs("go", Path("documented"))]:
        # The first three use other packages, and the last must not compile.
        if folder.name not in ("extension", "registered", "consumer", "refused"):
            package.go("vet", ".", cwd=package.module(folder, "vetted"))
