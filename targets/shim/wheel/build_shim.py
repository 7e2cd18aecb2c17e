"""Builds the shim's wheel with meson-python, for the torch of the Python that runs this.

meson-python takes a wheel's requirements only from the text of pyproject.toml, so it is given a
copy of the sources in which that text names the release of torch.
"""

from __future__ import annotations

import base64
import hashlib
import importlib.metadata
import importlib.util
import os
import re
import shutil
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Any

Settings = dict[str, Any]
SOURCES = Path(__file__).resolve().parent.parent


class UnsupportedOperation(Exception):
    """Tells a build frontend that there is no source distribution."""


def find_torch() -> str:
    # Importing it would take seconds, and could need a GPU's libraries.
    spec = importlib.util.find_spec("torch")
    if not spec or not spec.origin:
        raise SystemExit(
            "error: the shim is built for the torch that is installed, and there is none here.\n"
            "Run `pip install torch meson-python ninja`, and give pip --no-build-isolation."
        )
    return os.path.dirname(spec.origin)


def for_release(project: str, release: str) -> str:
    """For torch 2.10.0, version 1.2.3 becomes 1.2.3.2.10.0, and 1.2.3b1 becomes 1.2.3b1.post21000.

    Every index accepts both, and no numbers may follow a prerelease's but those of a post-release.
    """
    major, minor, patch = map(int, re.findall(r"\d+", release)[:3])
    is_final = re.search(r'(?m)^version = "[\d.]*"$', project)
    suffix = f"{major}.{minor}.{patch}" if is_final else f"post{major}{minor:02}{patch:02}"
    project = re.sub(r'(?m)^(version = ".*)"$', rf'\1.{suffix}"', project, count=1)
    return re.sub(r'(?m)^(dependencies = \["torch)"', rf'\1=={release}"', project, count=1)


def for_any_python(built: Path, folder: str) -> str:
    """meson-python takes a library for an extension module, but the shim uses no Python."""
    name, version, python, abi, platform = built.name.split("-")
    renamed = f"{name}-{version}-py3-none-{platform}"
    with zipfile.ZipFile(built) as old, zipfile.ZipFile(Path(folder, renamed), "w") as new:
        tags_file = f"{name}-{version}.dist-info/WHEEL"
        tags = old.read(tags_file).replace(f"Tag: {python}-{abi}-".encode(), b"Tag: py3-none-")
        digest = base64.urlsafe_b64encode(hashlib.sha256(tags).digest()).rstrip(b"=").decode()
        record = f"{tags_file},sha256={digest},{len(tags)}".encode()
        for entry in old.infolist():
            data = tags if entry.filename == tags_file else old.read(entry)
            if entry.filename.endswith(".dist-info/RECORD"):
                data = re.sub(re.escape(tags_file.encode()) + rb",[^\r\n]*", record, data)
            new.writestr(entry, data)
    return renamed


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    torch = find_torch()
    try:
        import mesonpy
    except ImportError:
        raise SystemExit(
            "error: to build the shim, run `pip install meson-python ninja`."
        ) from None
    # The part after a + names the accelerator, and one shim serves them all.
    release = importlib.metadata.version("torch").split("+")[0]
    settings = dict(config_settings or {})
    given = settings.get("setup-args", [])
    given = [given] if isinstance(given, str) else given
    settings["setup-args"] = [f"-Dlibtorch={torch}", *given]
    if os.name == "nt":  # or meson would take any MinGW that is on PATH
        settings["setup-args"].append("--vsenv")
    # The virtualenv has meson and ninja, and need not be active.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    start = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(SOURCES, Path(folder, "shim"), copy_function=shutil.copyfile))
        project = copy / "pyproject.toml"
        project.write_text(for_release(project.read_text("utf-8"), release), "utf-8")
        settings.setdefault("build-dir", os.path.join(folder, "build"))
        os.chdir(copy)
        try:
            built = mesonpy.build_wheel(folder, settings)
        finally:
            os.chdir(start)
        return for_any_python(Path(folder, built), wheel_directory)


def build_sdist(sdist_directory: str, config_settings: Settings | None = None) -> str:
    raise UnsupportedOperation("the shim's version depends on torch's, so build a wheel")
