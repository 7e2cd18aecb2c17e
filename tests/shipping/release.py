"""A maintainer's release of published.yaml: wheels, a runtime archive, and packages in local feeds."""

import platform
import re
import shutil
import sys
import zlib
from pathlib import Path

import pytest
from harness import libtorch as libtorches
from harness.commands import atenbind, attempt, install, run
from harness.files import made, read, write
from harness.package import LANGUAGES, toolchain_of
from harness.places import RUN, TESTS
from harness.workers import locked, shared

HERE, PUBLISH = TESTS / "shipping", RUN / "publish"
CONSUMERS = [language for language in LANGUAGES if language != "c"]
# Where the release's archives are served. Linux has all of 127/8 on loopback, so no other run has it.
ADDRESS = "127.{}.{}.1".format(*zlib.crc32(bytes(RUN)).to_bytes(4)[:2]), 18765
# Each release of torch, and the two packages of NVIDIA's that its CPU library needs. The rest of
# them are gigabytes, so they are left out, and the programs run with ATENBIND_CPU_ONLY.
OLD, NEW = "2.5.1", "2.14.1"
ARCHIVE, REQUIREMENT = f"atenbind-runtime-{NEW}-linux-x64.tar.gz", "example-shim==1.2.3.*"
NEEDS = {
    OLD: ["nvidia-cuda-runtime-cu12==12.4.127", "nvidia-cuda-cupti-cu12==12.4.127"],
    NEW: ["cuda-toolkit[cudart,cupti]==13.0.3"],
}


@shared
def shim_sources():
    """What a release starts from, before its archives have been made."""
    install('apt_install "${SHIM_PACKAGES[@]}" zip')
    config = read(HERE / "published.yaml").replace("ADDRESS", "{}:{}".format(*ADDRESS))
    atenbind(
        "generate --config",
        write(PUBLISH / "atenbind.yaml", config),
        "--target=c",
        "-o",
        PUBLISH / "first",
    )
    return PUBLISH / "first/c"


@shared
def runtime_archive():
    run(virtualenv(NEW) / "bin/atenbind-bundle", "--runtime", "dist", cwd=PUBLISH)
    return PUBLISH / "dist" / ARCHIVE


@shared
def packages():
    shim_sources()
    try:
        shutil.copy(f"{runtime_archive()}.sha256", PUBLISH / "runtime.sha256")
    except pytest.skip.Exception:  # the packages can still be built
        write(PUBLISH / "runtime.sha256", f"{'0' * 64}  {ARCHIVE}")
    atenbind("generate --config", PUBLISH / "atenbind.yaml")
    run("diff -r", shim_sources(), PUBLISH / "out/c")
    for name in ("README.md", "LICENSE"):
        assert len([*PUBLISH.glob(f"out/*/{name}")]) == 5
    return PUBLISH / "out"


@shared
def pythons_loss():
    return libtorches.bundled().python(HERE / "published_loss.py")


def portable(language):
    return toolchain_of(language)(packages() / language, PUBLISH / language)


@shared
def consumer(language):
    """It is built where no shim can be found."""
    program = made(PUBLISH / "programs") / language
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PKG_CONFIG_PATH", "")
        patch.setenv("PKG_CONFIG_LIBDIR", str(made(PUBLISH / "home")))
        portable(language).publish_and_consume(program)
    return program


def clean(program, cwd=None, status=0, **variables):
    usual = {"HOME": PUBLISH / "home", "PATH": "/usr/bin:/bin"}
    usual |= {"ATENBIND_CPU_ONLY": 1, "OMP_NUM_THREADS": 1}
    settings = (f"{name}={value}" for name, value in (usual | variables).items())
    return run("env -i", *settings, program, cwd=cwd, status=status)


def trains(release, program, **variables):
    assert clean(program, **variables) == f"libtorch {release}, loss {pythons_loss()}"


def refuses(pattern, program, **variables):
    """The programs give 3 after a Load error."""
    assert re.search(pattern, clean(program, status=3, **variables))


def site_of(virtualenv):
    return next(virtualenv.glob("lib/python3*/site-packages"))


def pip_builds(folder, verb, *options):
    setup = (f"-Csetup-args={each}" for each in [*libtorches.QUICK, "-Dwerror=true", *options])
    flags = ["--no-build-isolation", "--no-deps", "--no-cache-dir", *setup]
    with locked("shim"):
        run(folder / "bin/pip", *verb, *flags, shim_sources())


@shared
def virtualenv(release):
    """The older gets the shim from its source, and the newer from a wheel. Each is then moved."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("this installs PyPI's torch for Linux on x86-64")
    folder = PUBLISH / release
    run(Path(sys.executable), "-m", "venv", made(folder))
    pip = [folder / "bin/pip", "install", "-q", "--no-compile"]
    if attempt(*pip, "--retries=1", "--no-deps", f"torch=={release}").returncode:
        pytest.skip(f"PyPI gave no torch {release}")
    run(*pip, "--no-warn-conflicts", "meson-python", "ninja", *NEEDS[release])
    if release == OLD:
        pip_builds(folder, ["install"], *libtorches.without_parts(shim_sources()))
    else:
        pip_builds(folder, ["wheel", "-w", PUBLISH / "wheels"])
        wheels = ["--no-index", "--no-deps", "-f", PUBLISH / "wheels"]
        run(*pip, *wheels, REQUIREMENT, env={"PATH": "/nothing"})
    return folder.rename(PUBLISH / f"moved-{release}")


def twin_of_new(folder):
    """A virtualenv that a test may change. Its files are hard links."""
    run("cp -al", virtualenv(NEW), folder)
    return folder
