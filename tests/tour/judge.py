"""Compares what a `lines` program printed, on stdin, with Python's. usage: judge.py EXPECTED

A tensor's text must be the same, but that the shim writes `true` and `dtype=float64`. Other values
are printed as each language likes, so only their numbers and words count.
"""

import re
import sys
from pathlib import Path


def reports(text):
    before, *parts = re.split(r"^(\w+): ", text, flags=re.MULTILINE)
    if before:
        sys.exit(f"this is no report: {before}")
    return list(zip(parts[::2], map(str.rstrip, parts[1::2])))


def meaning(text):
    if text.startswith("tensor("):
        return text.replace("=torch.", "=").replace("True", "true").replace("False", "false")
    tokens = re.findall(r"(-?\d+\.?\d*)[Lf]?|(\w+)", text)
    return [float(number) if number else word.lower() for number, word in tokens]


def main():
    expected, actual = reports(Path(sys.argv[1]).read_text()), reports(sys.stdin.read())
    wanted, given = [name for name, _ in expected], [name for name, _ in actual]
    if given != wanted:
        sys.exit(f"the lines are {given}\nbut Python's are {wanted}")
    faults = [
        f"{name} gives\n{ours}\nbut in Python\n{theirs}"
        for (name, ours), (_, theirs) in zip(actual, expected)
        if meaning(ours) != meaning(theirs)
    ]
    if faults:
        sys.exit("\n\n".join(faults))
    print(f"# {len(actual)} lines")


main()
