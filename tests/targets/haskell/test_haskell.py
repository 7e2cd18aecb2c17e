"""What only Haskell has."""

import platform
import re
import shutil
import sys

import pytest
from harness.commands import apt_install, atenbind, conda_install, put_on_path, run
from harness.files import copy, read, write
from harness.package import SMOKE, small_package
from harness.places import ROOT, TESTS, WORK
from targets.haskell.toolchain import cabal, write_app

pytestmark = pytest.mark.languages("haskell")
HERE = TESTS / "targets/haskell"


@pytest.mark.bindings
@pytest.mark.long
@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="conda-forge's GHC 9.10 is tested only on x86-64 Linux",
)
def test_ghc_9_10_builds_a_subset(language, shim):
    """The runtime is whole in any subset, and the generated modules are all alike."""
    tools = conda_install("ghc-9.10", "ghc-bootstrap=9.10.1", "cabal=3.14")
    # It is set up for conda's Clang, but crashes if that one's sysroot is installed. So it gets GCC.
    (settings,) = tools.glob("ghc-bootstrap/lib/ghc-*/lib/settings")
    unwanted = r'x86_64-conda-linux-gnu-|-(-target=|-sysroot=|Qunused|Wno-(invalid|unicode))[^\s"]*'
    text = re.sub(unwanted, "", read(settings))
    settings.write_text(text.replace('"clang++"', '"g++"').replace('"clang"', '"gcc"'))
    put_on_path(tools / "ghc-bootstrap/bin", tools / "bin")
    run("ghc-pkg recache")
    assert run("ghc --numeric-version").startswith("9.10.")
    names = "requires_grad_ transpose matmul detach sum select lstm conv2d randint _foreach_add"
    only = [f"--only={name}" for name in names.split()]
    atenbind("generate --target", language, *only, "-o", WORK / "ghc-9.10")
    small_package(language, WORK / "ghc-9.10").check_smoke()


@pytest.mark.bindings
def test_ghci_prints_a_tensor(package):
    start = ["import qualified Torch as T", ":set -interactive-print=T.print"]
    said = package.ghci(*start, "x <- T.arange 3", "T.add x x")
    assert said == "tensor([0, 2, 4])\n"


@pytest.mark.bindings
def test_the_compiler_warns_of_a_match_that_leaves_a_case_out(package):
    said = package.ghci(
        ":set -Wincomplete-patterns -fmax-uncovered-patterns=20",
        "import Torch",
        "f x = case x of { BoolScalar _ -> 0; IntScalar _ -> 1; FloatScalar _ -> 2; ComplexScalar _ -> 3 }",
        "g x = case x of NoneValue -> 0",
    )
    assert {"UnsignedScalar", "UnsignedValue", "ScriptObjectValue"} <= set(re.findall(r"\w+", said))


@pytest.mark.bindings
def test_ghci_shows_a_sentence_the_defaults_and_a_link(package):
    """An editor's hover reads the same text from the same interface files."""
    asked = [f":doc T.{name}" for name in ("geluWith", "geluApproximate", "DeviceCpu")]
    said = package.ghci("import qualified Torch as T", *asked)
    assert "It weights each element" in said and "functional.gelu.html" in said
    assert "By default approximate" in said and "Default:" in said and "@DeviceCpu@ is" in said


@pytest.mark.docs
@pytest.mark.long
def test_haddock_has_no_warning(package):
    apt_install("ghc-doc")  # to link to base
    shutil.rmtree(package.work / "haddock", ignore_errors=True)
    flags = ["--offline", "--builddir=haddock", "--disable-optimization"]
    log = cabal(package.work, "haddock", *flags, "torch", merged=True)
    assert re.search("^ 100% .* in 'Torch'$", log, re.M)
    # Cabal's own warnings come from being offline, and from the library `shim`, which has no module.
    own = "No remote package|Haddocks are being requested|The package has an extraneous"
    log = re.sub(f"Warning: ({own}|The documentation for the following).*", "", log)
    # Haddock tries to link to GHC's own name for any instance of a data family.
    log = re.sub(r"Warning: \S+ could not find link destinations for:(\s+- \S+\.D:R:\w+)+", "", log)
    assert not re.search(r"(?im)warning|^\s+- Torch\.|^ +\d\d?% ", log), log
    (page,) = package.work.glob("haddock/build/*/*/*/noopt/doc/html/*/Torch.html")
    assert "torch.nn.functional.gelu.html" in read(page)


@pytest.mark.install
@pytest.mark.long
def test_a_fresh_project_its_repl_and_the_examples(toolchain, shim, tmp_path):
    app = copy(HERE / "smoke", tmp_path / "app")
    write(app / "cabal.project", f'packages: . "{ROOT}/out/haskell"', "optimization: False")
    write_app(app, "torch")
    assert cabal(app, "run", "-v0", "app") == SMOKE
    assert cabal(app, "repl", "-v0", "app", input="main\n") == SMOKE
    write(app / "cabal.project.local", f'packages: "{ROOT}/examples/haskell"')
    cabal(app, "build", "examples")


@pytest.mark.lint
def test_ghc_has_no_warning(package):
    package.install_hspec()
    mains = [*HERE.glob("*/Main.hs"), *ROOT.glob("examples/haskell/*/Main.hs")]
    for folder in [HERE / "cases/main", *(file.parent for file in mains)]:
        # Three use other packages, and `features` is built with warnings as errors once it is filled.
        # The last two are there to be refused.
        if folder.name not in "extension registered consumer features refused deprecated".split():
            package.ghc(folder, "-fno-code", f"-i{HERE}/cases")


@pytest.mark.bindings
def test_pure_tensors_are_pure(package):
    assert run(package.program("pure")) == "done\n"
