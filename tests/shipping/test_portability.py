"""Compiles for other systems with Zig's compilers. Nothing is run."""

import itertools
import shutil
from pathlib import Path

import pytest
from harness.commands import STRICT, atenbind, conda_install, install, needs_linux, run
from harness.files import made, write
from harness.libtorch import FRONT_FLAGS, as_one_unit, backend_sources
from harness.places import ROOT, WORK

pytestmark = pytest.mark.portability
SHIM = ROOT / "out/c"
on_arm64 = pytest.mark.parametrize("platform", ["aarch64-macos", "aarch64-linux-gnu"])


def zig(platform, file, *flags, **options):
    program = shutil.which("zig") or conda_install("zig", "zig") / "bin/zig"
    compiler = ["cc", "-std=c11"] if Path(file).suffix == ".c" else ["c++", "-std=c++20"]
    caches = dict.fromkeys(["ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"], WORK / "zig")
    flags = ["-target", platform, "-O0", "-g0", *STRICT, "-I", SHIM / "include", *flags]
    flags += ["-c", file, "-o", "out.o"]
    return run(program, *compiler, *flags, env=caches, merged=True, **options)


@pytest.fixture
def cpp_flags(libtorch):
    """Only these of the headers: the others are for this machine."""
    install('apt_install "${SHIM_PACKAGES[@]}"')
    folders = "ATen c10 caffe2 fmt kineto torch".split()
    own = [libtorch.folder / "include" / name for name in folders]
    prefixes, names = ["/usr", "/usr/local", "/opt/homebrew"], ["nlohmann", "zlib.h", "zconf.h"]
    others = [Path(prefix, "include", name) for prefix, name in itertools.product(prefixes, names)]
    for name, path in {path.name: path for path in own + others if path.exists()}.items():
        (made("include") / name).symlink_to(path)
    gloo = ["-DUSE_C10D_GLOO", "-I", SHIM / "backend/parts/dist/stand_ins"]
    return ["-Wno-nullability-completeness", "-isystem", "include", *libtorch.includes[2:], *gloo]


@on_arm64
@pytest.mark.long
def test_the_backend_compiles(platform, cpp_flags):
    sources = [*backend_sources(SHIM / "backend"), *SHIM.glob("generated/*.cpp")]
    zig(platform, as_one_unit("backend.cpp", sources), *cpp_flags)


@on_arm64
def test_the_front_and_the_loader_compile(platform):
    for file in [*SHIM.glob("front/*.c"), *SHIM.glob("generated/*.c")]:
        zig(platform, file, *FRONT_FLAGS)
    atenbind("generate --portable --target go --only abs")
    zig(platform, "out/go/internal/abi/loader.c")


def test_these_builds_tell_long_from_int64(cpp_flags):
    function = "c10::IntArrayRef f(const long *p) { return c10::IntArrayRef(p, 1); }"
    write("long.cpp", "#include <c10/util/ArrayRef.h>", function)
    zig("aarch64-linux-gnu", "long.cpp", *cpp_flags)
    assert "no matching constructor" in zig("aarch64-macos", "long.cpp", *cpp_flags, status=...)


def test_the_header_compiles_for_windows():
    head = ["#define ATB_WITH_PRIVATE", "#include <windows.h>", "#include <atenbind.h>"]
    write("windows.c", *head, '_Static_assert(sizeof(atb_value) == 24, "");')
    zig("x86_64-windows-gnu", "windows.c")


def test_the_generator_compiles_for_macos():
    flags = ["-D_XOPEN_SOURCE=700", "-D_DARWIN_C_SOURCE", "-I", ROOT / "generator"]
    flags += ['-DATENBIND_SOURCE_DATA=""', '-DATENBIND_INSTALLED_DATA=""']
    for file in [ROOT / "generator/main.c", *ROOT.glob("generator/base/*.c")]:
        zig("aarch64-macos", file, *flags)


@needs_linux
@pytest.mark.long
def test_the_module_for_nccl_compiles_against_the_real_headers(libtorch):
    packages = "nccl libcublas-dev libcusparse-dev libcusolver-dev".split()
    packages += [f"cuda-{name}_linux-64" for name in ("cudart-dev", "crt-dev", "cccl")]
    cuda = conda_install("cuda-headers", "--no-deps", *packages)
    flags = ["-std=c++20", "-fsyntax-only", "-DUSE_C10D_NCCL", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
    flags += ["-isystem", cuda / "include", "-isystem", cuda / "targets/x86_64-linux/include"]
    run("c++", *flags, *STRICT, *libtorch.includes, SHIM / "backend/parts/dist/nccl/module.cpp")
