"""Prints what meson's own summary leaves out: what the tests measured, and why any was skipped.

usage: python3 report.py TESTLOG.json

The exit status is 77 if every test was skipped, and 1 if one was skipped with no reason.
"""

import json
import sys
from pathlib import Path


def lines_of(test):
    return (test["stdout"] + test.get("stderr", "")).strip().splitlines()


def notes_of(test):
    lines = lines_of(test)
    if test["result"] == "SKIP":
        return [
            f"skipped: {line.removeprefix('# ').removeprefix('skipped: ')}" for line in lines[-1:]
        ]
    if test["result"] == "OK":
        return [line.removeprefix("# ") for line in lines if line.startswith("# ")]
    return []


def main(path):
    tests = [json.loads(line) for line in Path(path).read_text().splitlines()]
    # Many tests may say the same about their tools.
    said = (line for test in tests for line in lines_of(test) if line.startswith("==> "))
    print(*dict.fromkeys(said), sep="\n")
    for test in sorted(tests, key=lambda test: test["name"]):
        if notes := notes_of(test):
            print(test["name"].removeprefix("atenbind:"), *notes, sep="\n    ")
    skipped = [test for test in tests if test["result"] == "SKIP"]
    if silent := [test["name"] for test in skipped if not lines_of(test)]:
        sys.exit(f"error: a skip must say why: {', '.join(silent)}")
    sys.exit(77 if len(skipped) == len(tests) else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
