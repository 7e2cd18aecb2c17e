"""How a test runs and installs programs."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from .places import ATENBIND, BUILD, CACHE, ROOT

STRICT = ["-Wall", "-Wextra", "-Werror"]
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="this uses what only Linux has")


def words_of(first, *rest):
    """A command's first part may be a string of several words. The others are one word each."""
    return [*shlex.split(first), *rest] if isinstance(first, str) else [first, *rest]


def attempt(*words, env=None, input="", merged=False, **options):
    """Runs a program, whatever comes of it. `env` changes variables, and None removes one."""
    changed = os.environ | (env or {})
    if "OFFLINE_TOOLS" in changed:  # its packages stay within reach, whatever path a test sets
        changed["PYTHONPATH"] = f"{changed['PYTHONPATH']}:{BUILD / 'offline-packages'}"
    return subprocess.run(
        [str(word) for word in words_of(*words)],
        env={name: str(value) for name, value in changed.items() if value is not None},
        input=input,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merged else subprocess.PIPE,
        **{"timeout": 3000, "errors": "replace"} | options,
    )


def run(*words, status=0, **options):
    """What a program prints, with its errors if `merged`. `status=...` stands for any failure."""
    __tracebackhide__ = True
    done = attempt(*words, **options)
    if done.returncode == 0 if status is ... else done.returncode != status:
        said = f"{done.stdout[-20000:]}{(done.stderr or '')[-20000:]}"
        pytest.fail(f"status {done.returncode} from {shlex.join(done.args)[:600]}\n{said}")
    return done.stdout


def atenbind(*words, **options):
    return run(ATENBIND, *words and words_of(*words), **options)


def show_notes(output):
    """Puts the lines that start with `# ` into the report."""
    for line in re.findall("^# (.*)", output, re.M):
        print(line)


def install(function, *words):
    run("bash -c", f'source "$0" && {function} "$@"', ROOT / "scripts/lib/common.sh", *words)


def apt_install(*packages):
    install("apt_install", *packages)


def conda_install(name, *specs):
    install("conda_install", name, *specs)
    return CACHE / name


def put_on_path(*folders):
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def version(text):
    return tuple(map(int, re.search(r"\d+(\.\d+)*", text)[0].split(".")))


def commit(message, **options):
    run("git add -A", cwd=options.get("cwd"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return run("git", *author, "commit", "-q", "-m", message, merged=True, **options)
