"""macOS on arm64: the shim and a Go program are linked against PyPI's wheel. Nothing is run."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from harness.commands import STRICT, atenbind, conda_install, needs_linux, run
from harness.cross import (
    conda_files,
    cross_file,
    cross_shim,
    debian_files,
    header_folder,
    need,
    official_libtorch,
)
from harness.files import made, write
from harness.libtorch import use
from harness.package import toolchain_of
from harness.places import BUILD, ROOT, WORK
from harness.workers import shared

pytestmark = [pytest.mark.macos, pytest.mark.long(2), needs_linux]
LLVM = Path("/usr/lib/llvm-19/bin")
LIBRARIES = ["lib/libatenbind.dylib", "lib/libatenbind_backend.dylib"]
PROGRAMS = ["lib/atenbind/probe", "bin/atenbind-bundle"]


def its_libtorch():
    return official_libtorch("macos", ["macosx_14_0_arm64"])


def its_packages():
    os.environ["CONDA_OVERRIDE_OSX"] = "14.0"
    return conda_files("osx-arm64", "zlib", "libzlib", "libcxx=22")


@shared
def compilers():
    """Apple's SDK cannot be had here, but Zig has the C library's headers and its list of symbols."""
    need("clang-19", "lld-19", "llvm-19")
    zig = conda_install("zig", "zig") / "lib/zig/libc"
    sdk = WORK / "macos/sdk"
    for name in ("System", "resolv", "dl", "m", "pthread"):
        shutil.copy(zig / "darwin/libSystem.tbd", made(sdk / "usr/lib") / f"lib{name}.tbd")
    shutil.copy(its_packages() / "lib/libc++.1.dylib", sdk / "usr/lib/libc++.dylib")
    run(
        LLVM / "llvm-install-name-tool",
        "-id",
        "/usr/lib/libc++.1.dylib",
        sdk / "usr/lib/libc++.dylib",
    )
    headers = debian_files("amd64", "libc++-19-dev") / "usr/lib/llvm-19/include/c++/v1"
    flags = ["--target=arm64-apple-macos14", "-isysroot", sdk, "-fuse-ld=lld"]
    flags += ["-idirafter", zig / "include/any-macos-any", "-Qunused-arguments"]
    flags += ["-Wno-nullability-completeness"]
    return [LLVM / "clang", *flags], [LLVM / "clang++", "-nostdinc++", "-isystem", headers, *flags]


@shared
def its_shim():
    c, cpp = compilers()
    binaries = {"c": c, "cpp": cpp, "ar": [LLVM / "llvm-ar"], "strip": [LLVM / "llvm-strip"]}
    packages = {"zlib": (f"-I{its_packages()}/include", "-lz")}
    packages["nlohmann_json"] = f"-I{header_folder('/usr/include/nlohmann')}", ""
    zlib = WORK / "macos/sdk/usr/lib/libz.dylib"
    shutil.copy(its_packages() / "lib/libz.dylib", zlib)
    run(LLVM / "llvm-install-name-tool", "-id", "/usr/lib/libz.1.dylib", zlib)
    # Meson calls Apple's tools by these names as it installs.
    tools = made(WORK / "macos/tools")
    for name, tool in {
        "otool": "otool",
        "install_name_tool": "install-name-tool",
        "nm": "nm",
    }.items():
        write(tools / name, "#!/bin/sh", f'exec {LLVM}/llvm-{tool} "$@"').chmod(0o755)
    os.environ["PATH"] += f":{tools}"
    return cross_shim(its_libtorch(), cross_file("macos", "darwin", "aarch64", binaries, packages))


def load_commands(file, kind):
    listing = run(LLVM / "llvm-otool", "-l", file)
    return re.findall(rf"cmd {kind}\n.*\n +(?:name|path) (.*) \(offset", listing)


def unbound_symbols(file):
    """Those that no library was found to have, and that would be looked for as it runs."""
    listing = run(LLVM / "llvm-nm", "-m", "--undefined-only", file).splitlines()
    assert listing
    return [line for line in listing if "(from " not in line]


def test_the_shim_links():
    shim = its_shim()
    front, backend = (shim / name for name in LIBRARIES)
    for name in LIBRARIES + PROGRAMS:
        assert not unbound_symbols(shim / name), name
    assert load_commands(front, "LC_ID_DYLIB") == [str(front)]
    assert load_commands(front, "LC_LOAD_DYLIB") == ["/usr/lib/libSystem.B.dylib"]
    needed = {
        name for name in load_commands(backend, "LC_LOAD_DYLIB") if not name.startswith("/usr/lib/")
    }
    assert needed == {"@rpath/libc10.dylib", "@rpath/libtorch_cpu.dylib"}
    assert load_commands(backend, "LC_RPATH") == [str(its_libtorch().folder / "lib")]
    assert " _atb_open_backend\n" in run(LLVM / "llvm-nm", "-gU", backend)


@pytest.mark.languages("go")
@pytest.mark.parametrize("manner", ["linked", "portable"])
def test_a_go_program_links(language, manner):
    operators = [
        f"--only={name}" for name in "requires_grad_ matmul transpose detach sum select".split()
    ]
    atenbind("generate --target go", *operators, *["--portable"] * (manner == "portable"))
    package = toolchain_of("go")(Path("out/go").resolve(), WORK / "macos/go")
    # Go asks for a framework that the SDK would have, and uses none of it here.
    framework = WORK / "macos/sdk/System/Library/Frameworks/CoreFoundation.framework"
    head = ["--- !tapi-tbd", "tbd-version: 4", "targets: [ arm64-macos ]"]
    write(framework / "CoreFoundation.tbd", *head, "install-name: /System/CoreFoundation", "...")
    os.environ.update(GOOS="darwin", GOARCH="arm64", CC=shlex.join(map(str, compilers()[0])))
    os.environ["GOFLAGS"] += " -ldflags=-w" + " -tags=purego" * (manner == "portable")
    front = str(use(its_shim()) / LIBRARIES[0]) if manner == "linked" else None
    program = package.program("smoke", manner)
    assert not unbound_symbols(program)
    own = [name for name in load_commands(program, "LC_LOAD_DYLIB") if "atenbind" in name]
    assert own == [front] * (manner == "linked")


def test_the_generator_compiles():
    headers = header_folder(
        "/usr/include/yaml.h",
        "/usr/include/lua5.4",
        next(Path("/usr/lib").glob("llvm-*/include/clang-c")),
    )
    header_folder(*Path("/usr/include").glob("*/lua5.4-deb-multiarch.h"))
    flags = [
        "-I",
        ROOT / "generator",
        "-I",
        BUILD / "generator",
        "-isystem",
        headers,
        "-isystem",
        headers / "lua5.4",
    ]
    flags += [f'-DATENBIND_{name}=""' for name in ("VERSION", "SOURCE_DATA", "INSTALLED_DATA")]
    sources = [file for file in ROOT.glob("generator/**/*.c") if "windows" not in file.name]
    run(*compilers()[0], "-std=c11", "-fsyntax-only", *STRICT, *flags, *sources)
