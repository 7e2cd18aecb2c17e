"""With a Python rank on another release, ours gets the right sum or an error that names libtorch.

usage, in a network namespace, since Python's store listens on every interface:
    other_release.py PYTHON
"""

import os
import subprocess
import sys
import time

import torch
from support import ShimError
from support.jobs import LOOPBACK, free_address, join, run_ranks

TIMEOUT = 5.0
THEIR_RANK = """
import datetime, sys, torch, torch.distributed as dist
print(flush=True)
dist.init_process_group("gloo", sys.argv[1], datetime.timedelta(seconds=30), 2, int(sys.argv[2]))
dist.all_reduce(torch.ones(3))
"""


def meet(python, our_rank):
    address = free_address()
    command = [python, "-c", THEIR_RANK, address, str(1 - our_rank)]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": LOOPBACK}

    def work():
        start = time.monotonic()
        try:
            join(address, our_rank, 2, TIMEOUT).all_reduce(total := torch.ones(3))
        except ShimError as error:
            assert "libtorch" in str(error) and time.monotonic() - start < TIMEOUT + 10
            return str(error)
        assert total.tolist() == [2, 2, 2]
        return "they understood each other"

    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as theirs:
        try:
            assert theirs.stdout.readline(), "the other Python did not start"
            return run_ranks(1, lambda _: work())[0]
        finally:
            theirs.kill()


def main(python):
    for our_rank in (0, 1):
        print(f"as rank {our_rank}: {meet(python, our_rank)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
