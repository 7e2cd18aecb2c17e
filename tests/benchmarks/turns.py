"""Times programs that stay running and take turns, so that a slow spell of the machine cancels out.

Each answers a line "WORK COUNT" with the nanoseconds that COUNT rounds of that work took, or with
a negative number if its language has no such work.
"""

import os
import statistics
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from usage import Conversation

WARM_SECONDS = 1
SPIN_SECONDS = 0.25  # for which the last program's idle threads may keep their cores


class Turn(NamedTuple):
    program: Conversation
    work: str
    rounds: int
    threads: int = 1

    def take(self) -> float:
        """Nanoseconds a round."""
        if self.threads > 1:
            time.sleep(SPIN_SECONDS)
        return self.program.ask(self.work, self.rounds) / self.rounds


def chosen(names: list[str]) -> list[str]:
    """Those of a table's rows that the variable ROWS names, or all."""
    wanted = os.environ.get("ROWS", "").split() or names
    for name in wanted:
        if name not in names:
            sys.exit(f"error: ROWS names '{name}', but this table's rows are {', '.join(names)}")
    return [name for name in names if name in wanted]


def set_cores(program: Conversation, cores: set[int]) -> None:
    for thread in Path(f"/proc/{program.process.pid}/task").iterdir():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), cores)


@contextmanager
def on_one_core(programs: list[Conversation], all_threads: bool):
    """Holds each program's main thread there, because a shared machine's cores differ in speed.

    Each must have answered once, so that its runtime has counted the cores.
    """
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    for program in programs:
        if all_threads:
            set_cores(program, {min(cores)})
        else:
            os.sched_setaffinity(program.process.pid, {min(cores)})
    yield
    for program in programs:
        set_cores(program, cores)


def warm_up(turns: list[Turn]) -> None:
    """In short turns, since a JIT compiler waits for a function to be called many times."""
    short = [turn._replace(rounds=max(turn.rounds // 20, 1)) for turn in turns]
    for turn in short:
        turn.take()  # the program may still be starting
    end = time.monotonic() + WARM_SECONDS
    while time.monotonic() < end:
        for turn in short:
            turn.take()


def compare(
    baseline: Turn, rivals: dict[str, Turn], count: int, all_threads: bool = False
) -> tuple[float, dict[str, float]]:
    """The baseline's time for a round, and the ratio to it of each rival that has the work.

    A ratio is the median of `count` turns, each against the mean of the baseline's on either side.
    """
    turns = [baseline, *rivals.values()]
    warm_up(turns)
    ratios = {name: [] for name in rivals}
    with on_one_core([turn.program for turn in turns if turn.threads == 1], all_threads):
        times = [baseline.take()]
        for _ in range(count):
            for name, turn in rivals.items():
                if (taken := turn.take()) > 0:
                    times.append(baseline.take())
                    ratios[name].append(taken / statistics.mean(times[-2:]))
    medians = {name: statistics.median(each) for name, each in ratios.items() if each}
    return statistics.median(times), medians


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_ratios(label: str, nanoseconds: float, ratios: dict[str, float], columns) -> None:
    taken = f"{nanoseconds:,.0f} ns" if nanoseconds < 1e5 else f"{nanoseconds / 1e6:.2f} ms"
    print_row(label, taken, *(f"{ratios[name]:.2f}x" if name in ratios else "" for name in columns))
