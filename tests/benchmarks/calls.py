"""The cost of calls, as a ratio to libtorch's own C++. The variable ROWS chooses among the works."""

import argparse
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from chart import draw
from turns import Turn, chosen, compare, print_header, print_ratios, print_row
from usage import Conversation

OURS = "C++, our allocator"


class Row(NamedTuple):
    label: str
    plain_work: str  # what C++ and Python call it
    rounds: int
    turns: int


ROWS = {
    "add_scope": Row("add, in a scope", "add", 10_000, 61),
    "add_free": Row("add, freed", "add", 10_000, 61),
    "add_gc": Row("add, collected", "add", 500_000, 9),
    "conv2d": Row("conv2d", "conv2d", 2000, 45),
    "cat": Row("cat", "cat", 5000, 45),
    "sum": Row("sum over dims", "sum", 4000, 45),
    "train": Row("training step", "train", 25, 61),
    "copy_in": Row("100 MB in", "copy", 1, 11),
    "copy_out": Row("100 MB out", "copy", 1, 11),
}
# Only a collector needs longer turns, to run many times in each.
MOST_PLAIN_ROUNDS = 100_000
THREAD_ROUNDS, THREAD_TURNS = 50_000, 21


def measure(work, baseline, references, bindings):
    row = ROWS[work]
    plain = row.plain_work, min(row.rounds, MOST_PLAIN_ROUNDS)
    rivals = {name: Turn(program, work, row.rounds) for name, program in bindings.items()}
    if row.plain_work != "copy":  # which is malloc and memcpy, with no tensor
        rivals |= {name: Turn(program, *plain) for name, program in references.items()}
    return compare(Turn(baseline, *plain), rivals, row.turns)


def scaling(programs):
    """How many times the work of one thread two get done."""
    gains = {program: [] for program in programs}
    for _ in range(THREAD_TURNS):
        for program in programs:
            one, two = (program.ask(work, THREAD_ROUNDS) for work in ("threads_1", "threads_2"))
            gains[program].append(2 * one / two)
    return [statistics.median(gains[program]) for program in programs]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=Path, help="where to draw the row add_free")
    parser.add_argument("--python", action="store_true", help="add a column for PyTorch")
    parser.add_argument("baseline")
    parser.add_argument("shim", help="the library whose allocator a second baseline takes")
    parser.add_argument("programs", type=Path, nargs="+")
    return parser.parse_args()


def main():
    options, works = parse_options(), chosen([*ROWS, "threads"])
    baseline = Conversation([options.baseline])
    references = {OURS: Conversation([options.baseline, options.shim])}
    bindings = {path.name: Conversation([path.absolute(), "calls"]) for path in options.programs}
    columns = [OURS, *bindings]
    if options.python:
        references["python"] = Conversation([sys.executable, Path(__file__).with_name("works.py")])
        columns.append("python")
    print_header("Work", "C++", *columns)
    for work in filter(ROWS.get, works):
        time, ratios = measure(work, baseline, references, bindings)
        print_ratios(ROWS[work].label, time, ratios, columns)
        if work == "add_free" and options.chart:
            title = "A one-element add and its release, relative to C++"
            options.chart.write_text(draw(title, {"C++": 1.0} | ratios, bindings))
    if "threads" in works:
        best, *gains = scaling([baseline, references[OURS], *bindings.values()])
        cells = [f"{gain / best:.0%}" for gain in gains] + [""] * options.python
        print_row("add from 2 threads", f"{best:.2f}x of 1", *cells)


if __name__ == "__main__":
    main()
