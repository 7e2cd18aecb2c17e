"""What only F# has."""

import re
import resource

import pytest
from harness.commands import atenbind, run
from harness.files import files_in, read
from harness.package import SMOKE
from harness.places import ROOT, SO, TESTS

pytestmark = pytest.mark.languages("fsharp")
HERE = TESTS / "targets/fsharp"


@pytest.mark.bindings
def test_plain_literals_choose_the_right_overload(package):
    atenbind("generate --target", HERE / "overloads", "-o", package.work)
    run(package.program(package.work / "overloads"))


@pytest.mark.bindings
def test_fsi_prints_a_tensor(package):
    typed = f'#r "{package.assembly}";;\nopen Atenbind;;\ntorch.arange 3 * 2;;\n#quit;;\n'
    assert "val it: Tensor = tensor([0, 2, 4])" in run("dotnet fsi --nologo", input=typed)


@pytest.mark.bindings
def test_the_shim_is_found_or_the_error_says_what_was_tried(package, shim, tmp_path):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # .NET aborts on an uncaught exception
    program, lost = package.program("smoke"), {"PKG_CONFIG_LIBDIR": tmp_path, "PKG_CONFIG_PATH": ""}
    assert run(program, env=lost | {"ATENBIND_LIBRARY": shim / f"lib/libatenbind.{SO}"}) == SMOKE
    said = run(program, env={"ATENBIND_LIBRARY": "/nothing"}, status=..., merged=True)
    assert "ATENBIND_LIBRARY: /nothing" in said
    assert "pkg-config: it does not know" in run(program, env=lost, status=..., merged=True)


@pytest.mark.docs
def test_every_public_name_has_documentation(package):
    """The package's own build has checked the comments, and written the XML."""
    assert re.search("<WarnOn>.*3390", read(package.source / "Atenbind.fsproj"))
    run(package.program("docs"), package.assembly.with_suffix(".xml"))


@pytest.mark.install
@pytest.mark.long
def test_a_fresh_project_a_script_and_the_examples(toolchain, shim, tmp_path):
    package = toolchain(ROOT / "out/fsharp", tmp_path)
    package.pack()
    app = package.new_project(HERE / "smoke")
    run("dotnet add package Atenbind --source", tmp_path / "feed", cwd=app)
    assert run("dotnet run --disable-build-servers", cwd=app) == SMOKE
    assert run("dotnet fsi", package.script(HERE / "smoke", "Atenbind"), cwd=tmp_path) == SMOKE
    for example in ROOT.glob("examples/fsharp/*/*.fsproj"):
        package.msbuild("build", example)


@pytest.mark.lint
def test_no_long_lines_tabs_or_trailing_spaces(language):
    """The SDK has no formatter, and its compiler's warnings are errors in every build."""
    files = files_in(ROOT / "targets/fsharp", HERE, ROOT / "examples/fsharp")
    for file in (file for file in files if file.suffix == ".fs"):
        assert not re.findall(r"^(?:.* |.*\t.*|.{121,})$", read(file), re.M), file
