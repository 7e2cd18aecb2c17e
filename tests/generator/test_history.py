"""diff against a commit, the breaks that a project accepts, and the version that it should raise."""

import json
from pathlib import Path

import pytest
from harness.cli import gives, schemas, two_operators
from harness.commands import atenbind, commit, run
from harness.files import append, copy, edit, made, write
from harness.places import ROOT

pytestmark = pytest.mark.cli


def project(*lines):
    run("git init -q")
    write("atenbind.yaml", "targets: [c, go]", *lines)
    commit("First")


def report(*words):
    return json.loads(atenbind("diff", *words, "--format", "json"))


def test_since_reads_the_committed_snapshot(monkeypatch, tmp_path):
    run("git init -q")
    monkeypatch.chdir(made("sub földer"))
    copy(ROOT / "libtorch-decls/2.10.0", "decls")
    write("atenbind.yaml", "decls: decls", "targets: [go]", "only: ['*qr*']")
    commit("First")
    assert not report("--since", "HEAD")["removed"]
    copy(ROOT / "libtorch-decls/2.14.1", "decls")
    changes = report("--since", "HEAD")["removed"]
    assert changes == report("2.10.0", "2.14.1")["removed"] != []
    assert [path.name for path in tmp_path.iterdir()] == ["é test"], "a temporary folder is left"


def test_since_sees_the_configuration_change():
    project("only: [relu, gelu, outer]")
    chosen = ["only: [relu, outer]", "settings: {go: {names: {outer: cross_all}}}"]
    write("atenbind.yaml", "targets: [c, go]", *chosen)
    found = report("--since", "HEAD")
    assert [each["name"] for each in found["removed"]] == ["gelu", "gelu.out"]
    (renamed,) = [each["languages"] for each in found["changed"] if each["name"] == "outer"]
    assert renamed["go"]["breaks"] and not renamed["c"]["breaks"]


def test_since_says_what_is_wrong():
    gives(2, "a project that has an atenbind.yaml", "diff --since HEAD")
    write("atenbind.yaml", "only: [relu]")
    gives(2, "not a git repository", "diff --since HEAD")
    project("libtorch: .venv")
    write("atenbind.yaml", "only: [relu]")
    gives(2, "read an installed libtorch", "diff --since HEAD")
    gives(2, "cannot read the commit 'nope'", "diff --since nope")
    gives(2, "unexpected argument", "diff --since HEAD 2.10.0")
    gives(2, "--since needs a commit", "diff --since=--output=x")
    write("other.yaml", "only: [relu]")
    gives(2, "the commit 'HEAD' does not have other.yaml", "diff --since HEAD --config other.yaml")


def test_an_accepted_break_does_not_fail():
    two_operators("ops.yaml")
    project("yaml: ops.yaml")
    schemas("ops.yaml", "beta(Tensor self) -> Tensor")
    diff = "diff --since HEAD --fail-on-break"
    append("atenbind.yaml", "accept_breaks: [alpha]")
    gives(1, "has accepted 1 break:\n    alpha", diff)
    edit("atenbind.yaml", r"\[alpha", "[alpha, 'z*'")
    gives(0, "Raise the major part", diff)
    assert report("--since", "HEAD")["accepted"] == ["alpha", "zeta"]
    commit("Second")
    gives(0, "atenbind.yaml:3:17: note: 'alpha' does not break here", diff)


@pytest.mark.parametrize(
    "version, parts", [("1.2.3", "patch minor major"), ("0.2.3", "patch patch minor")]
)
def test_the_part_of_the_version_to_raise(version, parts):
    write("atenbind.yaml", f"package: {{version: {version}}}", "targets: [go]")
    old, more, fewer = two_operators("old.yaml"), two_operators("more.yaml"), Path("fewer.yaml")
    append(more, "- func: beta(Tensor self) -> Tensor")
    schemas(fewer, "alpha(Tensor self) -> Tensor")
    assert [report(old, new)["version_part"] for new in (old, more, fewer)] == parts.split()
