"""Each language has the program `stress SEED FOLDER`, whose tasks run at once and change thread.

The served model is an Embedding and a Linear of width 128. In version k, every weight is k, so an
answer is 128 k² throughout, and any mix of the versions 1, 2 and 3 gives another number.

| Task    | Does                                                 | Requires                          |
|---------|------------------------------------------------------|-----------------------------------|
| 3 serve | runs the model without gradients, until the rest end | one version's answer, no graph    |
| 2 hook  | adds a hook, takes a gradient, and removes the hook  | one version's, or a Runtime error |
| reload  | loads a version, from memory or from a file          | a bounded wait                    |
| move    | moves the model to float32 or float64                | a bounded wait                    |
| save    | saves the model, and loads that into another         | one version's answer              |
| collect | runs the collector                                   |                                   |
| 2 train | trains a seeded model, into FOLDER/trainedN.pt       | Python's bits: stress/judge.py    |

SEED chooses other weights, versions and pauses.
"""

import os

import pytest
from harness.commands import run
from harness.files import made
from harness.libtorch import QUICK, use, without_parts
from harness.places import ROOT, TESTS

pytestmark = pytest.mark.stress
HERE = TESTS / "bindings/stress"


def run_seeds(libtorch, *command):
    for seed in os.environ.get("SEED", "1 2 3").split():
        run(*command, seed, made(seed), timeout=600)
        libtorch.python(HERE / "judge.py", seed, seed)


def test_survives(package, libtorch):
    run_seeds(libtorch, package.program("stress"))


@pytest.mark.languages("c")
@pytest.mark.long
def test_has_no_races(toolchain, libtorch):
    """libtorch is not instrumented, so this sees races on the shim's own data, and none in a kernel."""
    package = toolchain(ROOT / "out/c", libtorch.work / "races")
    options = ["-Db_sanitize=thread", "-Db_lundef=false", "-Dcpp_args=-Wno-tsan", *QUICK]
    options += without_parts(package.source, "nn", "weights", "safetensors")
    use(libtorch.install_shim(package.source, package.work / "shim", *options))
    flags = ["-g", "-fsanitize=thread", *libtorch.own_cpp_library]
    program = package.compile(package.here / "stress", package.work / "stress", *flags)
    settings = f"TSAN_OPTIONS=halt_on_error=1 suppressions={HERE}/races.txt"
    # GCC 12's sanitizer cannot cope with the widest random addresses of newer kernels.
    run_seeds(libtorch, "env", settings, "setarch", "-R", program)
