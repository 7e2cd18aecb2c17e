"""Getting a libtorch, and building against it."""

import json
import os
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from .commands import STRICT, atenbind, attempt, conda_install, install, run, show_notes, version
from .files import copy, emptied, is_fresh, made, read, write
from .places import ATENBIND, CACHE, ROOT, SO, TESTS, WORK
from .workers import locked, shared

RELEASE = "2.14.1"
SNAPSHOT = ROOT / "libtorch-decls" / RELEASE / "snapshot.txt"
PACKAGES = ["safetensors", "pyyaml", "hypothesis", "pytest"]
# For a shim whose speed does not matter. As one unit, it reads libtorch's headers once.
QUICK = ["-Doptimization=0", "-Dunity=on", "-Dunity_size=1000"]


@dataclass(frozen=True)
class Libtorch:
    name: str
    folder: Path
    interpreter: Path | None = None
    strict: bool = True  # whether a compiler's warning fails a build

    def __str__(self):
        return self.name

    @property
    def work(self):
        return made(WORK / self.name)

    @property
    def werror(self):
        return f"-Dwerror={str(self.strict).lower()}"

    @property
    def includes(self):
        folders = ("include", "include/torch/csrc/api/include")
        return [word for folder in folders for word in ("-isystem", self.folder / folder)]

    @property
    def yaml(self):
        pattern = "lib/python3*/site-packages/torchgen/packaged/ATen/native/native_functions.yaml"
        return next(self.interpreter.parents[1].glob(pattern))

    @property
    def own_cpp_library(self):
        """A sanitizer must see libstdc++ at start-up to follow exceptions, and it must be this."""
        lib = self.folder / "lib"
        flags = ["-Wl,--no-as-needed", lib / "libstdc++.so.6", f"-Wl,-rpath,{lib}"]
        return [*flags, "-Wl,--allow-shlib-undefined"] if flags[1].exists() else []

    def python(self, *words, **options):
        __tracebackhide__ = True
        output = run(self.interpreter, *words, **options)
        show_notes(output)
        return output

    def pytest(self, file, **options):
        """Runs a file of tests inside this PyTorch."""
        settings = ["-c", TESTS / "shim/pytest.ini", "--rootdir", file.parent]
        print(self.python("-m", "pytest", *settings, file, **options).splitlines()[-1])

    def schemas(self):
        """libtorch's own list of them, which the generator never reads."""
        listing = read(self.folder / "include/ATen/RegistrationDeclarations.h")
        found = re.findall(r'\{"schema": "aten::(.*)", "dispatch"', listing)
        return sorted(re.sub(r"\\(.)", r"\1", schema) for schema in found)

    @shared
    def imported(self):
        """A folder with its snapshot, whose schemas print back as libtorch lists them."""
        folder = emptied(self.work / "decls")
        atenbind("import --libtorch", self.folder, "-o", folder)
        printed = re.findall("^operator (.*)", read(folder / "snapshot.txt"), re.M)
        assert sorted(printed) == self.schemas()
        return folder

    def install_shim(self, source, prefix, *options):
        install('apt_install "${SHIM_PACKAGES[@]}"')
        with locked("shim"):  # one build keeps every core busy, and several exhaust the memory
            run("sh", source / "install.sh", self.folder, prefix, self.werror, *options)
        return prefix

    def install_small_shim(self, source, prefix, *parts):
        return self.install_shim(source, prefix, *QUICK, *without_parts(source, *parts))

    @shared
    def build_shim(self):
        return self.install_shim(ROOT / "out/c", self.work / "shim")

    def use_shim(self, given=None):
        """ATB_SHIM may name the prefix of a shim that is built already."""
        given = given or os.environ.get("ATB_SHIM")
        prefix = use(ROOT / given if given else self.build_shim())
        paths = f"{TESTS / 'shim'}:{ROOT / 'targets/conformance'}"
        os.environ.update(ATB_SHIM=str(prefix), ATB_IR=str(ir_file()), PYTHONPATH=paths)
        return prefix

    @shared
    def build_native(self, name):
        """A part of the tests' own C++. Meson cannot reach above a project, so it is copied."""
        folder = self.work / "native"
        with locked("native"):
            if not self.has_made(folder):
                emptied(folder)
            project = copy(TESTS / "harness/native", self.work / "native-project")
            copy(ROOT / "targets/shim/libtorch", project / "libtorch")
            if not self.has_made(folder):
                options = [f"-Dlibtorch={self.folder}", f"-Dtests={TESTS}", self.werror]
                run("meson setup", folder, project, *options)
                write(folder / "made-with", self.folder)
            run("ninja -C", folder, name)
        return folder / name

    def has_made(self, folder, *inputs):
        stamp = folder / "made-with"
        return stamp.exists() and is_fresh(stamp, *inputs) and read(stamp) == f"{self.folder}\n"

    @shared
    def recorded(self, script):
        """The folder in which a script of tests/ has written what this PyTorch gives."""
        script = TESTS / script
        folder = self.work / script.parent.name
        if not self.has_made(folder, script.parent):
            cache = {"TORCHINDUCTOR_CACHE_DIR": self.work / "inductor"}
            self.python(script, emptied(folder), cwd=folder, env=cache)
            write(folder / "made-with", self.folder)
        return folder

    @shared
    def write_fixtures(self):
        folder = self.recorded("harness/reference/make_fixtures.py")
        (folder / "libmyops.so").write_bytes(self.build_native(f"libmyops.{SO}").read_bytes())
        return folder

    def use_fixtures(self):
        os.environ["FIXTURES"] = str(self.write_fixtures())
        return self.write_fixtures()

    def conform(self, *words, **options):
        command = [ATENBIND, "conform", "--libtorch", self.folder, "-o", self.work / "kit"]
        return run(*command, *words, merged=True, **options)

    @shared
    def kit(self):
        """The conformance kit's folder, with its library."""
        self.conform("--no-samples", env={"CXXFLAGS": "-Werror" * self.strict})
        return self.work / "kit"

    @shared
    def kit_with_samples(self):
        folder = self.kit()
        self.conform()
        return folder

    def run_checks(self, module, driver):
        """Runs one module of checks in the kit's manner, and returns how many it had."""
        library = self.kit() / "atenbind-library/libconformance.so"
        paths = f"{ROOT}/targets/conformance:{TESTS}/bindings:{TESTS}/shipping"
        settings = {"PYTHONPATH": paths, "ATB_IR": ir_file()}
        output = self.python("-m", "run_checks", module, driver, library, env=settings)
        row = json.loads(output.splitlines()[-1])
        assert row["checks"] and not row["missing"] + row["problems"], "\n".join(row["problems"])
        return row["checks"]

    def check_whole(self, table, *not_offered):
        """Every other part must pass, on every operator."""
        rows = re.findall(r"^(\w+)  +(passed|skipped|\w+ offered)", table, re.M)
        others = tuple(part for part, result in rows if result != "passed")
        assert len(rows) > 15 and others == not_offered, table
        assert f" {len(self.schemas())} of {len(self.schemas())} operators" in table
        # 1,677 are replayed on x86-64, two of them only where PyTorch picks oneDNN.
        assert int(re.search(r"(\d+) overloads replayed bit for bit", table)[1]) >= 1675

    def replay(self, driver, session, **options):
        """Runs one of the library's sessions that `atenbind conform` does not offer."""
        library = self.kit() / "atenbind-library/libconformance.so"
        return run("env", f"ATB_CONFORMANCE={session}", driver, library, **options)


def use(prefix):
    """Has pkg-config find the shim in that prefix."""
    os.environ["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")
    return prefix


def without_parts(source, *kept):
    parts = re.findall(r"option\('(\w+)', type: 'feature'", read(source / "meson_options.txt"))
    return [f"-D{part}=disabled" for part in parts if part not in kept]


def build_front(source, backend, folder):
    """Only the front of a generated shim, beside a backend that is built already."""
    (made(folder) / backend.name).unlink(missing_ok=True)
    (folder / backend.name).symlink_to(backend)
    sources = [*source.glob("front/*.c"), *source.glob("generated/*.c")]
    flags = ["-shared", "-fPIC", *FRONT_FLAGS, *STRICT, "-I", source / "include"]
    run("cc", *flags, *sources, "-o", folder / f"libatenbind.{SO}", "-ldl", "-pthread")
    return folder / f"libatenbind.{SO}"


FRONT_FLAGS = ["-D_GNU_SOURCE", f'-DATB_BUILT_FOR="{RELEASE}"', '-DATB_LIBTORCH_ROOT=""']


def backend_sources(backend):
    """Those of a backend that has every part, without the module for NCCL."""
    return sorted(f for f in backend.rglob("*.cpp") if f.stem not in ("no_c10d", "module"))


def as_one_unit(path, sources):
    """Parsing libtorch's headers takes most of the time. Each `main` gets a name of its own."""
    entry = '#undef main\n#define main main{}\n#include "{}" // NOLINT'
    return write(path, *(entry.format(*each) for each in enumerate(sources)))


@shared
def ir_file():
    return write(WORK / "ir.json", atenbind("ir --config", ROOT / "atenbind.yaml"))


def of_interpreter(name, interpreter, *others):
    """In a conda prefix the headers are beside Python, and in a virtualenv inside the package."""
    prefix = interpreter.parents[1]
    folders = [*others, prefix, *prefix.glob("lib/python3*/site-packages/torch")]
    folder = next(folder for folder in folders if (folder / "include/ATen").is_dir())
    return Libtorch(name, folder, interpreter)


@shared
def find_torchvision():
    """conda-forge builds torchvision for an earlier PyTorch, so it has a libtorch of its own."""
    prefix = conda_install("torchvision", "torchvision=0.28.0=cpu*")
    return of_interpreter("torchvision", prefix / "bin/python")


@shared
def find_bundled():
    """The user's, if it fits. With ONLY_LIBTORCH set, no other may stand in for LIBTORCH."""
    versions = f"import importlib.metadata as m; print(*map(m.version, {['torch', *PACKAGES]}))"
    for variable in ("LIBTORCH", "CONDA_PREFIX", "VIRTUAL_ENV"):
        if prefix := os.environ.get(variable):
            python = ROOT / prefix.partition("/lib/python3")[0] / "bin/python"
            if python.exists() and re.match(
                f"{RELEASE}[+ ]", attempt(python, "-c", versions).stdout
            ):
                return of_interpreter("bundled", python)
            need = f"the tests need a Python with PyTorch {RELEASE}, {', '.join(PACKAGES)}"
            if os.environ.get("ONLY_LIBTORCH"):
                pytest.skip(f"nothing was tested against {prefix}: {need}")
            print(f"not using {prefix}: {need}")
    variant = "cpu_mkl" if platform.machine() == "x86_64" else "cpu_generic"
    prefix = conda_install(f"libtorch-{RELEASE}", f"pytorch={RELEASE}={variant}*", *PACKAGES)
    return of_interpreter("bundled", prefix / "bin/python")


def bundled():
    libtorch = find_bundled()
    os.environ.update(LIBTORCH=str(libtorch.folder), OMP_NUM_THREADS="1")  # tests run side by side
    for variable in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"):
        os.environ.pop(variable, None)
    return libtorch


def compile_imports(python, modules, **variables):
    """The tests write no bytecode, and pip would compile thousands of files that they never use."""
    run(python, "-c", f"import {modules}", env={"PYTHONDONTWRITEBYTECODE": None, **variables})


@shared
def from_pypi(number):
    """Its Python needs all of CUDA's libraries, even on a machine with no GPU."""
    folder, wanted = (
        CACHE / f"pypi-{number}",
        [f"torch=={number}", "numpy", "pytest", "safetensors"],
    )
    stamp = folder / ".atenbind-specs"
    if not stamp.exists() or read(stamp).split() != wanted:
        run(Path(sys.executable), "-m", "venv", emptied(folder))
        if attempt(
            folder / "bin/pip", "install", "--retries=1", "--no-compile", *wanted
        ).returncode:
            pytest.skip(f"PyPI gave no torch {number}")
        modules = "pytest, numpy, torch._inductor.compile_fx, torch._export.serde.serialize"
        compile_imports(folder / "bin/python", modules)
        write(stamp, *wanted)
    return of_interpreter(number, folder / "bin/python")


def release(number):
    """conda-forge has none that is newer than the bundled one."""
    if version(number) > version(RELEASE):
        return from_pypi(number)
    prefix = conda_install(f"libtorch-{number}", f"pytorch={number}=cpu_generic*")
    return Libtorch(number, prefix, prefix / "bin/python")
