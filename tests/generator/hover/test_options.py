"""libtorch-decls/options.yaml and enums.yaml against what the IR has."""

import re
import unittest
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from test_summaries import FUNCTIONS, IR, documented, resolve, runs


def table(name):
    return yaml.safe_load((Path(__file__).parents[3] / "libtorch-decls" / name).read_text())


def family_of(function):
    return (
        function["name"].split(".")[0].rstrip("_") if function["is_operator"] else function["name"]
    )


OPTIONS = [
    (family_of(function), parameter["name"], parameter["summary"])
    for function in FUNCTIONS
    if function["visibility"] == "public"
    for parameter in function["parameters"]
    if parameter["default"] or (parameter["name"].endswith("mode") and parameter["type"] == "int")
]
ROWS = [
    (glob, name, sentence)
    for name, row in table("options.yaml").items()
    for globs, sentence in (row if isinstance(row, dict) else {"*": row}).items()
    for glob in globs.split()
]


class Options(unittest.TestCase):
    maxDiff = None

    def test_every_option_has_a_sentence(self):
        assert len(OPTIONS) > 1000
        assert [option for option in OPTIONS if not option[2]] == []
        print(f"# {len(OPTIONS)} options have a sentence")

    def test_every_row_is_used(self):
        def is_used(glob, *meaning):
            names = [option[0] for option in OPTIONS if option[1:] == meaning]
            names += [name.removeprefix("functional.") for name in names]
            return any(fnmatchcase(name, glob) for name in names)

        assert [row for row in ROWS if not is_used(*row)] == []

    def test_the_first_meaning_that_fits_is_taken(self):
        assert ("bernoulli", "p", "is the chance of a one.") in OPTIONS
        assert ("cdist", "p", "is the order of the norm.") in OPTIONS

    def test_a_sentence_is_short_and_follows_a_name(self):
        for _, _, sentence in ROWS:
            assert re.search(r"^[a-z][ -~]{,78}\.$", sentence)

    def test_no_sentence_repeats_a_docstring(self):
        names = {name for name, _ in documented()}
        names |= {name for function in FUNCTIONS for name in function["python_names"]}
        theirs = set().union(*(runs(resolve(name).__doc__ or "") for name in names))
        ours = set().union(*(runs(sentence) for _, _, sentence in ROWS))
        assert len(ours) > 100
        assert sorted(ours & theirs) == []


class Enums(unittest.TestCase):
    maxDiff = None

    def test_each_enum_and_member_has_its_row(self):
        enums = IR["enums"] + [enum for space in IR["namespaces"] for enum in space["enums"]]
        found = {
            enum["name"]: {
                "doc": enum["summary"],
                "members": {member["name"]: member["summary"] for member in enum["members"]},
            }
            for enum in enums
        }
        assert found == table("enums.yaml")


if __name__ == "__main__":
    unittest.main(verbosity=0)
