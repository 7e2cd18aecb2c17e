"""The keys that choose operators, and give them names and summaries."""

import json
import re

import pytest
from harness.cli import gives, has_line, schemas
from harness.commands import atenbind
from harness.files import text_in, write

pytestmark = pytest.mark.cli


def operators(*flags):
    return [each["name"] for each in json.loads(atenbind("ir", *flags))["operators"]]


def test_exclude_takes_from_only():
    write("atenbind.yaml", "only: [gelu, relu]", "exclude: ['*.out']")
    assert operators() == ["gelu", "relu"]
    assert operators("--exclude", "gelu") == ["relu", "relu.out"]
    everything = operators("--no-config")
    assert operators("--no-config", "--exclude", "_*") == [n for n in everything if n[0] != "_"]
    gives(2, "gellu", "ir --exclude gellu")


def test_a_project_gives_summaries():
    schemas("acme.yaml", "acme::twist(Tensor x) -> Tensor")
    hostile = 'twists */ -} </summary> \\ "x" @it.'
    rows = [f"  acme::twist: '{hostile}'", "  relu: clips at zero."]
    write(
        "atenbind.yaml", "extensions: [acme.yaml]", "only: [relu, 'acme::*']", "summaries:", *rows
    )
    gives(0, f"summary   {hostile}", "show acme::twist")
    assert re.search(r"clips at zero\.\n  python .*torch\.relu", atenbind("show torch.relu"))
    atenbind("generate")
    for language in ["c", "fsharp", "go", "haskell", "swift"]:
        lines = [line for line in text_in(f"out/{language}").splitlines() if "wists " in line]
        assert lines and all(re.match(r"\s*(//|--)", line) for line in lines), language
    assert "-} </summary>" not in text_in("out/fsharp")
    write("atenbind.yaml", "summaries:", "  relu: [clips]")
    gives(2, "atenbind.yaml:2:3: error", "ir")


def test_a_name_for_one_language():
    chosen = ["only: [outer, inner]", "targets: [c, go]", "names: {inner: dot_all}"]
    write("atenbind.yaml", *chosen, "settings: {go: {names: {outer: cross_all}}}")
    atenbind("generate")
    assert has_line("out/go/operators_c.go", r"func CrossAll\(")
    assert has_line("out/go/operators_d.go", r"func DotAll\(")
    assert "func Outer(" not in text_in("out/go") and "atb_outer(" in text_in("out/c/include")
    gives(0, "func CrossAll(", "show outer")
    atenbind("check")
    write("atenbind.yaml", *chosen, "settings: {go: {names: {outer: dot_all}}}")
    gives(2, "dot_all", "generate")
