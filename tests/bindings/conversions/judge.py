"""Judges a language's host conversions, given on standard input, against Python's.

usage: python judge.py LANGUAGE FOLDER

A line is `N MADE MODE CONVERSION OUTCOME`: tensor N, made in one mode and converted in another.
An outcome is `error KIND`, or what record.py writes for that conversion.
"""

import json
import struct
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# Each language's conversions, and the one of Python's that each must equal.
COMMON = {name: name for name in "array array-in value value-in item item-in".split()}
COMMON["buffer"] = "array"
OWN = {
    "haskell": {"bytes": "array", "bytes-in": "array-in"},
    "fsharp": {"real": "real", "integer": "integer"},
}
TYPED = ("array", "array-in", "buffer", "value", "value-in")
BY_ITEM = ("item", "item-in", "real", "integer")
VALUE_ERROR = "error 1"


class Case(NamedTuple):
    language: str
    dtype: str
    kind: str
    conversion: str
    python: str
    item: str  # what Python's item() gives


def has_no_host_type(case: Case) -> bool:
    return case.dtype.startswith(("float8", "float4", "bits", "complex32"))


def is_not_plain(case: Case) -> bool:
    return case.kind.startswith(("sparse", "compressed", "nested", "quantized", "meta"))


def is_no_int64(case: Case) -> bool:
    kind, _, text = case.item.partition(" ")
    if kind not in ("int", "float"):
        return False
    number = int(text) if kind == "int" else struct.unpack("<d", bytes.fromhex(text))[0]
    return not -(2**63) <= number < 2**63


# Where the bindings differ from Python by design: the reason, the cases, and what they give.
DIFFERENCES: list[tuple[str, Callable[[Case], bool], str]] = [
    (
        "a typed copy never converts, so a dtype with no host type is refused",
        lambda case: case.conversion in TYPED and has_no_host_type(case),
        VALUE_ERROR,
    ),
    (
        "only a plain tensor with data is copied, and one kind of error says what to do first",
        lambda case: case.conversion in (*TYPED, "bytes", "bytes-in") and is_not_plain(case),
        VALUE_ERROR,
    ),
    (
        "asking for the only element of several is a Value error, where item() gives a Runtime one",
        lambda case: case.conversion.startswith("value") and case.python == "error 0",
        VALUE_ERROR,
    ),
    (
        "libtorch has no meta kernel for item(), and the one that raises otherwise is in Python",
        lambda case: case.conversion in BY_ITEM and case.kind == "meta-one",
        "error 4",
    ),
    (
        "F#'s float and int64 take real dtypes, where Python's take a complex number that is real",
        lambda case: case.conversion in ("real", "integer") and case.item.startswith("complex"),
        VALUE_ERROR,
    ),
    (
        "F#'s int64 is checked, and raises .NET's own exception for what does not fit",
        lambda case: case.conversion == "integer" and is_no_int64(case),
        "overflow",
    ),
]


def wanted(case: Case) -> str:
    return next((text for _, applies, text in DIFFERENCES if applies(case)), case.python)


def main(language: str, folder: str) -> None:
    got = {}
    for line in sys.stdin:
        *key, outcome = line.rstrip("\n").split(" ", 4)
        got[" ".join(key)] = outcome
    assert got, "the program printed nothing"
    tensors = json.loads(Path(folder, "expected.json").read_text())
    counts, shown = Counter(), set()
    for n, tensor in enumerate(tensors):
        for modes, outcomes in tensor["outcomes"].items():
            for conversion, counterpart in (COMMON | OWN.get(language, {})).items():
                python = outcomes[counterpart], outcomes["item"]
                case = Case(language, tensor["dtype"], tensor["kind"], conversion, *python)
                want, outcome = wanted(case), got.pop(f"{n} {modes} {conversion}", "nothing")
                if outcome == want:
                    counts["equal" if want == case.python else "by design"] += 1
                    continue
                counts["wrong"] += 1
                group = conversion, *(text for text in (outcome, want) if text.startswith("error"))
                if group not in shown:
                    shown.add(group)
                    where = f"{conversion} of {case.kind} {case.dtype} (made, read: {modes})"
                    print(f"{where} gives {outcome[:80]}, not {want[:80]}")
    assert not got, f"lines that were not asked for, such as {next(iter(got))}"
    print(f"# {len(tensors)} tensors:", ", ".join(f"{n} {name}" for name, n in counts.items()))
    sys.exit(counts["wrong"] > 0 or not counts["equal"])


if __name__ == "__main__":
    main(*sys.argv[1:])
