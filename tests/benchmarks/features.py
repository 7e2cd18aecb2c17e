"""Every feature, as a ratio to Python's time. usage: features.py time|check PROGRAM...

`check` runs each round a few times, and times nothing.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import torch
from feature_works import ROUNDS, write_files
from turns import Turn, chosen, compare, print_header, print_ratios, print_row
from usage import Conversation

TURNS, TURN_NANOSECONDS = 7, 8e6
MOST_PER_SCOPE = 100  # rounds; fewer if each makes a large tensor


def started(path, wanted, *words, **tolerances):
    """A language's program, once its optimised model has given Python's result."""
    Path("result.pt").unlink(missing_ok=True)
    program = Conversation([path, *map(str, words)])
    program.ask("shape", 1)
    torch.testing.assert_close(torch.load("result.pt"), wanted, **tolerances)
    return program


def table(n, paths, is_timed):
    wanted = write_files(Path.cwd(), n)
    python = Conversation([sys.executable, Path(__file__).with_name("feature_works.py"), str(n)])
    per_scope = {True: MOST_PER_SCOPE, False: max(1, min(MOST_PER_SCOPE, 20_000 // n**2))}
    teams = {
        count: {path.name: started(path, wanted, n, count, 1) for path in paths}
        for count in {*per_scope.values()}
    }
    print_header(f"{n} × {n}", "Python", *(path.name for path in paths))
    for work in chosen([*ROUNDS]):
        programs = teams[per_scope[ROUNDS[work].get("is_light", False)]]
        for program in [python, *programs.values()]:
            assert program.ask(work, 3) > 0
        if is_timed:
            rounds = max(1, int(TURN_NANOSECONDS / Turn(python, work, 3).take()))
            rounds = max(1, int(TURN_NANOSECONDS / Turn(python, work, rounds).take()))
            rivals = {name: Turn(program, work, rounds) for name, program in programs.items()}
            time, ratios = compare(Turn(python, work, rounds), rivals, TURNS, all_threads=True)
            print_ratios(work, time, ratios, programs)
            yield ratios
    for program in [python, *(each for team in teams.values() for each in team.values())]:
        program.finish()


def main(manner, paths):
    for n in map(int, os.environ.get("SIZES", "4 512" if manner == "time" else "4").split()):
        if rows := [*table(n, paths, manner == "time")]:
            columns = [[row[path.name] for row in rows] for path in paths]
            print_row(
                "geometric mean", "", *(f"{statistics.geometric_mean(c):.2f}x" for c in columns)
            )
            print_row("worst", "", *(f"{max(column):.2f}x" for column in columns))


if __name__ == "__main__":
    given = [Path(path).absolute() for path in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1], given)
