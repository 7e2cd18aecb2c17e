"""The generator as other projects get it, and as other tools build it."""

import re
import shutil
from pathlib import Path

import pytest
from harness.commands import apt_install, atenbind, commit, conda_install, run
from harness.files import append, copy, doc_blocks, made, read, write
from harness.places import ROOT, WORK


@pytest.mark.unit
@pytest.mark.long
def test_the_unit_tests_under_sanitizers():
    folder = WORK / "sanitized"
    if not (folder / "build.ninja").exists():
        run("meson setup", folder, ROOT, "-Db_sanitize=address,undefined", "-Doptimization=0")
    output = run("env UBSAN_OPTIONS=halt_on_error=1 meson test --suite=unit -v -C", folder)
    assert (count := len(re.findall(r"\[ +OK \]", output))), "it was set up without cmocka"
    print(count, "tests")


@pytest.mark.upgrade
@pytest.mark.long
def test_lua_5_5_writes_the_same():
    lua = conda_install("lua-5.5", "lua=5.5")
    run("meson setup build", ROOT, "-Doptimization=0", "-Ddebug=false", f"-Dlua={lua}")
    run("meson test -C build emit compare")
    run("ninja -C build atenbind")
    assert re.search(rb"liblua\.(so\.)?5\.5", Path("build/atenbind").read_bytes())
    atenbind("generate")
    run("build/atenbind check")


@pytest.mark.upgrade
@pytest.mark.long
def test_the_hook_guards_a_commit_and_the_action_annotates(tmp_path, monkeypatch):
    if not shutil.which("pre-commit"):
        apt_install("pre-commit")
    repository = made(tmp_path / "atenbind")
    for path in ROOT.iterdir():
        if path.is_file():
            shutil.copy(path, repository)
        elif path.name in "docs generator libtorch-decls scripts targets templates tests".split():
            copy(path, repository / path.name)
    run("git init -q", cwd=repository)
    commit("atenbind", cwd=repository)
    pinned = run("git ls-remote", repository, "HEAD").split()[0]

    run("git init -q")
    write("atenbind.yaml", "targets: [go]", "only: [add]")
    atenbind("generate")
    hook = doc_blocks("docs/ci.md", "The pre-commit hook", "yaml").replace("COMMIT", pinned)
    write(".pre-commit-config.yaml", re.sub("repo: .*", f"repo: file://{repository}", hook))
    monkeypatch.setenv("PRE_COMMIT_HOME", f"{tmp_path}/pre-commit")
    monkeypatch.setenv("CFLAGS", "-O0")
    run("pre-commit install")
    assert re.search("atenbind check.*Passed", commit("up to date"))
    write("atenbind.yaml", "targets: [go]", "only: [add, mul]")
    assert "To mend that, run: atenbind generate" in commit("out of date", status=1)

    # The Action's one step, as a runner would start it. The hook's clone has the generator built.
    action, (clone,) = read(ROOT / "action.yml"), tmp_path.glob("pre-commit/repo*")
    settings = {"ARGS": re.search("default: (check.*)", action)[1], "GITHUB_ACTION_PATH": clone}
    step = action.partition("      run: |\n")[2]
    said = run("bash -eo pipefail -c", step, cwd=made("src"), env=settings, status=1)
    assert "::error file=out/go/operators_m.go,title=missing::" in said


@pytest.mark.upgrade
def test_the_action_is_valid():
    """actionlint reads an action only through a workflow that uses it."""
    actionlint = conda_install("actionlint", "actionlint") / "bin/actionlint"
    run("git init -q")
    shutil.copy(ROOT / "action.yml", ".")
    documented = doc_blocks("docs/ci.md", "The GitHub Action", "yaml")
    text = re.sub("uses: .*/atenbind@.*", "uses: ./", documented)
    workflow = write(".github/workflows/check.yml", text.rstrip())
    run(actionlint)
    append(workflow, "        with:\n          argz: check")
    assert 'input "argz" is not defined' in run(actionlint, status=1)
