"""Where things are, and how a test runs and installs programs."""

import atexit
import contextlib
import fcntl
import functools
import os
import pickle
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests"
BUILD, CACHE = Path(os.environ["ATENBIND_BUILD"]), Path(os.environ["ATENBIND_CACHE"])
ATENBIND = BUILD / "atenbind"
WORK = BUILD / "test"  # what is built here lasts from run to run
SO = "dylib" if sys.platform == "darwin" else "so"
STRICT = ["-Wall", "-Wextra", "-Werror"]

# A folder that lasts for one run, outside the checkout. The workers inherit it.
if "ATB_RUN" not in os.environ:
    os.environ["ATB_RUN"] = os.path.realpath(tempfile.mkdtemp(prefix="atenbind-tests-"))
    atexit.register(shutil.rmtree, os.environ["ATB_RUN"])
RUN = Path(os.environ["ATB_RUN"])

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="this uses what only Linux has")


def attempt(*words, env=None, input="", merged=False, **options):
    """Runs a program, whatever comes of it. `env` changes variables, and None removes one."""
    changed = os.environ | (env or {})
    return subprocess.run(
        [str(word) for word in words],
        env={name: str(value) for name, value in changed.items() if value is not None},
        input=input,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merged else subprocess.PIPE,
        errors="replace",
        **{"timeout": 3000} | options,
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
    return run(ATENBIND, *words, **options)


def show_notes(output):
    """Puts the lines that start with `# ` into the report."""
    for line in re.findall("^# (.*)", output, re.M):
        print(line)


def install(function, *words):
    run("bash", "-c", f'source "$0" && {function} "$@"', ROOT / "scripts/lib/common.sh", *words)


def apt_install(*packages):
    install("apt_install", *packages)


def conda_install(name, *specs):
    install("conda_install", name, *specs)
    return CACHE / name


def put_on_path(*folders):
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def version(text):
    return tuple(map(int, re.search(r"\d+(\.\d+)*", text)[0].split(".")))


def made(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder)


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return made(folder)


def read(path):
    return Path(path).read_text()


def write(path, *lines):
    made(Path(path).parent)
    Path(path).write_text("".join(f"{line}\n" for line in lines))
    return Path(path)


def append(path, line):
    Path(path).write_text(f"{read(path)}{line}\n")


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, read(path), flags=re.M)
    assert count, f"{path} has no {pattern}"
    Path(path).write_text(text)


def copy(source, destination):
    return Path(shutil.copytree(source, destination, dirs_exist_ok=True))


def copy_data(destination):
    """A copy of the generator's data, which ATENBIND_DATA can name."""
    for name in ("libtorch-decls", "targets", "templates"):
        copy(ROOT / name, Path(destination, name))
    return Path(destination).resolve()


def files_in(*paths):
    found = (file for path in map(Path, paths) for file in [path, *path.rglob("*")])
    return sorted(file for file in found if file.is_file())


def text_in(*paths):
    return "".join(file.read_text(errors="replace") for file in files_in(*paths))


def is_fresh(file, *inputs):
    """Whether the file is newer than all that is in those files and folders."""
    made_at = file.stat().st_mtime if file.exists() else 0
    return all(each.stat().st_mtime < made_at for each in files_in(*inputs))


def commit(message, **options):
    run("git", "add", "-A", cwd=options.get("cwd"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return run("git", *author, "commit", "-q", "-m", message, merged=True, **options)


def doc_blocks(page, heading, language):
    """The fenced blocks of that language, in one section of a page."""
    section = read(ROOT / page).split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)
    assert blocks, f"{page} has no {language} under '{heading}'"
    return "".join(blocks)


@contextlib.contextmanager
def locked(name):
    with open(RUN / f"{name}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def shared(step):
    """Like a fixture for the session, but shared by the workers: the first to need it runs it.

    The others wait for its result, and fail or are skipped as it was.
    """

    @functools.wraps(step)
    def get(*arguments):
        __tracebackhide__ = True
        name = re.sub(r"[^\w.]+", "-", " ".join([step.__qualname__, *map(str, arguments)]))
        with locked(name):
            if not (RUN / name).exists():
                ending = pytest.fail, f"the shared step {name} has failed in another test"
                try:
                    ending = None, step(*arguments)
                except pytest.skip.Exception as reason:
                    ending = pytest.skip, str(reason)
                finally:
                    (RUN / name).write_bytes(pickle.dumps(ending))
            end, value = pickle.loads((RUN / name).read_bytes())
        return end(value) if end else value

    return get
