"""Windows: what needs no libtorch is built with mingw-w64 and run under wine. The real backend needs
Microsoft's C++ headers to be linked, so it is only compiled."""

import filecmp
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from harness.commands import STRICT, atenbind, needs_linux, run
from harness.cross import (
    conda_files,
    cross_file,
    debian_source,
    header_folder,
    need,
    official_libtorch,
)
from harness.files import copy, emptied, files_in, made, read, write
from harness.libtorch import FRONT_FLAGS, RELEASE, SNAPSHOT, as_one_unit, backend_sources
from harness.package import small_package, toolchain_of
from harness.places import ATENBIND, ROOT, TESTS, WORK
from harness.wine import GCC, GXX, mingw, windows_path, wine
from harness.workers import shared
from targets.fsharp.toolchain import SDK

pytestmark = [pytest.mark.windows, pytest.mark.long, needs_linux]
HERE, BUILT = TESTS / "shipping/windows", WORK / "windows"
LONG = "/".join(["é 模型 " * 12 + "x"] * 4)
WORKS = f"{RELEASE}\n64 tasks agree on 3\nthe block ran\ncaught: no such operator here\n"
LIBRARIES = ["-ladvapi32", "-lshell32", "-lws2_32"]


def its_packages():
    return conda_files("win-64", "yaml", "dotnet-runtime=10", "vc14_runtime")


@shared
def its_generator():
    """No libclang for Windows is packaged, so this one reads no headers."""
    lua, yaml = debian_source("lua5.4") / "src", its_packages() / "Library"
    sources = [file for file in lua.glob("*.c") if file.stem not in ("lua", "luac")]
    library = mingw(GCC, emptied(BUILT / "generator-lua") / "lua54.dll", "-O1", *sources)
    packages = {
        "lua5.4": (f"-I{lua}", library),
        "yaml-0.1": (f"-I{yaml}/include", yaml / "bin/yaml.dll"),
    }
    binaries = {name: [f"x86_64-w64-mingw32-{name}"] for name in ("ar", "strip", "windres")}
    machine = cross_file("windows", "windows", "x86_64", {"c": [GCC], **binaries}, packages)
    build = emptied(BUILT / "generator")
    options = ["-Dlibclang=false", "-Dtests=disabled", "-Doptimization=0", "-Ddebug=false"]
    run(
        "meson setup",
        build,
        ROOT,
        f"--cross-file={machine}",
        *options,
        "-Dc_link_args=-static-libgcc",
    )
    run("ninja -C", build)
    for needed in (library, yaml / "bin/yaml.dll"):
        shutil.copy(needed, build)
    return build / "atenbind.exe"


def generator(*words, **options):
    return wine(its_generator(), *words, env={"ATENBIND_DATA": windows_path(ROOT)}, **options)


def test_the_generator_writes_the_same_bytes():
    project = made("é 模型")
    shutil.copy(ROOT / "atenbind.yaml", project)
    copy(SNAPSHOT.parent, project / SNAPSHOT.parent.relative_to(ROOT))
    generator("generate", "--config", windows_path(project / "atenbind.yaml"))
    ours, theirs = (files_in(folder / "out") for folder in (ROOT, project))
    tracked = {
        ROOT / name
        for name in run("git ls-files -co --exclude-standard out", cwd=ROOT).splitlines()
    }
    assert [ROOT / file.relative_to(project) for file in theirs] == [
        f for f in ours if f in tracked
    ]
    assert not [f for f in theirs if not filecmp.cmp(f, ROOT / f.relative_to(project), False)]

    write(project / "out/go/go.mod", "changed")
    assert "go.mod" in generator("check", "--target=go", cwd=project, status=1, merged=True)
    generator("generate", "--target=go", cwd=project)
    assert read(project / "out/go/go.mod") == read(ROOT / "out/go/go.mod")
    for words in (["ir", "--only=conv[12]d"], ["show", "F.gelu"]):
        raw = {"errors": None, "input": b"", "cwd": project}
        assert generator(*words, **raw) == run(ATENBIND, *words, **raw)


@shared
def system_objects():
    sources = [ROOT / "out/c/system/libraries.cpp", *ROOT.glob("out/c/system/windows/*.cpp")]
    unit = as_one_unit(
        BUILT / "system.cpp", sorted(sources, key=lambda file: file.stem != "sockets")
    )
    return mingw(GXX, BUILT / "system.o", "-std=c++17", "-c", unit)


def test_files_memory_threads_and_sockets():
    flags = ["-std=c++17", "-I", ROOT / "out/c", system_objects(), *LIBRARIES]
    program = mingw(GXX, BUILT / "system_checks.exe", HERE / "system_checks.cpp", *flags)
    with open("large.bin", "wb") as sparse:
        sparse.seek(5 << 30)
        sparse.write(b"end")
    assert wine(program) == "all hold\n"


@shared
def subset():
    """A portable binding, and its shim with the test backend, as a wheel lays it out."""
    out = emptied(BUILT / "out")
    targets = [f"--target={name}" for name in ("c", "go", "fsharp")]
    atenbind(
        "generate --no-config --portable",
        *targets,
        "--only=ones",
        "--only=add",
        "--only=neg",
        "--only=item",
        "-o",
        out,
    )
    c, lib = out / "c", out / "site/atenbind/lib"
    flags = ["-DATB_BUILDING", *FRONT_FLAGS, "-I", c / "include"]
    front = [file for file in c.glob("front/*.c") if file.stem != "probe"]
    mingw(GCC, lib / "libatenbind.dll", "-std=c11", *flags, *front, *c.glob("generated/*.c"))
    mingw(GCC, lib / "atenbind/probe.exe", "-std=c11", *flags, c / "front/probe.c")
    flags = ["-std=c++17", *flags, "-I", c]
    mingw(
        GXX,
        out / "atenbind-bundle.exe",
        *flags,
        *c.glob("bundle/*.cpp"),
        system_objects(),
        *LIBRARIES,
    )
    # Three libraries stand for libtorch's, each of which needs the one before.
    needed = []
    for name in ("helper", "c10", "torch_cpu"):
        text = f"int {needed[0].stem}(void);" if needed else ""
        text += f"__declspec(dllexport) int {name}(void) {{ return {needed[0].stem + '()' if needed else 1}; }}"
        needed = [
            mingw(GCC, out / f"site/torch/lib/{name}.dll", write(out / f"{name}.c", text), *needed)
        ]
    mingw(GXX, lib / "libatenbind_backend.dll", *flags, HERE / "backend.cpp", *needed)
    return out


@shared
def program_in(language):
    """The command that runs the language's program `without_libtorch`."""
    out = subset()
    if language == "go":
        os.environ.update(GOOS="windows", GOARCH="amd64", CC=GCC)
        return [toolchain_of("go")(out / "go", BUILT / "go").program("without_libtorch", "go.exe")]
    package = small_package("fsharp", out)
    package.program("without_libtorch")
    folder = package.work / "programs/without_libtorch"
    with zipfile.ZipFile(next(SDK.glob("sdk/*/FSharp/library-packs/FSharp.Core.*.nupkg"))) as core:
        # The compiler's own copy has machine code for Linux.
        (folder / "FSharp.Core.dll").write_bytes(core.read("lib/netstandard2.1/FSharp.Core.dll"))
    return [its_packages() / "dotnet/dotnet.exe", folder / "program.dll"]


def start(language, env, **options):
    settings = {"DOTNET_EnableWriteXorExecute": 0, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1}
    settings |= {name: windows_path(path) for name, path in env.items()}
    program, *words = program_in(language)
    return wine(program, *map(windows_path, words), env=settings, merged=True, **options)


def virtualenv(folder):
    return copy(subset() / "site", Path(folder, "Lib/site-packages")).parents[1]


@pytest.mark.languages("go", "fsharp")
def test_a_program_runs_from_a_virtualenv_or_a_conda_prefix(language):
    assert start(language, {"VIRTUAL_ENV": virtualenv("é venv")}) == WORKS
    conda = virtualenv("conda")
    shutil.move(conda / "Lib/site-packages/torch/lib", made(conda / "Library") / "bin")
    shutil.move(conda / "Library/bin/helper.dll", conda)
    assert start(language, {"CONDA_PREFIX": conda}) == WORKS


@pytest.mark.languages("go")
def test_a_long_path_works(language):
    assert start(language, {"VIRTUAL_ENV": virtualenv(LONG)}) == WORKS


@pytest.mark.languages("go", "fsharp")
def test_the_current_folder_is_never_searched_and_a_missing_dll_is_named(language):
    venv = virtualenv("venv")
    for library in venv.rglob("*.dll"):
        shutil.copy(library, ".")
    said = start(language, {"WINEPATH": "."}, status=...)
    assert "cannot load the shim, libatenbind.dll" in said and "VIRTUAL_ENV: it is not set" in said
    (venv / "Lib/site-packages/torch/lib/helper.dll").unlink()
    said = start(language, {"VIRTUAL_ENV": venv, "WINEPATH": "."}, status=...)
    assert re.search(r"helper\.dll: it is missing, and .*/torch/lib/c10\.dll needs it", said)
    shutil.rmtree(venv / "Lib/site-packages/torch")
    assert "cannot find libtorch" in start(language, {"VIRTUAL_ENV": venv}, status=...)


@pytest.mark.languages("go")
def test_a_bundle_runs_after_its_virtualenv_has_gone(language):
    venv = virtualenv("é venv")
    bundler = shutil.copy(subset() / "atenbind-bundle.exe", made(venv / "Scripts"))
    assert "is ready" in wine(bundler, windows_path(program_in("go")[0]), "模型")
    said = wine(
        its_generator(), "doctor", env={"VIRTUAL_ENV": windows_path(venv)}, status=..., merged=True
    )
    assert f"works, and gives libtorch {RELEASE}" in said
    shutil.rmtree(venv)
    assert wine("模型/go.exe") == WORKS
    assert not [*Path("模型").glob("kernel32.dll")]


def test_the_header_compiles_after_windows_own():
    head = ["#define ATB_WITH_PRIVATE", "#include <windows.h>", "#include <atenbind/everyday.h>"]
    source = write("windows.c", *head, '_Static_assert(sizeof(atb_value) == 24, "");')
    mingw(GCC, Path("windows.o"), "-c", "-I", ROOT / "out/c/include", source)


@pytest.mark.long(2)
def test_the_real_backend_compiles():
    """With no extension of GCC's, since MSVC has none."""
    need("clang-19", "g++-mingw-w64-x86-64-posix")
    libtorch, shim = official_libtorch("windows", ["win_amd64"]), ROOT / "out/c"
    (library,) = Path("/usr/lib/gcc/x86_64-w64-mingw32").glob("*-posix/include/c++")
    headers = header_folder(*(f"/usr/include/{name}" for name in ("nlohmann", "zlib.h", "zconf.h")))
    flags = [
        "--target=x86_64-w64-windows-gnu",
        "-std=c++20",
        "-fsyntax-only",
        *STRICT,
        "-pedantic",
        "-nostdinc++",
    ]
    for folder in (
        library,
        library / "x86_64-w64-mingw32",
        headers,
        shim / "backend/parts/dist/stand_ins",
    ):
        flags += ["-isystem", folder]
    flags += [
        f"-D{name}"
        for name in "NDEBUG ATB_BUILDING USE_C10D_GLOO NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES".split()
    ]
    flags.append("-DC10_IPHONE")  # as with MSVC, libtorch then declares no thread-local import
    sources = [*backend_sources(shim / "backend"), *shim.glob("generated/*.cpp")]
    run(
        "clang++-19",
        *flags,
        "-I",
        shim / "include",
        *libtorch.includes,
        as_one_unit("backend.cpp", sources),
    )
