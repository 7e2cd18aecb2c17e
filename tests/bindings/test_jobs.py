"""Jobs of several processes, which run each language's example `parallel`."""

import re
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness.commands import apt_install, attempt, run, show_notes
from harness.libtorch import release
from harness.package import LANGUAGES, bundled_package
from harness.places import RUN, TESTS
from harness.workers import locked, shared

pytestmark = pytest.mark.dist
HERE = TESTS / "bindings/dist"


def python_rank(libtorch, meeting="env://"):
    """Python's Gloo would listen on the address of the host's name."""
    interface = "lo0" if sys.platform == "darwin" else "lo"
    twin = [libtorch.interpreter, HERE / "parallel_twin.py", meeting]
    return ["env", f"GLOO_SOCKET_IFNAME={interface}", *twin]


def run_job(*commands):
    """One rank for each, on loopback. Returns all that they print."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        job = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": server.getsockname()[1]}

    def run_rank(rank):
        return run(*commands[rank], env=job | {"WORLD_SIZE": len(commands), "RANK": rank})

    with ThreadPoolExecutor(len(commands)) as pool:
        return "".join(pool.map(run_rank, range(len(commands))))


def checksums(output):
    return re.findall(r"^checksum \d.*", output, re.M)


@shared
def pythons_checksums(libtorch):
    """Python's TCP store would listen on every interface, so these ranks meet in a file."""
    output = run_job(*[python_rank(libtorch, f"file://{RUN}/store")] * 2)
    assert float(re.findall(r" loss (\S+)", output)[-1]) < 0.3  # a guess has a loss of 1.39
    assert len(checksums(output)) == 2
    return checksums(output)


@pytest.fixture
def isolated():
    """Words that give a command a network with nothing else on it."""
    if not shutil.which("ip"):
        apt_install("iproute2")
    words = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    if reason := attempt("env", *words, "true").stderr:
        pytest.skip(f"no network namespace can be made here: {reason}")
    return words


@pytest.fixture
def torchrun(libtorch, isolated):
    """Its store listens on every interface."""
    place = "--nproc-per-node 2 --master-addr 127.0.0.1 --master-port 29500".split()
    return [*isolated, libtorch.interpreter, "-m", "torch.distributed.run", *place]


def test_two_ranks_have_pythons_checksum(package, libtorch):
    assert checksums(run_job(*[[package.example("parallel")]] * 2)) == pythons_checksums(libtorch)


def test_torchrun_starts_the_ranks(package, libtorch, torchrun):
    output = run(*torchrun, "--no-python", package.example("parallel"))
    assert checksums(output) == pythons_checksums(libtorch)


@pytest.mark.languages("go")
def test_two_machines_train_together(package, libtorch, isolated):
    if reason := attempt(
        *isolated, *"ip link add name here type veth peer name there".split()
    ).stderr:
        pytest.skip(f"no veth pair can be made here: {reason}")
    output = run(*isolated, "bash", HERE / "two_machines.sh", package.example("parallel"))
    assert checksums(output) == pythons_checksums(libtorch)


@pytest.mark.languages("fsharp")
@pytest.mark.skipif("go" not in LANGUAGES, reason="TARGETS leaves out go")
def test_three_languages_train_together(package, libtorch):
    with locked("package-go"):
        go = Path(shutil.copy(bundled_package("go").example("parallel"), Path.cwd()))
    found = checksums(run_job([go], [package.example("parallel")], python_rank(libtorch)))
    assert found == found[:1] * 3 != []


def test_torchrun_restarts_from_the_checkpoint(shim, torchrun):
    output = run(*torchrun, "--max-restarts=1", TESTS / "shim/programs/resumable.py", "saved.pt")
    assert sorted(output.splitlines()) == [f"rank {rank} went on from epoch 2" for rank in (0, 1)]


@pytest.mark.parametrize("number", ["2.1.0", "2.5.1"])
def test_a_python_rank_of_another_release_does_no_harm(libtorch, shim, isolated, number):
    script = TESTS / "shim/programs/other_release.py"
    show_notes(run(*isolated, libtorch.interpreter, script, release(number).interpreter))
