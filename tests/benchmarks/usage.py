"""What a command costs."""

import os
import subprocess
import time
from typing import NamedTuple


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
    unit = 2**20 if os.uname().sysname == "Darwin" else 2**10
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / unit)
