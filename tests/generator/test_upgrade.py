"""diff's verdicts against the compilers, and the size of an upgrade's diff."""

import json
import re
import shutil

import pytest
from harness.cli import schemas
from harness.commands import atenbind, attempt
from harness.files import copy, edit, read
from harness.package import BUNDLED, LANGUAGES
from harness.places import ROOT, RUN, TESTS, WORK
from harness.workers import shared

pytestmark = pytest.mark.upgrade
DATA, OLD, NEW = TESTS / "generator/upgrade", RUN / "upgrade-old", RUN / "upgrade-new"
# Each is a name, the old schema, the new one, and the right verdict in each language.
ROWS = [line for line in read(DATA / "kinds.txt").splitlines() if not line.startswith("#")]
KINDS = [[field.strip() for field in row.split("|")] for row in ROWS]


def report(*words, cwd=NEW, status=0):
    return json.loads(atenbind("diff", *words, "--format", "json", cwd=cwd, status=status))


def lines_in(report, language=None):
    """Those that break, and not silently."""
    uses = (use for use in report["uses"] if use["breaks"] and not use["silent"])
    return {(use["file"], use["line"]) for use in uses if language in (None, use["language"])}


@shared
def upgrade():
    """A maintainer's steps, in a project whose extension has every kind of change."""
    copy(DATA / "project", NEW)
    copy(ROOT / "libtorch-decls/2.10.0", NEW / "decls")
    for side, name in enumerate(["kinds.yaml", "next.yaml"], 1):
        lines = (f"k::{kind[0]}{kind[side]}" for kind in KINDS if kind[side])
        schemas(NEW / name, *(re.sub(r"\bT\b", "Tensor", line) for line in lines))
    atenbind("generate", cwd=NEW)
    copy(NEW, OLD)
    reports = {
        "kinds": report("kinds.yaml", "next.yaml"),
        "used": report("kinds.yaml", "next.yaml", "--used-in", "kinds"),
        "app": report("decls", "2.14.1", "--used-in", ".", "--fail-on-break", status=1),
        "text": atenbind("diff decls 2.14.1 --used-in .", cwd=NEW),
    }
    shutil.copy(ROOT / "libtorch-decls/2.14.1/snapshot.txt", NEW / "decls")
    shutil.move(NEW / "next.yaml", NEW / "kinds.yaml")
    atenbind("generate", cwd=NEW)
    atenbind("check", cwd=NEW)
    return reports


@pytest.mark.long
def test_the_text_names_the_same_lines_as_the_data():
    named = re.findall(r"^ *(\S*):(\d+): .*\(breaks\)$", upgrade()["text"], re.M)
    assert {(file, int(line)) for file, line in named} == lines_in(upgrade()["app"])


@pytest.mark.long
def test_verdicts_agree_with_the_compiler(language, toolchain):
    reports, package = upgrade(), toolchain(None, WORK / "upgrade" / language)
    assert not package.refusals(OLD).strip()
    places = re.findall(r"(?m)^(?:\./)?((?:app|kinds)/[\w.]+)[:(](\d+)[:,]", package.refusals(NEW))
    refused = {(file, int(line)) for file, line in places}
    in_app = {line for line in refused if line[0].startswith("app/")}
    assert in_app and lines_in(reports["app"], language) == in_app
    assert lines_in(reports["used"], language) == refused - in_app

    items = (item for key in ("added", "removed", "changed") for item in reports["kinds"][key])
    said = {item["name"]: item["languages"][language] for item in items}
    (source,) = {file for file, _ in refused - in_app}
    text = read(NEW / source).lower().replace("_", "").splitlines()
    for name, old, _, verdicts in KINDS:
        found = said.get(f"k::{name}", {"breaks": 0, "silent": 0})
        verdict = "-xs"[found["breaks"] + found["silent"]]
        assert verdict == verdicts[BUNDLED.index(language)], name
        word = "k" + name.split(".")[0].replace("_", "")
        calls = {(source, number) for number, line in enumerate(text, 1) if word in line}
        # A silent break is one that the compiler lets through.
        proven = {"-": not calls & refused, "x": calls & refused, "s": calls - refused}
        assert not old or (calls and proven[verdict]), name
    print(f"{len(KINDS)} verdicts agree, and the report names the {len(in_app)} lines that break")


def test_an_outside_target_is_judged():
    """With no `usage`, only `signature` tells, and it cannot show what Go converts by itself."""

    def broken(report):
        return {use["name"] for use in report["uses"] if use["language"] == "go" and use["breaks"]}

    inside, target = upgrade()["used"], copy(ROOT / "targets/go", "go").resolve()
    copy(ROOT / "templates/go", target / "templates")
    edit(target / "target.lua", "^  usage = .*", "")
    outside = report("kinds.yaml", "next.yaml", "--used-in", "kinds", "--target", target, cwd=OLD)
    assert broken(outside) ^ broken(inside) == {"k::int_to_scalar"}


@pytest.mark.parametrize("has_older_habits", [False, True])
def test_few_hunks_change_only_comments(has_older_habits):
    snapshot = copy(ROOT / "libtorch-decls/2.10.0", "decls") / "snapshot.txt"
    if has_older_habits:  # older releases differ from newer ones above all in these
        edit(snapshot, "SymInt", "int")
        edit(snapshot, "^ *(tags|backends|module) .*\n", "")
    atenbind("generate --decls decls -o old")
    atenbind("generate --decls 2.14.1 -o new")
    for language in LANGUAGES:
        diff = attempt("diff -ruN -x .atenbind-files", f"old/{language}", f"new/{language}")
        hunks = re.sub(r"(?m)^(diff|\+\+\+|---) (?![|>]).*\n", "", diff.stdout).split("\n@@")
        code = r"(?m)^[-+](?![ \t]*($|//(?! Deprecated: )|--|# ))"  # Go's mark looks like a comment
        comments = sum(not re.search(code, hunk) for hunk in hunks)
        assert len(hunks) > 50 and comments * 10 < len(hunks), language
        print(f"{language}: {comments} of {len(hunks)}")
