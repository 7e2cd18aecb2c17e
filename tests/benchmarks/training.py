"""A training step of a small CNN and of a small transformer, as a ratio to Python's.

usage: python training.py [--steps N] [--turns N] PROGRAM...

The programs take turns. A ratio is the median of those of single turns, each against the mean of
Python's turns before and after it, so a slow spell of the machine cancels out.
"""

import argparse
import math
import statistics
import subprocess
import sys
from pathlib import Path

PYTHON = [sys.executable, Path(__file__).with_name("training_step.py")]


def run(command, model, steps):
    """The seconds of a step, and the last loss."""
    output = subprocess.run([*command, model, str(steps)], stdout=subprocess.PIPE, check=True)
    return [float(word) for word in output.stdout.split()]


def measure(programs, model, steps, turns):
    before, wanted = run(PYTHON, model, steps)
    pythons, ratios = [before], {program: [] for program in programs}
    for _ in range(turns):
        timed = {program: run([program], model, steps) for program in programs}
        pythons.append(run(PYTHON, model, steps)[0])
        for program, (seconds, loss) in timed.items():
            if not math.isclose(loss, wanted, rel_tol=1e-6):
                sys.exit(f"{program.name} ends the {model} at a loss of {loss}, not {wanted}")
            ratios[program].append(seconds / statistics.mean(pythons[-2:]))
    return statistics.median(pythons), [statistics.median(each) for each in ratios.values()]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--turns", type=int, default=7)
    parser.add_argument("programs", type=Path, nargs="+")
    options = parser.parse_args()
    names = [program.name for program in options.programs]
    print(f"\n| Training step | Python | {' | '.join(names)} |\n|---|---|{'---|' * len(names)}")
    for model in ("cnn", "transformer"):
        seconds, ratios = measure(options.programs, model, options.steps, options.turns)
        cells = " | ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"| {model} | {seconds * 1000:.2f} ms | {cells} |", flush=True)


if __name__ == "__main__":
    main()
