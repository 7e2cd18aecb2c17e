"""libtorch-decls/summaries.yaml, as the IR gives it, against Python's public names."""

import functools
import inspect
import json
import os
import re
import unittest
from pathlib import Path

import torch

IR = json.loads(Path(os.environ["ATB_IR"]).read_text())
TABLE = (Path(__file__).parents[3] / "libtorch-decls/summaries.yaml").read_text()
OTHERS = IR["runtime"] + [fn for space in IR["namespaces"] for fn in space["functions"]]
FUNCTIONS = IR["operators"] + OTHERS

# Each module of Python's, and how the names of its operators start.
MODULES = {
    "torch": "",
    "torch.Tensor": "",
    "torch.nn.functional": "",
    "torch.linalg": "linalg_",
    "torch.fft": "fft_",
    "torch.special": "special_",
    "torch.sparse": "sparse_",
}
# These only share a name with an operator.
NAMESAKES = {"torch.Tensor.index", "torch.nn.functional.unfold"}
LONGEST_SHARED_RUN = 6


def resolve(name):
    return functools.reduce(getattr, name.split(".")[1:], torch)


def base_of(function):
    return function["name"].split(".")[0]


def keys_of(section):
    text = re.search(rf"^{section}:\n((?:  .*\n)+)", TABLE, re.MULTILINE)[1]
    return re.findall(r"^  (\S+):", text, re.MULTILINE)


def documented():
    for module, prefix in MODULES.items():
        for name in dir(resolve(module)):
            value = None if name.startswith("_") else resolve(f"{module}.{name}")
            is_function = callable(value) and not inspect.isclass(value)
            if (is_function or inspect.isdatadescriptor(value)) and value.__doc__:
                yield f"{module}.{name}", prefix + name


def runs(text):
    words = re.findall(r"[a-z0-9]+", text.lower())
    length = LONGEST_SHARED_RUN + 1
    return {" ".join(words[i : i + length]) for i in range(len(words) - length + 1)}


class Summaries(unittest.TestCase):
    maxDiff = None

    def test_every_name_exists(self):
        names = {name for function in FUNCTIONS for name in function["python_names"]}
        for name in names:
            with self.subTest(name):
                resolve(name)
        print(f"# {len(names)} names exist in Python {torch.__version__}")

    def test_a_link_is_to_the_first_name_and_that_is_documented(self):
        for function in filter(lambda function: function["link"], FUNCTIONS):
            name = function["python_names"][0]
            assert function["link"].endswith((f"/{name}.html", f".html#{name}")), name
            # These two are on a page of the manual that no docstring makes.
            assert resolve(name).__doc__ or name in ("torch.finfo", "torch.iinfo"), name

    def test_every_documented_operator_has_a_row(self):
        operators = {base_of(function): function for function in IR["operators"]}
        found = [(name, operators[base]) for name, base in documented() if base in operators]
        assert len(found) > 1000
        missing = [
            name
            for name, function in found
            if name.rstrip("_") not in {known.rstrip("_") for known in function["python_names"]}
        ]
        assert set(missing) == NAMESAKES

    def test_every_row_has_a_function(self):
        bases = {base_of(function) for function in IR["operators"]}
        rows = keys_of("operators")
        assert [row for row in rows if not {row, row + "_"} & bases] == []
        assert set(keys_of("runtime")) - {function["name"] for function in OTHERS} == set()
        print(f"# {len(rows)} families have a sentence")

    def test_every_class_of_pytorchs_has_a_link(self):
        classes = [each for each in OTHERS if each["class_name"] and each["namespace"] != "vision"]
        assert len(classes) > 100
        assert [function["name"] for function in classes if not function["link"]] == []

    def test_a_sentence_follows_a_name(self):
        for function in IR["operators"]:
            if function["summary"]:
                assert re.search(r"^[a-z]+s\b[ -~]*\.$", function["summary"])

    def test_no_sentence_repeats_a_docstring(self):
        names = {name for name, _ in documented()}
        names |= {name for function in FUNCTIONS for name in function["python_names"]}
        theirs = set().union(*(runs(resolve(name).__doc__ or "") for name in names))
        ours = set().union(*(runs(function["summary"] or "") for function in FUNCTIONS))
        assert len(ours) > 1000
        assert sorted(ours & theirs) == []


if __name__ == "__main__":
    unittest.main(verbosity=0)
