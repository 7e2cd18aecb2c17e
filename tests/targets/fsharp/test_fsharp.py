"""What only F# has, and C#, which its package serves too."""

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
@pytest.mark.parametrize("name", ["overloads", "csharp_overloads"])
def test_plain_literals_choose_the_right_overload(package, name):
    atenbind("generate --target", HERE / name, "-o", package.work)
    run(package.program(package.work / name))


@pytest.mark.bindings
def test_csharps_cases(package):
    run(package.program("csharp"))


@pytest.mark.bindings
def test_csharps_example_learns_and_python_opens_its_file(package, libtorch):
    said = run(package.program(ROOT / "examples/csharp/spirals"), "spirals.pt")
    assert float(re.search("accuracy (.*)", said)[1]) > 0.97
    keys = libtorch.python("-c", "import torch; print(*torch.load('spirals.pt'))")
    assert keys == "0.weight 0.bias 2.weight 2.bias 4.weight 4.bias\n"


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
    for example in ROOT.glob("examples/[fc]sharp/*/*.?sproj"):
        package.msbuild("build", example)


@pytest.mark.lint
def test_no_long_lines_tabs_or_trailing_spaces(language):
    """The SDK has no formatter, and its compiler's warnings are errors in every build."""
    files = files_in(ROOT / "targets/fsharp", HERE, *ROOT.glob("examples/?sharp"))
    for file in (
        file for file in files if file.suffix in (".fs", ".cs") and "obj" not in file.parts
    ):
        assert not re.findall(r"^(?:.* |.*\t.*|.{121,})$", read(file), re.M), file
