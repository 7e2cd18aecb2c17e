"""Building with mingw-w64, and running under wine."""

import atexit
import os
import shutil
import subprocess

from .commands import STRICT, run
from .cross import need
from .files import made, write
from .places import CACHE, RUN, WORK
from .workers import shared

GCC, GXX = (f"x86_64-w64-mingw32-{name}-posix" for name in ("gcc", "g++"))
WINE = {"WINEPREFIX": CACHE / "wine", "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
WINE["WINEDLLOVERRIDES"] = "winemenubuilder.exe,winedbg.exe="

# Go asks this library for random bytes, and wine 8 lacks it.
RANDOM = """#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }"""


def mingw(compiler, output, *words):
    need("g++-mingw-w64-x86-64-posix")
    made(output.parent)
    shared_library = ["-shared"] * (output.suffix == ".dll")
    run(compiler, *STRICT, *shared_library, "-static", *words, "-o", output)
    return output


@shared
def start_wine():
    """Wine's own services would hold a test's pipes open, so they are started apart from any."""
    need("wine", "wine64")
    settings = {name: str(value) for name, value in (os.environ | WINE).items()} | {
        "TMPDIR": "/tmp"
    }
    settings["WINEDLLOVERRIDES"] += ";mscoree,mshtml="  # or it would offer to download them
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    made(WINE["WINEPREFIX"])
    subprocess.run(["wineserver", "--persistent=300"], env=settings, cwd="/", **quiet)
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=settings, cwd="/", check=True, **quiet)
    atexit.register(subprocess.run, ["wineserver", "--kill"], env=settings)
    library = WINE["WINEPREFIX"] / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        shutil.copy(
            mingw(GCC, WORK / "windows" / library.name, write(RUN / "random.c", RANDOM)), library
        )


def windows_path(path):
    return "Z:" + str(os.path.abspath(path)).replace("/", "\\")


def wine(*words, env=None, **options):
    """What the program prints, with Unix's line ends."""
    __tracebackhide__ = True
    start_wine()
    unset = dict.fromkeys(["VIRTUAL_ENV", "CONDA_PREFIX", "LIBTORCH", "DOTNET_ROOT"])
    return run(
        "wine",
        *words,
        env=WINE | unset | {"TMPDIR": "/tmp"} | (env or {}),
        **{"timeout": 300} | options,
    )
