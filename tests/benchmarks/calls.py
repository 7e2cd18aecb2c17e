"""The cost of calls, as a ratio to libtorch's own C++.

usage: python calls.py BASELINE CHART PROGRAM...

Every program stays running, and they take turns. A ratio is the median of those of single turns,
each against the baseline's turn just before it, so a slow spell of the machine cancels out.
"""

import os
import statistics
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from chart import draw

# The label, the work, the baseline's work, the rounds in a turn, and the turns.
ROWS = [
    ("add, in a scope", "add_scope", "add", 10_000, 81),
    ("add, freed", "add_free", "add", 10_000, 81),
    ("add, collected", "add_gc", "add", 500_000, 9),
    ("conv2d", "conv2d", "conv2d", 2000, 61),
    ("cat", "cat", "cat", 10_000, 61),
    ("sum over dims", "sum", "sum", 5000, 61),
    ("training step", "train", "train", 50, 41),
    ("100 MB in", "copy_in", "copy", 1, 15),
    ("100 MB out", "copy_out", "copy", 1, 15),
]
THREAD_ROUNDS, THREAD_TURNS = 100_000, 15


class Program:
    def __init__(self, *command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def time(self, work, rounds):
        """Nanoseconds a round, which is negative if the language has no such work."""
        print(work, rounds, file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline()) / rounds


@contextmanager
def on_one_core(programs):
    """Holds each program's main thread there, because a shared machine's cores differ in speed."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    for program in programs:
        program.time("cat", 100)  # its runtime has now counted the cores
        os.sched_setaffinity(program.process.pid, {min(cores)})
    yield
    for program in programs:
        for thread in Path(f"/proc/{program.process.pid}/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)


def measure(baseline, base_work, works, rounds, turns):
    """Returns the baseline's time, and each program's ratio to it."""
    times, ratios = [], {program: [] for program in works}
    for _ in range(turns + turns // 3):  # the first ones warm up, JIT compilers above all
        for program, work in works.items():
            times.append(baseline.time(base_work, rounds))
            ratios[program].append(program.time(work, rounds) / times[-1])
    return statistics.median(times), {
        program: statistics.median(each[-turns:]) for program, each in ratios.items()
    }


def scaling(programs):
    """How many times the work of one thread two get done."""
    gains = {program: [] for program in programs}
    for _ in range(THREAD_TURNS):
        for program in programs:
            gains[program].append(
                2
                * program.time("threads_1", THREAD_ROUNDS)
                / program.time("threads_2", THREAD_ROUNDS)
            )
    return [statistics.median(gains[program]) for program in programs]


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main(baseline_path, chart_path, *paths):
    baseline = Program(baseline_path)
    python = Program(sys.executable, str(Path(__file__).with_name("works.py")))
    bindings = {Path(path).name: Program(path) for path in paths}
    programs = {**bindings, "python": python}
    print()
    print_row("Work", "C++", *programs)
    print("|---" * (len(programs) + 2) + "|")
    for label, work, base_work, rounds, turns in ROWS:
        works = dict.fromkeys(bindings.values(), work)
        if base_work != "copy":
            works[python] = base_work
        with on_one_core([baseline, *works]):
            time, ratios = measure(baseline, base_work, works, rounds, turns)
        cells = [
            f"{ratios[each]:.2f}x" if ratios.get(each, 0) > 0 else "" for each in programs.values()
        ]
        print_row(label, f"{time:,.0f} ns" if time < 1e5 else f"{time / 1e6:.2f} ms", *cells)
        if work == "add_free":
            bars = {"C++": 1.0} | {name: ratios[program] for name, program in programs.items()}
            Path(chart_path).write_text(
                draw("A one-element add and its release, relative to C++", bars)
            )
    best, *gains = scaling([baseline, *bindings.values()])
    print_row(
        "add from 2 threads", f"{best:.2f}x of 1", *(f"{gain / best:.0%}" for gain in gains), ""
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
