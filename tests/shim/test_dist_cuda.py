"""Process groups on CUDA tensors: NCCL with one rank, and Gloo with two on one GPU."""

import os
import re
import unittest

import torch
from support import shim
from support.collectives import check_collectives
from support.jobs import LOOPBACK, Case, failure_of, join, run_ranks
from support.replicas import OurRank, PythonsRank, parameters_in, train

# The ranks are forks, so this process must never start CUDA.
(HAS_GPU,) = run_ranks(1, lambda _: torch.cuda.is_available())
os.environ["NCCL_SOCKET_IFNAME"] = LOOPBACK


@unittest.skipUnless(HAS_GPU, "there is no CUDA device")
class OnCuda(Case):
    def compare(self, kinds, **options):
        def job(kinds):
            file = self.new_file()
            return run_ranks(
                len(kinds), lambda rank: train(kinds, file, rank, device="cuda", **options)
            )

        wanted, got = job([PythonsRank] * len(kinds))[0], job(kinds)
        self.assert_same(got[0], wanted)
        self.assert_same(parameters_in(got[-1]), parameters_in(wanted))

    def test_nccl_collectives(self):
        def work(_):
            group = join(self.address, 0, 1, backend="nccl")
            assert group.device() == torch.device("cuda:0")
            assert shim.call("current_device", "cuda") == group.device()
            check_collectives(group, "cuda:0")
            failure = failure_of(group.all_reduce, torch.ones(1))
            group.leave()
            return failure.message

        assert "a tensor is on cpu, and this group is on cuda:0" in run_ranks(1, work)[0]

    def test_nccl_training(self):
        self.compare([OurRank], backend="nccl", bucket_cap_mb=0.0005)

    def test_gloo_collectives(self):
        run_ranks(2, lambda rank: check_collectives(join(self.address, rank, 2), "cuda:0"))

    def test_gloo_training_beside_python(self):
        self.compare([OurRank, PythonsRank], find_unused_parameters=True, bucket_cap_mb=0.0005)


@unittest.skipIf(HAS_GPU, "there is a CUDA device")
class WithoutCuda(Case):
    def test_nccl_says_what_is_missing(self):
        message = failure_of(join, self.address, 0, 1, backend="nccl").message
        assert re.search("needs a libtorch for CUDA|needs a GPU", message)
