"""The instructions in one round of the small works, by callgrind. The variable ROWS chooses them.

usage: python instructions.py BASELINE SHIM PROGRAM...

A figure is the difference between a long turn and a short one, over the difference in rounds, so
the reading of a request cancels out. It covers all of a program's threads, and not the kernel.
"""

import math
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from calls import OURS, ROWS
from turns import chosen, print_header, print_row
from usage import Conversation

WORKS = ["add_scope", "add_free", "conv2d", "cat", "sum"]
SHORT = 100
WARM_STAGES, WARM_TURNS = 4, 35
TRIES, TOLERANCE = 5, 0.01
# Counting is slow, so it is off while libtorch loads. A program may be a script that starts it.
CALLGRIND = [
    "valgrind",
    "--tool=callgrind",
    "--instr-atstart=no",
    "--fair-sched=yes",
    "--trace-children=yes",
    "--trace-children-skip=*/pkg-config",
    "--quiet",
]
SETTINGS = [
    "DOTNET_GCHeapHardLimit=0x40000000",  # valgrind has less address space than .NET reserves
    "GODEBUG=asyncpreemptoff=1",  # callgrind loses its place in Go's signal handler
]


class NotCounted(Exception):
    pass


class Counted(Conversation):
    """A program under callgrind, which writes its files in a folder."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.folder = folder
        files = [f"--callgrind-out-file={folder}/counts", f"--log-file={folder}/log"]
        super().__init__(["env", *SETTINGS, *CALLGRIND, *files, *command])

    def wait_until_idle(self) -> None:
        before, status = None, Path(f"/proc/{self.process.pid}/stat")
        for _ in range(100):
            ticks = status.read_text().rpartition(")")[2].split()[11:13]
            if ticks == before:
                return
            before = ticks
            time.sleep(0.3)

    def warm_up(self, works: list[str]) -> None:
        """A JIT compiler optimises in stages, each after 30 calls, and on a thread of its own."""
        for _ in range(WARM_STAGES):
            for work in works * WARM_TURNS:
                self.ask(work, SHORT)
            self.wait_until_idle()

    def control(self, *words: str) -> None:
        command = ["vgdb", f"--pid={self.process.pid}", *words]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise NotCounted(done.stderr.strip())

    def count(self, work: str, rounds: int) -> int:
        self.control("zero")
        self.ask(work, rounds)
        self.control("dump")
        (dump,) = self.folder.glob("counts.*")
        total = re.search(r"^totals: (\d+)", dump.read_text(), re.MULTILINE)
        dump.unlink()
        return int(total[1])

    def per_round(self, work: str, rounds: int) -> float:
        """Counts until two figures in a row agree, since a JIT compiler may still be at work."""
        figures = []
        for _ in range(TRIES):
            figures.append((self.count(work, SHORT + rounds) - self.count(work, SHORT)) / rounds)
            if len(figures) > 1 and math.isclose(*figures[-2:], rel_tol=TOLERANCE):
                return figures[-1]
        raise NotCounted(f"its count of {work} does not settle: {list(map(round, figures))}")

    def why_it_ended(self) -> str:
        status, log = self.process.wait(), self.folder / "log"
        said = log.read_text().strip().splitlines() if log.exists() else []
        return "\n".join([f"under valgrind it ends with the status {status}", *said[:10]])

    def stop(self) -> None:
        self.process.kill()  # libtorch's exit would take seconds
        self.process.wait()


def count_all(command: list[str], works: list[tuple[str, int]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        program = Counted(command, Path(folder))
        try:
            program.warm_up([work for work, _ in works])
            program.control("instrumentation", "on")
            return [program.per_round(*work) for work in works]
        except (SystemExit, BrokenPipeError):
            raise NotCounted(program.why_it_ended()) from None
        finally:
            program.stop()


def main(baseline: str, shim: str, *paths: str) -> None:
    rows = {work: ROWS[work] for work in chosen(WORKS)}
    plain = [(row.plain_work, row.rounds // 2) for row in rows.values()]
    bound = [(work, row.rounds // 2) for work, row in rows.items()]
    jobs = {"C++": ([baseline], plain), OURS: ([baseline, shim], plain)}
    jobs |= {Path(path).name: ([path, "calls"], bound) for path in paths}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        futures = {name: pool.submit(count_all, *job) for name, job in jobs.items()}
    columns = {}
    for name, future in futures.items():
        try:
            columns[name] = future.result()
        except NotCounted as why:
            print(f"\n{name} is not counted: {why}")
    if "C++" not in columns:
        sys.exit("error: there is no count to compare with")
    print_header("Instructions", *columns)
    for row, stock, *others in zip(rows.values(), *columns.values()):
        cells = (f"{count:,.0f} ({count / stock:.2f}x)" for count in others)
        print_row(row.label, f"{stock:,.0f}", *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
