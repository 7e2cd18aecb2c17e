"""The linters of C, C++, Lua, Python and shell. FIX=1 lets the formatters rewrite the files."""

import os
import re
from pathlib import Path

import pytest
from harness.commands import apt_install, atenbind, conda_install, install, run
from harness.cross import need
from harness.files import files_in, read
from harness.libtorch import FRONT_FLAGS, as_one_unit, backend_sources
from harness.places import BUILD, ROOT, TESTS

pytestmark = pytest.mark.lint
BACKEND, FIX = ROOT / "targets/shim/backend", os.environ.get("FIX")


def written(pattern):
    """The hand-written files that match."""
    listing = ["--cached", "--others", "--exclude-standard", ".", ":!out", ":!tests/compat/[0-9]*"]
    names = run("git ls-files", *listing, cwd=ROOT).splitlines()
    assert (found := [ROOT / name for name in names if re.search(pattern, name)])
    return [file for file in found if file.exists()]


def debians(package, program, *words):
    apt_install(package)
    # With huge pages, clang-tidy takes a sixth less time.
    run(program, *words, cwd=ROOT, env={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"})


def tidy(*words):
    debians("clang-tidy", "clang-tidy", "--quiet", "--config-file=.clang-tidy", *words)


def test_clang_format():
    manner = ["-i"] if FIX else ["--dry-run", "--Werror"]
    debians("clang-format", "clang-format", *manner, *written(r"\.(c|h|cpp)$"))


def test_luacheck():
    debians("lua-check", "luacheck", "--quiet", "--no-color", *written(r"\.lua$"))


def test_shellcheck():
    scripts = written(r"\.(sh|bash)$|^(scripts/[a-z-]*|\.ci/run|tests/golden/run)$")
    debians("shellcheck", "shellcheck", "-x", *scripts)


def test_actionlint():
    actionlint = conda_install("actionlint", "actionlint") / "bin/actionlint"
    run(actionlint, *written(r"^\.github/workflows/"), cwd=ROOT)


def test_ruff():
    ruff = conda_install("ruff", "ruff") / "bin/ruff"
    run(ruff, "format", *[] if FIX else ["--diff"], *written(r"\.py$"), cwd=ROOT)
    run(ruff, "check", *written(r"\.py$"), cwd=ROOT)


@pytest.mark.long
def test_mypy(libtorch):
    """On the kit's own code. Its checks and cases are tests."""
    mypy = conda_install("mypy", "mypy", "python=3.13") / "bin/mypy"
    flags = ["--disallow-untyped-defs", "--follow-imports=silent"]
    flags += ["--cache-dir", libtorch.work / "mypy"]
    sources = written(r"^targets/conformance/\w+\.py$")
    run(mypy, *flags, "--python-executable", libtorch.interpreter, *sources)


@pytest.mark.long
@pytest.mark.parametrize("half", [0, 1])
def test_tidy_generator(half):
    sources = written(r"^(generator|tests/(unit|benchmarks))/.*(?<!_windows)\.c$")
    tidy("-p", BUILD, *sources[half::2])


def test_tidy_what_is_only_for_windows():
    need("g++-mingw-w64-x86-64-posix", "clang-tidy")
    (library,) = Path("/usr/lib/gcc/x86_64-w64-mingw32").glob("*-posix/include/c++")
    flags = [
        "--checks=-performance-no-int-to-ptr",
        "--",
        "--target=x86_64-w64-windows-gnu",
    ]  # handles
    tidy(*written(r"_windows\.c$"), *flags, "-Igenerator")
    flags += ["-std=c++17", "-isystem", library, "-isystem", library / "x86_64-w64-mingw32"]
    flags += ["-Itargets/shim", "-Iout/c/include", "-DATB_BUILDING", *FRONT_FLAGS]
    tidy(*written(r"/windows/.*\.cpp$"), *flags)


def test_tidy_fuzzers():
    lua = run("pkg-config --variable=includedir lua5.4").strip() + "/lua5.4"
    flags = ["-isystem", lua, "-Igenerator", "-D_GNU_SOURCE", '-DSOURCE_ROOT=""']
    tidy(*written(r"^tests/fuzz/.*\.c$"), "--", *flags)


@pytest.mark.long
def test_tidy_c_programs(tmp_path):
    extensions = TESTS / "bindings/extension/myops.yaml", TESTS / "bindings/registered/linted.yaml"
    atenbind("generate --target c", *(f"--yaml={path}" for path in extensions), "-o", tmp_path)
    sources = written(r"^(targets/shim|tests/(targets/c|shipping|bindings))/.*\.c$")
    for source in sources:  # one at a time, since its analysis of va_list fails on a second
        tidy(source, "--", "-std=gnu11", "-I", tmp_path / "c/include", *FRONT_FLAGS)


@pytest.mark.long
@pytest.mark.parametrize("part", ["backend", "tests"])
def test_tidy_cpp(libtorch, tmp_path, part):
    install('apt_install "${SHIM_PACKAGES[@]}"')
    sources = [*backend_sources(BACKEND), *ROOT.glob("targets/common/*.cpp")]
    sources += written(r"^targets/shim/(bundle|system)/(?!windows/).*\.cpp$")
    if part == "tests":
        sources = written(r"^(targets/conformance|tests)/(?!shipping/windows/).*\.cpp$")
    flags = ["-std=c++20", "-I.", "-Itargets/shim", "-Iout/c/include", "-DUSE_C10D_GLOO"]
    stand_ins = BACKEND / "parts/dist/stand_ins"
    unit = as_one_unit(tmp_path / "unit.cpp", sources)
    tidy(unit, "--", *flags, "-I", stand_ins, *libtorch.includes)


def test_the_shims_layers_depend_one_way():
    def including(folder, pattern):
        files = files_in(BACKEND / folder)
        return {file for file in files if re.search(f'^#include ["<]({pattern})', read(file), re.M)}

    assert including("parts", r"(\.\./)+functions/")
    assert not including("memory", r"(\.\./)+(core|functions|parts)/")
    assert not including("core", r"(\.\./)+(functions|parts)/")
    assert not including("functions", r"(\.\./)+parts/")
    assert including(".", "torch/csrc/jit/|torch/script") <= set(files_in(BACKEND / "parts/models"))
    assert not including(".", r'.*\.cpp"')
    assert not including(".", r"sys/|(unistd|pthread|dlfcn|fcntl|windows)\.h")  # system/ has those
