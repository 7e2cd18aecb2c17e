"""What only Go has."""

import re
import shutil
from pathlib import Path

import pytest
from harness.commands import run
from harness.files import doc_blocks, made, read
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
def test_a_fresh_module_the_examples_and_the_readme(toolchain, shim, tmp_path):
    package = toolchain(ROOT / "out/go", tmp_path)
    shutil.copy(HERE / "smoke/main.go", ".")
    package.go("mod", "init", "consumer")
    needs = ["-require", "atenbind/torch@v0.0.0", "-replace", f"atenbind/torch={package.source}"]
    package.go("mod", "edit", *needs)
    assert package.go("run", ".") == SMOKE
    package.go("build", "-o", f"{tmp_path}/examples/", "./...", cwd=ROOT / "examples/go")
    # The README's first program, in a home whose ~/.local is the shim that is built already.
    (made(tmp_path / "home") / ".local").symlink_to(shim)
    home = {"HOME": tmp_path / "home", "GOCACHE": tmp_path / "cache", "PKG_CONFIG_PATH": ""}
    command = doc_blocks("README.md", "Run it", "sh").splitlines()[-1]
    assert run("bash -ec", command, cwd=ROOT, env=home) == doc_blocks("README.md", "Run it", "text")


@pytest.mark.lint
def test_gofmt_and_vet(package):
    assert not run("gofmt -l", ROOT / "targets/go", HERE, ROOT / "examples/go")
    programs = [*HERE.glob("*/*.go"), *ROOT.glob("examples/go/*/*.go")]
    folders = {file.parent for file in programs} | {TESTS / "compat/listers/go"}
    for folder in [*folders, *extract_programs("go", Path("documented"))]:
        if folder.name not in ("extension", "registered", "consumer"):  # they use other packages
            package.go("vet", ".", cwd=package.module(folder, "vetted"))
