"""What only Go has."""

import re
import shutil
from pathlib import Path

import pytest
from harness.commands import run
from harness.files import doc_blocks, read
from harness.libtorch import QUICK, without_parts
from harness.manual import extract_programs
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
def test_the_readmes_first_program_needs_no_pytorch(language, tmp_path):
    """It is built quickly, and with only the parts that the example uses."""
    options = " ".join([*QUICK, *without_parts(ROOT / "out/c", "nn", "optim")])
    settings = {"SHIM_OPTIONS": options, "ATENBIND_BUILD": tmp_path, "LIBTORCH": None}
    said = run("bash -ec", doc_blocks("README.md", "Run it", "sh"), cwd=ROOT, env=settings)
    assert said == doc_blocks("README.md", "Run it", "text")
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
        if folder.name not in (
            "extension",
            "registered",
            "consumer",
            "refused",
        ):  # not for this package
            package.go("vet", ".", cwd=package.module(folder, "vetted"))
