"""Ranks that are used in the plainest way stay together, or fail and say why."""

import os
import re
import subprocess
import time

import torch
from support import shim
from support.jobs import Case, failure_of, free_address, join, run_ranks
from test_nn import do, make


def in_two_ranks(work):
    address = free_address()
    return run_ranks(2, lambda rank: work(join(address, rank, 2), rank))


def finished(work):
    while not work.is_completed():
        time.sleep(0.001)


def gradients_after_backward(model, rank):
    do(model, "zero_grad")
    dtype = do(model, "parameters")[0].dtype
    shim.call("backward", do(model, "forward", torch.full([1, 2], 1.0 + rank, dtype=dtype)).sum())
    return {name: parameter.grad for name, parameter in do(model, "named_parameters")}


class Replicas(Case):
    def check_averages(self, change, count):
        """The ranks' gradients against the mean of those that a lone copy gets."""

        def work(group, rank):
            torch.manual_seed(rank)
            model = make("Sequential", [make("Linear", 2, 2), make("Linear", 2, 2)])
            do(do(model, "child", "0"), "freeze")
            shim.call("dist.new_data_parallel", group.handle, model)  # and its handle is dropped
            gradients_after_backward(model, rank)
            change(model)
            averaged = gradients_after_backward(model, rank)
            alone = gradients_after_backward(do(model, "deep_copy"), rank)
            group.barrier()
            return [{n: g for n, g in it.items() if g is not None} for it in (averaged, alone)]

        (first, first_alone), (second, second_alone) = in_two_ranks(work)
        assert len(first) == count
        self.assert_same(first, second)
        mean = {name: (first_alone[name] + second_alone[name]) / 2 for name in first_alone}
        torch.testing.assert_close(first, mean)

    def test_a_plain_backward_averages(self):
        self.check_averages(lambda model: None, 2)

    def test_after_a_layer_is_unfrozen(self):
        self.check_averages(lambda model: do(model, "unfreeze"), 4)

    def test_after_a_layer_is_added(self):
        self.check_averages(lambda model: do(model, "append", make("LayerNorm", [2])), 4)

    def test_after_a_move(self):
        self.check_averages(lambda model: do(model, "to_dtype", torch.float64), 2)

    def test_one_rank_with_a_batch_too_many(self):
        def work(group, rank):
            model = make("Linear", 2, 2)
            shim.call("dist.new_data_parallel", group.handle, model)
            gradients_after_backward(model, rank)
            if rank == 0:
                return failure_of(group.all_reduce, torch.ones(6)).message
            return failure_of(gradients_after_backward, model, rank).message

        for message in in_two_ranks(work):
            assert re.search("rank 0.*rank 1|rank 1.*rank 0", message)


class Collectives(Case):
    def test_calls_that_differ_are_refused_on_every_rank(self):
        for differing in [
            lambda group, rank: group.broadcast(torch.ones(3 + rank)),
            lambda group, rank: group.all_reduce(
                torch.ones(4, dtype=[torch.int, torch.float][rank])
            ),
            lambda group, rank: group.all_reduce(torch.ones(4), ["sum", "max"][rank]),
            lambda group, rank: group.all_gather(torch.ones(1 + 300_000 * rank)),
            lambda group, rank: group.broadcast(torch.ones(1), rank),
            lambda group, rank: group.barrier() if rank else group.all_reduce(torch.ones(1)),
        ]:
            for failure in in_two_ranks(lambda *given, f=differing: failure_of(f, *given)):
                assert re.search("rank 0.*rank 1|rank 1.*rank 0", failure.message)

    def test_work_that_is_completed_has_its_result(self):
        def work(group, rank):
            x, received = torch.tensor([1.0 + 2 * rank]), torch.zeros(1)
            finished(group.start_all_reduce(x, "average"))
            finished(group.start_recv(received, 1) if rank == 0 else group.start_send(x * 5, 0))
            group.barrier()
            return x.item(), received.item()

        assert in_two_ranks(work) == [(2, 10), (2, 0)]

    def test_a_send_that_nobody_waits_for_lets_go_of_its_tensor(self):
        def work(group, rank):
            x, before = torch.ones(1 << 18), shim.call("memory_stats", "cpu")[0]
            for _ in range(60):
                group.start_send(x.neg(), 1) if rank == 0 else group.recv(x)
                group.barrier()
            return (shim.call("memory_stats", "cpu")[0] - before) >> 20

        assert max(in_two_ranks(work)) < 10

    def test_a_child_does_not_hide_that_its_parent_has_died(self):
        def by_exec():
            subprocess.Popen(["sleep", "30"], close_fds=False, stdout=subprocess.DEVNULL, stderr=-2)

        def by_fork():
            if os.fork() == 0:
                os.closerange(1, 3)
                time.sleep(30)
                os._exit(0)

        for start_child in by_exec, by_fork:

            def work(rank, start_child=start_child):
                group = join(address, rank, 2, 20.0)
                group.barrier()
                if rank == 1:
                    start_child()
                    os._exit(0)
                return failure_of(group.all_reduce, torch.ones(1)).message

            address = free_address()
            assert "closed its connection" in run_ranks(2, work, doomed=[1])[0]
