"""Reading a real libtorch."""

import random
import re
import shutil
from pathlib import Path

import pytest
from harness.cli import gives
from harness.commands import atenbind, attempt, put_on_path, run
from harness.files import doc_blocks, edit, made, read, write
from harness.libtorch import RELEASE, SNAPSHOT
from harness.places import ATENBIND, BUILD, ROOT

pytestmark = getattr(pytest.mark, "import")


def test_the_snapshot_is_reproduced(libtorch):
    assert read(libtorch.imported() / "snapshot.txt") == read(SNAPSHOT)
    print(len(libtorch.schemas()), "schemas print back as libtorch lists them")


def signatures(*flags, note=""):
    """What only the YAML adds, and what only the headers do, is left out."""
    done = attempt(ATENBIND, "ir", *flags)
    assert done.returncode == 0 and note in done.stderr
    operators = done.stdout.partition('\n  "operators"')[2].partition('\n  "runtime"')[0]
    fields = "name|schema|short_name|overloadable|type|text|id|c_signature"
    return re.findall(f'"(?:{fields})":.*', operators)


def test_each_source_is_enough(libtorch):
    (made("headers only/libtorch") / "include").symlink_to(libtorch.folder / "include")
    both = signatures()
    assert sum(line.startswith('"schema"') for line in both) > 3000
    assert signatures("--libtorch", "headers only", note="no native_functions.yaml") == both
    assert signatures("--yaml", libtorch.yaml, note="without headers") == both


def test_order_does_not_matter(libtorch):
    entries = re.split("(?m)^(?=- func)", read(libtorch.yaml) + "\n")
    shuffled = write("shuffled.yaml", *random.Random(1).sample(entries, len(entries)))
    atenbind("check --libtorch", libtorch.folder, "--yaml", shuffled.resolve(), cwd=ROOT)


def test_mixed_sources_are_refused(libtorch):
    shutil.copy(libtorch.yaml, "other.yaml")
    edit("other.yaml", r"^- func: relu\(Tensor self", r"\g<0>, int novel=0")
    flags = ["--libtorch", libtorch.folder, "--yaml", "other.yaml", "-o", "mixed"]
    assert gives(2, "different release", "import", *flags).count("error:") == 1
    assert not Path("mixed").exists()


def test_the_environment_is_searched(libtorch):
    def doctor(**variables):
        unset = {"LIBTORCH": None, "CONDA_PREFIX": None}
        return attempt(ATENBIND, "doctor", env=unset | variables, merged=True).stdout

    gives(0, "from LIBTORCH", "import -o found")
    assert "from CONDA_PREFIX" in doctor(CONDA_PREFIX=libtorch.folder)
    put_on_path(libtorch.interpreter.parent)
    assert "from the current Python" in doctor()


def test_the_upgrade_guide_works(libtorch):
    """Its project starts on the older bundled release. Other suites build the shim."""
    made("src")
    run("git init -q")
    Path(".venv").symlink_to(libtorch.interpreter.parents[1])
    put_on_path(BUILD)
    run("sh -ec", doc_blocks("docs/upgrading.md", "Setting up", "sh"))
    shutil.copy(ROOT / "libtorch-decls/2.10.0/snapshot.txt", "decls")
    atenbind("check", status=1)
    run("sh -ec", re.sub(".*install.sh.*", "", doc_blocks("docs/upgrading.md", "Upgrading", "sh")))
    assert f"## libtorch 2.10.0 to {RELEASE}" in read("pull-request.md")
    atenbind("check")
