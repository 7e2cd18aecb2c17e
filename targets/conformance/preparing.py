"""Builds the kit's library and records PyTorch's samples, once for each libtorch."""

from __future__ import annotations

import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

KIT = Path(__file__).resolve().parent
TOOLS = {"meson": "meson", "ninja": "ninja-build", os.environ.get("CXX", "c++").split()[0]: "g++"}
FIND = """import importlib.util as u, sys
print(*(getattr(u.find_spec(name), "origin", "") for name in sys.argv[1:]), sep="\\n")"""


class CannotRun(Exception):
    """The kit lacks something, so it can say nothing of the binding."""


def origins(python: Path | str, packages: list[str]) -> list[str]:
    """The file of each package, or "" for one that is not installed."""
    done = subprocess.run([python, "-c", FIND, *packages], capture_output=True, text=True)
    return done.stdout.splitlines()


class Preparer:
    def __init__(self, atenbind: Path, libtorch: Path, folder: Path | None) -> None:
        self.atenbind, self.libtorch = atenbind, libtorch.resolve()
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        key = hashlib.sha256(bytes(self.libtorch)).hexdigest()[:8]
        usual = cache / f"atenbind/conformance-{key}"
        self.folder = (folder or usual).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.library = self.folder / "atenbind-library/libconformance.so"
        # libtorch's own list of its schemas, which the generator never reads.
        listing = (self.libtorch / "include/ATen/RegistrationDeclarations.h").read_text()
        found = re.findall(r'\{"schema": "aten::(.*)", "dispatch"', listing)
        self.schemas = sorted(re.sub(r"\\(.)", r"\1", schema) for schema in found)

    @functools.cached_property
    def python(self) -> Path | None:
        """That of a conda prefix, or of the virtualenv that holds this torch folder."""
        places = ["bin/python", "../../../../bin/python", "../../../Scripts/python.exe"]
        for python in [*(self.libtorch / place for place in places), Path(sys.executable)]:
            found = origins(python, ["torch"]) if python.exists() else []
            if any(self.libtorch in Path(file).resolve().parents for file in found if file):
                return python
        return None

    def why_not(self, packages: list[str]) -> str | None:
        """What to install before a part can run that needs these packages besides torch."""
        if not self.python:
            return f"no Python has the torch of {self.libtorch}"
        found = origins(self.python, packages) if packages else []
        missing = [name for name, file in zip(packages, found) if not file]
        return f"first run {self.python} -m pip install {' '.join(missing)}" if missing else None

    def run_python(self, module: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        command: list[str | Path] = [str(self.python), "-m", module, *words]
        paths = os.pathsep.join(filter(None, [str(KIT), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": paths, "ATB_IR": str(self.folder / "ir.json")}
        return subprocess.run(command, env=environment, capture_output=True, errors="replace")

    def unless_done(self, step: Callable[[], None], files: list[Path]) -> None:
        """Runs the step, unless it has succeeded with this libtorch and these files."""
        parts = [bytes(self.libtorch), str(self.schemas).encode()]
        parts += map(Path.read_bytes, sorted(files))
        wanted = hashlib.sha256(b"".join(parts)).hexdigest()
        stamp = self.folder / f"{step.__name__}.done"
        if not stamp.exists() or stamp.read_text() != wanted:
            stamp.unlink(missing_ok=True)
            step()
            stamp.write_text(wanted)

    def build_library(self) -> None:
        def build() -> None:
            if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
                raise CannotRun(f"the kit needs what Debian calls: {' '.join(missing)}")
            print(f"Building the library that judges, in {self.folder}", file=sys.stderr)
            folder, project = self.library.parent, self.folder / "atenbind-project"
            for each in (folder, project):
                shutil.rmtree(each, ignore_errors=True)
            # Meson cannot reach above a project, so the shim's search for a libtorch is copied in.
            shutil.copytree(KIT / "library", project)
            shutil.copytree(KIT.parent / "shim/libtorch", project / "libtorch")
            setup = ["setup", str(folder), str(project), f"-Dlibtorch={self.libtorch}"]
            for words in (setup, ["compile", "-C", str(folder)]):
                done = subprocess.run(["meson", *words], capture_output=True, errors="replace")
                if done.returncode:
                    raise CannotRun(f"the library did not build:\n{done.stdout}{done.stderr}")
            (self.folder / "operators.txt").write_text("\n".join([*self.schemas, ""]))

        self.unless_done(build, [*KIT.glob("library/*"), *KIT.parent.glob("shim/libtorch/*")])
        staged = self.folder / f"ir.{os.getpid()}"  # several runs may share the folder
        staged.write_bytes(subprocess.check_output([self.atenbind, "ir", "--no-config"]))
        staged.replace(self.folder / "ir.json")

    def record_samples(self) -> None:
        def record() -> None:
            print(f"Recording PyTorch's samples with {self.python}", file=sys.stderr)
            files = (self.folder / name for name in ("operators.txt", "recording.bin", "unrun.txt"))
            if (done := self.run_python("samples.record", *files)).returncode:
                advice = "PyTorch's samples could not be recorded; --no-samples goes on without"
                raise CannotRun(f"{advice}:\n{done.stderr}")

        self.unless_done(record, [KIT / "encoding.py", *KIT.glob("samples/*.*")])
