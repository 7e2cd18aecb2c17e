"""Linux on arm64: the whole shim is cross-built against PyPI's wheel, and run under qemu."""

import os
import re

import pytest
from harness.commands import needs_linux, run
from harness.cross import (
    cross_file,
    cross_library,
    cross_shim,
    debian_files,
    header_folder,
    need,
    official_libtorch,
)
from harness.files import made, write
from harness.libtorch import use
from harness.package import toolchain_of
from harness.places import ROOT, TESTS, WORK
from harness.workers import shared

pytestmark = [pytest.mark.arm64, pytest.mark.long(2), needs_linux]
GCC = "aarch64-linux-gnu-"


def its_libtorch():
    """Even its library for the CPU is linked to two of CUDA's."""
    platforms = [f"manylinux{kind}_aarch64" for kind in ("_2_28", "_2_25", "2014")]
    cuda = ["nvidia-cuda-runtime==13.0.*", "nvidia-cuda-cupti==13.0.*"]
    return official_libtorch("arm64", platforms, *cuda)


def its_packages():
    """The folders of their headers and of their libraries."""
    root = debian_files("arm64", "zlib1g-dev", "libcmocka-dev", "libcmocka0", "zlib1g")
    return root / "usr/include", [
        root / f"{folder}/aarch64-linux-gnu" for folder in ("usr/lib", "lib")
    ]


@shared
def machine():
    need("g++-aarch64-linux-gnu", "qemu-user")
    include, folders = its_packages()
    packages = {"zlib": (f"-I{include}", folders[1] / "libz.so.1")}
    packages["nlohmann_json"] = f"-I{header_folder('/usr/include/nlohmann')}", ""
    binaries = {
        "c": [f"{GCC}gcc"],
        "cpp": [f"{GCC}g++"],
        "ar": [f"{GCC}ar"],
        "strip": [f"{GCC}strip"],
    }
    return cross_file("arm64", "linux", "aarch64", binaries, packages)


@shared
def its_shim():
    return cross_shim(its_libtorch(), machine())


@shared
def emulator():
    """oneDNN crashes unless /proc and /sys describe an arm processor. qemu looks in `root` first."""
    root = made(WORK / "arm64/root")
    if not (root / "lib").exists():
        (root / "lib").symlink_to("/usr/aarch64-linux-gnu/lib")
    facts = {
        "Features": "fp asimd atomics fphp asimdhp asimdrdm asimddp",
        "CPU implementer": "0x41",
    }
    facts |= {"CPU architecture": 8, "CPU variant": "0x3", "CPU part": "0xd0c", "CPU revision": 1}
    lines = []
    for number in range(os.cpu_count()):
        lines += [
            f"processor\t: {number}",
            *(f"{key}\t: {value}" for key, value in facts.items()),
            "",
        ]
        register = f"sys/devices/system/cpu/cpu{number}/regs/identification/midr_el1"
        write(root / register, "0x00000000413fd0c1")
    write(root / "proc/cpuinfo", *lines)
    libraries = "LD_LIBRARY_PATH=" + ":".join(map(str, its_packages()[1]))
    return ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", root, "-E", libraries]


def package_of(language):
    use(its_shim())
    os.environ.update(CC=f"{GCC}gcc", GOARCH="arm64", ATENBIND_CPU_ONLY="1", OMP_NUM_THREADS="1")
    package = toolchain_of(language)(ROOT / "out" / language, WORK / "arm64" / language)
    package.runner = emulator()
    return package


@pytest.mark.languages("c")
def test_every_operator_gets_its_arguments(language):
    libtorch, project = its_libtorch(), ROOT / "targets/conformance/library"
    library = cross_library(libtorch, machine(), project, "libconformance.so")
    package, schemas = package_of("c"), libtorch.schemas()
    session = {"ATB_CONFORMANCE": f"arguments:{write('operators.txt', *schemas)}"}
    said = run(*package.runner, package.driver(), library, env=session)
    assert "MISMATCH" not in said
    print(re.search(f"^{len(schemas)} of {len(schemas)} .*", said, re.M)[0])


@pytest.mark.languages("c")
def test_the_c_cases(language):
    project, option = TESTS / "harness/native", f"-Dtests={TESTS}"
    library = cross_library(its_libtorch(), machine(), project, "libmyops.so", option)
    include, folders = its_packages()
    # AOTInductor compiles only for the machine that it runs on.
    os.environ.update(FIXTURES=str(library.parent), SKIPPED_CASES="errors_of_a_compiled_model")
    passed, _ = package_of("c").run_cases(f"-I{include}", f"-L{folders[0]}")
    assert passed > 5
    print(passed, "cases")


@pytest.mark.languages("go")
def test_gos_cases_on_threads(language):
    passed, _ = package_of("go").run_cases(only="TestThreads|TestCallbackThreads")
    assert passed > 3
    print(passed, "cases")
