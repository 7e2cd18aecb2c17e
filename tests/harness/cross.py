"""Building for another system: its packages, its libtorch, and meson's description of it."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from .commands import apt_install, attempt, install, run
from .files import copy, emptied, made, read, write
from .libtorch import QUICK, RELEASE, Libtorch
from .places import CACHE, ROOT, WORK
from .workers import locked


def cached(name, contents, fill):
    """A folder of the cache, which `fill` is given unless it has those contents already."""
    folder = CACHE / name
    stamp = folder / ".atenbind-specs"
    with locked(name):
        if not stamp.exists() or read(stamp).split() != contents:
            fill(emptied(folder))
            write(stamp, *contents)
    return folder


def need(*packages):
    """Installs Debian's packages, or skips the test."""
    if not shutil.which("apt-get"):
        pytest.skip(f"this needs Debian's {' '.join(packages)}")
    apt_install(*packages)


def apt_apart(folder, *options):
    """apt-get with lists of its own, so that the machine's stay as they are."""
    need("ca-certificates")
    lists = made(folder / "lists/partial").parent
    command = ["apt-get", "-qq", f"-oDir::State::Lists={lists}", "-oDir::Cache=", *options]
    run(*command, "-oAPT::Sandbox::User=root", "update")
    return command


def debian_files(architecture, *packages):
    """Unpacks packages, for any processor, and does not install them."""

    def fill(folder):
        options = [f"-oAPT::{key}={architecture}" for key in ("Architecture", "Architectures")]
        run(*apt_apart(folder, *options), "download", *packages, cwd=folder)
        for package in folder.glob("*.deb"):
            run("dpkg -x", package, folder)

    return cached(f"debian-{architecture}-{packages[0]}", [*packages], fill)


def debian_source(package):
    """The folder of a package's upstream sources."""

    def fill(folder):
        need("ca-certificates")
        listing = ["--format", "$(REPO_URI) $(RELEASE) main", "Origin: Debian", "Label: Debian"]
        run("apt-get -qq update")
        sources = write(
            folder / "sources.list",
            "deb-src " + min(run("apt-get indextargets", *listing).splitlines()),
        )
        apt = apt_apart(folder, f"-oDir::Etc::SourceList={sources}", "-oDir::Etc::SourceParts=-")
        run(*apt, "source", "--download-only", package, cwd=folder)
        run("tar --strip-components=1 -xf", *folder.glob("*.orig.tar.?z"), cwd=folder)

    return cached(f"source-{package}", [package], fill)


def conda_files(platform, *specs):
    install("conda_install", f"conda-{platform}", "--platform", platform, "--no-deps", *specs)
    return CACHE / f"conda-{platform}"


def official_libtorch(name, platforms, *others):
    """PyPI's wheel, as it lies in a virtualenv, without its Python and its kernels for CUDA."""

    def fill(folder):
        flags = ["--no-deps", "--only-binary=:all:", "--python-version=3.12", "--retries=1"]
        flags += [f"--platform={platform}" for platform in platforms]
        if attempt(
            Path(sys.executable), "-m", "pip", "download", *flags, *wanted, cwd=folder
        ).returncode:
            pytest.skip(f"PyPI gave no torch {RELEASE} for {platforms[0]}")
        for wheel in folder.glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                names = [
                    n for n in archive.namelist() if {"lib", "include", "share"} & {*n.split("/")}
                ]
                archive.extractall(
                    folder, [n for n in names if not re.search(r"/libtorch(_cuda.*)?\.so", n)]
                )
            wheel.unlink()

    wanted = [f"torch=={RELEASE}", *others]
    return Libtorch(name, cached(f"wheel-{name}", wanted, fill) / "torch")


def cross_file(name, system, processor, binaries, packages):
    """`packages` maps pkg-config's names to their flags."""
    folder = made(WORK / name / "pkgconfig")
    for package, (compiling, linking) in packages.items():
        head = [f"Name: {package}", "Description:", "Version: 5.4"]
        write(folder / f"{package}.pc", *head, f"Cflags: {compiling}", f"Libs: {linking}")

    def section(title, values):
        return [f"[{title}]", *(f"{key} = {[*map(str, each)]}" for key, each in values.items())]

    machine = {"system": system, "cpu_family": processor, "cpu": processor, "endian": "little"}
    return write(
        folder.parent / "cross.ini",
        *section("binaries", {"pkgconfig": ["pkg-config"], **binaries}),
        *section("properties", {"pkg_config_libdir": [folder]}),
        "[host_machine]",
        *(f"{key} = '{value}'" for key, value in machine.items()),
    )


def header_folder(*paths):
    """A folder with only these of the machine's headers, which are the same on any system."""
    install('apt_install "${SHIM_PACKAGES[@]}"')
    folder = made(WORK / "portable-headers")
    with locked("portable-headers"):
        for path in map(Path, paths):
            if not (folder / path.name).exists():
                (folder / path.name).symlink_to(path)
    return folder


def cross_shim(libtorch, machine):
    """The whole shim, from out/c."""
    options = [f"--cross-file={machine}", *QUICK]
    return libtorch.install_shim(ROOT / "out/c", libtorch.work / "shim", *options)


def cross_library(libtorch, machine, project, name, *options):
    """One of the tests' libraries. Meson cannot reach above a project, so that is copied."""
    source = copy(project, libtorch.work / f"{project.name}-project")
    copy(ROOT / "targets/shim/libtorch", source / "libtorch")
    build = emptied(libtorch.work / project.name)
    run(
        "meson setup",
        build,
        source,
        f"--cross-file={machine}",
        f"-Dlibtorch={libtorch.folder}",
        *options,
    )
    run("ninja -C", build, name)
    return build / name
