"""What a command costs."""

import os
import subprocess
import time
from typing import NamedTuple

RSS_PER_MEGABYTE = 2**20 if os.uname().sysname == "Darwin" else 2**10


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of its largest process


def run(command, **options):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    megabytes = used.ru_maxrss / RSS_PER_MEGABYTE
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes)


class Conversation:
    """A running program that answers each line with a number."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, work: str, count: int) -> float:
        print(work, count, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise SystemExit(f"{self.process.args} ended during {work}")
        return float(answer)

    def finish(self) -> float:
        """Waits for it to end, and returns its peak resident memory in megabytes."""
        self.process.stdin.close()
        _, status, used = os.wait4(self.process.pid, 0)
        if status:
            raise SystemExit(f"{self.process.args} failed")
        return used.ru_maxrss / RSS_PER_MEGABYTE
