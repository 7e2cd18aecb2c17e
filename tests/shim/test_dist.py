"""Collectives and data-parallel training on Gloo, against Python's and beside it."""

import ctypes
import os

import torch
import torch._dynamo  # each Python rank would otherwise import it for itself
from support import abi, shim
from support.collectives import check_collectives, same
from support.jobs import Case, Ours, join, join_as_python, run_ranks
from support.replicas import AveragingRank, OurRank, PythonsRank, parameters_in, train
from torch.utils.data import DistributedSampler

TRAININGS = [
    {},
    {"accumulate": 2, "bucket_cap_mb": 0.0005},
    {"find_unused_parameters": True, "broadcast_buffers": False},
    {"find_unused_parameters": True, "accumulate": 2, "bucket_cap_mb": 0.0005},
]


class Collectives(Case):
    def test_every_collective(self):
        for size, address in ((1, "env://"), (2, self.new_file()), (3, self.address)):
            with self.subTest(size=size):
                run_ranks(size, lambda rank: check_collectives(join(address, rank, size)))

    def test_joining_by_the_environment_and_bitwise_operations(self):
        def work(rank):
            port = self.address.rsplit(":")[-1]
            os.environ.update(
                RANK=str(rank), WORLD_SIZE="2", MASTER_ADDR="localhost", MASTER_PORT=port
            )
            group = Ours("process_group", shim.call("dist.init_process_group"))
            works = [
                group.start_all_reduce(torch.tensor(3 + 2 * rank), f"bit_{op}")
                for op in ("and", "or", "xor")
            ]
            return group.rank(), group.world_size(), [work.wait()[0].item() for work in works]

        assert run_ranks(2, work) == [(0, 2, [1, 7, 6]), (1, 2, [1, 7, 6])]

    def test_beside_a_python_rank(self):
        def work(rank):
            mine, gathered = torch.tensor([rank + 1.0]), [torch.zeros(1), torch.zeros(1)]
            if rank == 0:
                group = join(self.address, 0, 2)
                gathered = group.all_gather(mine)
                group.all_reduce(mine)
                group.send(mine * 2, 1, 4)
                group.barrier()
            else:
                join_as_python(self.address, 1, 2)
                torch.distributed.all_gather(gathered, mine)
                torch.distributed.all_reduce(mine)
                torch.distributed.recv(mine, 0, tag=4)
                torch.distributed.barrier()
            return [each.item() for each in (*gathered, mine)]

        assert run_ranks(2, work) == [[1, 2, 3], [1, 2, 6]]

    def test_tensors_of_inference_mode(self):
        def work(rank):
            group = join(self.address, rank, 2)
            with torch.inference_mode():
                tensor = torch.tensor([rank + 1.0])
            with shim.modes(inference=True):
                group.all_reduce(tensor, "average")
                same(group.all_gather(tensor), [torch.tensor([1.5])] * 2)

        run_ranks(2, work)

    def test_shares_are_those_of_distributed_sampler(self):
        def work(rank):
            group = join(self.address, rank, 3)
            for size in (0, 1, 2, 3, 10, 12):
                for options in ({}, {"seed": 7}, {"shuffle": False}, {"drop_last": True}):
                    sampler = DistributedSampler(range(size), 3, rank, **options)
                    sampler.set_epoch(4)
                    assert group.sample_indices(size, 4, **options).tolist() == list(sampler)
            group.barrier()

        run_ranks(3, work)

    def test_no_call_that_waits_on_a_peer_takes_a_heavy_place(self):
        waiting = [fn for name, fn in shim.functions.items() if name.startswith("dist.")]
        waiting = [fn for fn in waiting if "fallible" in fn["tags"]]
        assert len(waiting) == 27
        for function in waiting:
            values = ctypes.addressof(memory := (abi.Value * len(function["parameters"]))())
            frame = abi.Frame(int(function["id"], 16), 0, 0, values, 0, shim.flag.MAY_DECLINE)
            assert not shim.c.atb_call(ctypes.byref(frame)), memory
            assert frame.flags & shim.flag.DECLINED and frame.flags & shim.flag.WAITS


class DataParallel(Case):
    def compare(self, kinds, **options):
        """Rank 0 has Python's buffers too. The others' are overwritten before they matter."""
        with self.subTest([kind.__name__ for kind in kinds], **options):
            size, file = len(kinds), self.new_file()
            wanted = run_ranks(
                size, lambda rank: train([PythonsRank] * size, file, rank, **options)
            )
            file = self.new_file()
            got = run_ranks(size, lambda rank: train(kinds, file, rank, **options))
            self.assert_same(got[0], wanted[0])
            for state in got[1:]:
                self.assert_same(parameters_in(state), parameters_in(wanted[0]))
            if PythonsRank not in kinds and options == {}:
                self.assert_same(got[1], got[0])

    def test_two_ranks_have_pythons_bits(self):
        for options in TRAININGS:
            self.compare([OurRank, OurRank], **options)

    def test_averaging_after_an_ordinary_backward(self):
        self.compare([AveragingRank, AveragingRank], **TRAININGS[2])

    def test_three_ranks_of_which_one_is_distributed_data_parallel(self):
        for index, options in enumerate(TRAININGS):
            kinds = [OurRank] * 3
            kinds[index % 3] = PythonsRank
            self.compare(kinds, **options)
