"""Every way in which a job goes wrong must end in a clear error, within its timeout."""

import contextlib
import os
import signal
import socket
import unittest
from pathlib import Path

import torch
from programs import resumable
from support import shim
from support.jobs import Case, Ours, failure_of, free_address, join, run_ranks
from support.replicas import SPARES, OurRank, data_set

SHORT = 1.5  # a timeout that is meant to run out
LATE = 20  # generous, for a busy machine; the usual timeout here is 60


class Faults(Case):
    def assert_says(self, failure, words):
        assert words in failure.message
        assert failure.seconds < LATE

    def joinings(self, *members, timeout=60.0):
        """Each member is a rank and a world size, and must fail to join."""
        address = free_address()
        failures = run_ranks(
            len(members), lambda i: failure_of(join, address, *members[i], timeout)
        )
        for failure in failures:
            assert "has ended" not in failure.message, "a guess, though the cause is known"
        return failures

    def after_losing(self, victim, how):
        """The survivor's next calls. The timeout is short only for a peer that stalls."""

        def work(rank):
            group = join(address, rank, 2, 60.0 if how == signal.SIGKILL else 3 * SHORT)
            group.barrier()
            if rank == victim:
                os.kill(os.getpid(), how)
            big = torch.ones(1 << 20)
            failures = [failure_of(group.all_reduce, big), failure_of(group.send, big, victim)]
            group.leave()
            return failures

        address = free_address()
        return run_ranks(2, work, doomed=[victim])[1 - victim]

    def test_a_killed_peer(self):
        for victim in (0, 1):
            for failure in self.after_losing(victim, signal.SIGKILL):
                self.assert_says(failure, "another rank has closed its connection")

    def test_a_stalled_peer(self):
        for failure in self.after_losing(0, signal.SIGSTOP):
            self.assert_says(failure, "another rank did not answer within 4.5 s")

    def test_a_peer_that_is_killed_in_training(self):
        def work(rank):
            replica = OurRank(self.address, rank, 2, "cpu", "gloo", ())
            replica.backward(data_set(), False, True)
            replica.group.barrier()
            if rank == 1:
                os.kill(os.getpid(), signal.SIGKILL)
            return [failure_of(replica.backward, data_set(), False, True) for _ in range(2)]

        first, second = run_ranks(2, work, doomed=[1])[0]
        self.assert_says(first, "another rank has closed its connection")
        self.assert_says(second, "Restart the job from a checkpoint")

    def test_a_taken_port(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
            first, second = run_ranks(2, lambda rank: failure_of(join, address, rank, 2, SHORT))
        self.assert_says(first, f"cannot listen on {address[6:]}: the port is taken")
        self.assert_says(second, "another program has the port")

    def test_no_rank_zero(self):
        self.assert_says(
            *self.joinings((1, 2), timeout=SHORT), "could not reach rank 0 at 127.0.0.1"
        )

    def test_a_world_size_that_is_too_large(self):
        for failure in self.joinings((0, 3), (1, 3), timeout=2 * SHORT):
            self.assert_says(failure, "3 ranks joined within 3 s. Nothing was heard from rank 2.")

    def test_world_sizes_that_differ(self):
        for failure in self.joinings((0, 2), (1, 3)):
            self.assert_says(failure, "the ranks differ in the world size")
            assert "3 on rank 1" in failure.message

    def test_one_rank_twice(self):
        for failure in self.joinings((0, 3), (1, 3), (1, 3)):
            self.assert_says(failure, "two processes have joined as rank 1")

    def test_a_rank_that_names_another_release(self):
        """tests/dist has a real one, but in Python, which does not sign in as this pretends to."""
        file = self.new_file()
        store = torch.distributed.FileStore(file.removeprefix("file://"), 2)
        store.set("atenbind/0/0/the release of libtorch", "2.0.9 on rank 1")
        (failure,) = run_ranks(1, lambda rank: failure_of(join, file, 0, 2))
        self.assert_says(failure, "differ in the release of libtorch: 2.0.9 on rank 1, 2.")

    def test_modules_that_differ(self):
        def work(rank):
            group = join(self.address, rank, 2)
            layer = shim.call("nn.Linear", 3, 4) if rank else shim.call("nn.Conv2d", 3, 4, 1)
            return failure_of(shim.call, "dist.new_data_parallel", group.handle, layer)

        failures = run_ranks(2, work)
        for failure in failures:
            self.assert_says(failure, "the ranks do not have the same module")
        assert any("parameter of Float [4, 3, 1, 1]" in each.message for each in failures)

    def test_a_parameter_with_no_gradient(self):
        def work(rank):
            replica = OurRank(self.address, rank, 2, "cpu", "gloo", SPARES)
            return failure_of(replica.backward, data_set(), True, True)

        for failure in run_ranks(2, work):
            self.assert_says(failure, "never.weight got no gradient")

    def test_wrong_arguments_for_joining(self):
        wrong = [
            ("WORLD_SIZE is not set", {}),
            ("RANK is not set", {"world_size": 2}),
            ("MASTER_ADDR is not set", {"world_size": 2, "rank": 1}),
            ("rank 2 does not fit a world size of 2", {"world_size": 2, "rank": 2}),
            ("world size must be from 1", {"world_size": 0}),
            ("backend must be gloo or nccl", {"backend": "mpi"}),
            ("timeout must be", {"timeout": float("nan")}),
            ("init_method must be", {"world_size": 1, "init_method": "tcp://127.0.0.1"}),
            ("from 1 to 65535", {"world_size": 1, "init_method": "tcp://127.0.0.1:65536"}),
            ('whole number, but is "x"', {"world_size": 1, "init_method": "tcp://127.0.0.1:x"}),
            (
                "cannot write the store",
                {"world_size": 1, "init_method": f"file://{self.folder}/a/b"},
            ),
            ("the network interface absent0", {"world_size": 1, "network_interface": "absent0"}),
        ]

        def work(_):
            for name in ("RANK", "WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"):
                os.environ.pop(name, None)
            return [failure_of(shim.call, "dist.init_process_group", **given) for _, given in wrong]

        for failure, (words, _) in zip(*run_ranks(1, work), wrong, strict=True):
            self.assert_says(failure, words)

    def test_wrong_arguments_for_collectives(self):
        x = torch.ones(3)
        wrong = [
            ("src is 1, but the ranks are 0 to 0", "broadcast", x, 1),
            ("a bitwise operation needs integers", "all_reduce", x, "bit_or"),
            ("an average needs floating-point", "all_reduce", x.long(), "average"),
            ("ordinary dense tensor", "all_reduce", x.to_sparse()),
            ("a tensor is on meta", "all_gather", x.to("meta")),
            ("single memory location", "all_reduce", x.expand(2, 3)),
            ("0 pieces for 1 ranks", "reduce_scatter", []),
            ("pieces[0] must have the shape [3]", "scatter", x, [x[:2]]),
            ("3 rows cannot be split as [2]", "all_to_all", x, [2], [2]),
            ("sends itself 3 rows, but expects 9", "all_to_all", x, [9], [3]),
            ("holds -1", "all_to_all", x, [-1]),
            ("must be another rank", "recv", x),
            ("size must be at least 0", "sample_indices", -1),
        ]

        def work(_):
            group = Ours("process_group", shim.call("dist.init_process_group", world_size=1))
            failures = [failure_of(getattr(group, name), *given) for _, name, *given in wrong]
            group.leave()
            return [*failures, failure_of(group.barrier)]

        for failure, (words, *_) in zip(*run_ranks(1, work), [*wrong, ["has left"]], strict=True):
            self.assert_says(failure, words)

    def test_a_restarted_job_resumes_on_the_same_port(self):
        def job(checkpoint, fatal_epoch=None):
            def work(rank):
                return resumable.train(self.address, rank, self.folder / checkpoint, fatal_epoch)

            if fatal_epoch is None:
                return run_ranks(2, work)
            return run_ranks(2, lambda rank: failure_of(work, rank), doomed=[1])[0]

        self.assert_says(job("cut.pt", fatal_epoch=2), "another rank has closed its connection")
        resumed, whole = job("cut.pt"), job("whole.pt")
        assert [resumed[0]["first_epoch"], whole[0]["first_epoch"]] == [2, 0]
        self.assert_same([rank["model"] for rank in resumed], [whole[0]["model"]] * 2)

    @unittest.skipUnless(Path("/proc/net/tcp").exists(), "this reads /proc")
    def test_nothing_listens_on_another_address(self):
        def work(rank):
            group = join(self.address.replace("127.0.0.1", "127.0.0.2"), rank, 2)
            own = set()
            for link in Path("/proc/self/fd").iterdir():
                with contextlib.suppress(OSError):
                    own.add(os.readlink(link))
            tables = [path for path in Path("/proc/net").glob("tcp*")]
            rows = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
            group.barrier()
            return {
                row[1].split(":")[0]
                for row in rows
                if row[3] == "0A" and f"socket:[{row[9]}]" in own
            }

        server, client = run_ranks(2, work)
        assert server == {"0200007F"}
        assert client <= {"0100007F", "0200007F"}
