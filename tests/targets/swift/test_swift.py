"""What only Swift has."""

import re
import shutil
import sys

import pytest
from harness.commands import run
from harness.files import copy, made
from harness.places import ROOT, TESTS

pytestmark = pytest.mark.languages("swift")
HERE = TESTS / "targets/swift"


@pytest.mark.docs
@pytest.mark.long
@pytest.mark.parametrize("module", ["Torch", "TorchPrivate"])
def test_docc_has_no_warning(package, module):
    if not shutil.which("docc"):
        pytest.skip("this Swift toolchain has no docc")
    graphs = package.symbol_graphs(module, "-emit-extension-block-symbols")
    run(sys.executable, HERE / "undocumented.py", *graphs)
    places = ["--additional-symbol-graph-dir", graphs[0].parent, "--output-path", "docs"]
    names = ["--fallback-display-name", module, "--fallback-bundle-identifier", module]
    run("docc convert --warnings-as-errors --no-transform-for-static-hosting", *places, *names)


@pytest.mark.install
@pytest.mark.long
def test_a_plain_swift_build_runs_with_no_library_path(toolchain, shim, tmp_path):
    """The example is a user's package as it stands."""
    example = copy(ROOT / "examples/swift", tmp_path / "examples/swift") / "lstm"
    (made(tmp_path / "out") / "swift").symlink_to(ROOT / "out/swift")
    run("swift build", cwd=example)
    command = [example / ".build/debug/lstm", ROOT / "examples/text.txt", 1]
    said = run(*command, env={"PKG_CONFIG_PATH": None})
    assert re.search(r"^step 1 loss \d", said, re.M)


@pytest.mark.lint
def test_swift_format(toolchain):
    folders = [ROOT / "targets/swift", HERE, ROOT / "examples/swift"]
    run("swift format lint --strict --recursive", *folders)
