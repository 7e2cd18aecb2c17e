"""The form of diff's report. test_upgrade.py proves its verdicts."""

import json
import re
from pathlib import Path

import pytest
from harness.cli import gives, schemas, two_operators
from harness.commands import atenbind
from harness.files import edit, read, write
from harness.places import ROOT

pytestmark = pytest.mark.cli
DECLS = ROOT / "libtorch-decls"


def test_the_bundled_releases_differ():
    report = json.loads(atenbind("diff 2.10.0 2.14.1 --format json"))
    assert [len(report[key]) for key in ("added", "removed", "changed")] == [39, 120, 7]
    gives(0, "### Private operators removed", "diff 2.10.0", DECLS / "2.14.1", "--format=markdown")
    gives(0, "0 added, 0 removed, 0 changed", "diff 2.14.1 2.14.1")


def test_harmless_and_breaking_changes():
    diff = ["diff", two_operators("old.yaml"), "new.yaml"]
    edit(two_operators("new.yaml"), "int n", "SymInt n")
    gives(0, "1 is harmless (such as int to SymInt) and not listed", *diff)
    edit(two_operators("new.yaml"), r"alpha\(Tensor self", r"\g<0>, int n=0")
    entry = "new argument n=0: breaks c\n    alpha: c atb_alpha (breaks), go Alpha"
    gives(0, entry, *diff, "--target", "c", "--target", "go")


def test_a_cause_is_one_entry():
    def side(path, more, results):
        many = (f"op{n}(Tensor self{more}) -> Tensor" for n in range(40))
        return schemas(path, *many, f"pair(Tensor self) -> ({results})")

    old = side("old.yaml", "", "Tensor a, Tensor b")
    report = atenbind("diff", old, side("new.yaml", ", bool fast=False", "Tensor b, Tensor a"))
    assert report.count("fast") == 1 and "new argument fast=False (40): breaks c\n" in report
    assert "1 change can break callers silently" in report.splitlines()[1]
    headings = re.findall(r"^[A-Z].* \(\d+\):$", report, re.M)
    assert headings[0].startswith("Compiles, and means something else")


def test_markdown_fits_a_pull_request():
    everything = write("everything.txt", read(DECLS / "2.14.1/snapshot.txt").rstrip())
    edit(everything, r"^(operator ([a-z_]*)[^(]*\()(?=[A-Za-z])", r"\1int n_\2, ")
    for pair in [
        ("2.10.0", "2.14.1"),
        ("2.14.1", two_operators("few.yaml")),
        ("2.14.1", everything),
    ]:
        report = atenbind("diff", *pair, "--format", "markdown")
        assert len(report.encode()) <= 65536
        assert report.count("\n<details>") == report.count("\n</details>") > 0
    assert "cut short" in report
    old = schemas("old.yaml", 'f(str s="a") -> ()')
    pair = old, schemas("new.yaml", 'f(str s="</b>|@me") -> ()')
    gives(0, r'"\</b\>\|\@me"', "diff", *pair, "--format", "markdown")


def test_diff_follows_the_configuration():
    schemas("acme.yaml", "acme::twist(Tensor x) -> Tensor")
    snapshot = write("decls/snapshot.txt", read(DECLS / "2.10.0/snapshot.txt").rstrip())
    edit(snapshot, "^end$", "operator acme::gone(Tensor x) -> Tensor\nend")
    chosen = ["extensions: [acme.yaml]", 'only: ["acme::*", qr]']
    write("atenbind.yaml", *chosen, "names: {qr: factor}", "targets: [go]")
    report = gives(0, "0 added, 3 removed, 0 changed", "diff decls 2.14.1")
    assert "qr: go Factor" in report and "twist" not in report
    other = write("other.yaml", "only: [acme::twist]", "yaml: acme.yaml")
    gives(0, "0 added, 0 removed, 0 changed", "diff 2.10.0 2.14.1 --config", other)


def test_sources_choose_the_changes():
    diff, used = ["diff", "2.10.0", "2.14.1"], ["--used-in", "src", "--fail-on-break"]
    write("src/Fine.hs", "import qualified Torch as T\r", "f x = T.matmul x x\r")
    write("src/.hidden/Old.hs", "g = T.qr")
    atenbind("generate --decls 2.10.0 --only qr --target haskell -o src/out")
    gives(0, "(1 source file): 0 added, 0 removed, 0 changed", *diff, *used)
    write("src/sub folder/Broken.hs", "\ufeffimport qualified Torch as T\r\n\r\nf qr = T.qr qr\r")
    gives(1, "src/sub folder/Broken.hs:3: qr (breaks)", *diff, *used)
    write("src/kind.go", "var kind = torch.Bcomplex32")
    entry = "src/kind.go:1: ScalarType.BComplex32 (breaks)"
    gives(1, entry, "diff 2.14.1 2.10.0", *used, "--target", "go")
    gives(2, "there is no such folder of sources", *diff, "--used-in", Path("nowhere"))


def test_new_deprecations_are_listed_with_their_lines():
    diff = "diff 2.10.0 2.14.1 --target go"
    marked = json.loads(atenbind(diff, "--format", "json"))["deprecated"]
    names = {each["name"] for each in marked}
    assert {"quantize_per_tensor", "ScalarType.QInt8"} <= names and "ger" not in names
    assert not any(each["languages"]["go"]["breaks"] for each in marked)
    write("src/a.go", "var a = x.QuantizePerTensor(1, 0,", "torch.Qint8)", "var b = x.Ger(x)")
    said = gives(0, "Deprecated (2):", diff, "--used-in", "src", "--fail-on-break")
    assert "src/a.go:1: quantize_per_tensor" in said and "src/a.go:2: ScalarType.QInt8" in said
