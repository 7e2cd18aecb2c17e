"""What only C has."""

import re
import shutil

import pytest
from harness.commands import apt_install, atenbind, attempt, needs_linux, run
from harness.files import read, text_in, write
from harness.libtorch import QUICK, use
from harness.package import SMOKE, shim_flags
from harness.places import ROOT, TESTS

pytestmark = pytest.mark.languages("c")
HERE = TESTS / "targets/c"


@pytest.mark.bindings
def test_shorthands_work_and_exit_with_the_place_of_an_error(package):
    program = package.work / "shorthands"
    package.compile(HERE / "shorthands", program, "-std=c11", "-pedantic", "-Wshadow")
    run(program, "sound")
    for name, phrase in {
        "operator": "cannot be multiplied",
        "literal": "3 elements do not fill the shape [2, 2]",
        "item": "has 6 elements, not 1",
        "array": "has 6 elements, not 8",
        "dtype": "holds float32 elements, not float64",
    }.items():
        line = read(HERE / "shorthands/main.c").partition(f'"{name}"')[0].count("\n") + 2
        said = run(program, name, status=..., merged=True)
        assert phrase in said.partition(f"main.c:{line}: ")[2]


@pytest.mark.bindings
def test_main_returns_while_workers_are_inside_operators(package, fixtures):
    program = package.program("exits")
    for manner in ["short", "elsewhere"] * 15 + ["long"] * 3 + ["joined"]:
        done = attempt(program, fixtures, manner, timeout=60)
        assert (done.returncode, done.stdout) == (7, "ended"), f"{manner}: {done.stderr}"
        assert manner != "long" or "exit handlers are skipped" in done.stderr


@pytest.mark.bindings
@needs_linux
@pytest.mark.parametrize(
    "case",
    "counts gives_back sizes_that_grow raw_memory own_allocator turned_off budget "
    "holes forks".split(),
)
def test_the_allocator_and_the_budget(package, fixtures, case):
    run(package.program("memory"), fixtures / "libmyops.so", case)


@pytest.mark.bindings
@needs_linux
def test_the_budget_follows_a_containers_limit(package, fixtures):
    """A folder of our own stands in for the control groups, in a mount namespace."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if attempt(*unshare, "true").returncode:
        pytest.skip("no mount namespace can be made here")
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        write(f"cgroup/{name}", 512 << 20)
    inside = ["sh", "-c", 'mount --bind cgroup /sys/fs/cgroup && "$@"', "sh"]
    program = package.program("memory")
    assert run(*unshare, *inside, program, fixtures / "libmyops.so", "print_budget") == "64 MB\n"


@pytest.mark.bindings
@needs_linux
def test_the_shim_exports_each_function_and_lacks_no_symbol(language, shim):
    front, backend = shim / "lib/libatenbind.so", shim / "lib/libatenbind_backend.so"
    assert not re.findall(".*(?:undefined|not found).*", run("ldd -r", front, backend, merged=True))
    exported = re.findall(r"^\w+ (.*)", run("nm -D --defined-only", front), re.M)
    declared = re.findall(r"^ATB_API [^(]*(atb_\w*)\(", text_in(ROOT / "out/c/include"), re.M)
    assert sorted(exported) == sorted(f"T {name}" for name in declared)


@pytest.mark.bindings
@pytest.mark.long
def test_the_cases_under_address_sanitizer_and_ubsan(toolchain, libtorch, fixtures, monkeypatch):
    package = toolchain(ROOT / "out/c", libtorch.work / "sanitized")
    options = ["-Db_sanitize=address,undefined", "-Db_lundef=false", *QUICK]
    use(libtorch.install_shim(package.source, package.work / "shim", *options, "-Dnn=disabled"))
    monkeypatch.setenv("ATENBIND_ALLOCATOR", "off")
    # GCC 12's leak checker misreads the thread-local blocks of a library that was loaded late.
    monkeypatch.setenv("ASAN_OPTIONS", "allocator_may_return_null=1:intercept_tls_get_addr=0")
    monkeypatch.setenv("UBSAN_OPTIONS", "halt_on_error=1")
    monkeypatch.setenv("LSAN_OPTIONS", f"suppressions={HERE}/leaks.txt")
    flags = ["-g", "-fsanitize=address,undefined", *libtorch.own_cpp_library]
    assert package.run_cases(*flags)[0]
    atenbind("generate --target", HERE / "conformance", "-o", package.work)
    driver = package.compile(package.work / "conformance", package.work / "driver", *flags)
    for module in ("checks.values", "checks.errors", "checks.callbacks", "model_checks"):
        libtorch.run_checks(module, driver)


@pytest.mark.docs
@pytest.mark.long
def test_doxygen_has_no_warning(language, tmp_path):
    apt_install("doxygen")
    run("doxygen", cwd=ROOT / "out/c", env={"ATB_DOCS": tmp_path})
    assert "atb_gelu" in read(tmp_path / "html/operators__f__to__k_8h.html")


@pytest.mark.install
def test_a_program_built_with_pkg_config(language, shim):
    run("cc", HERE / "smoke/main.c", *shim_flags(), "-o", "app")
    assert run("./app") == SMOKE


@pytest.mark.install
def test_a_cmake_project(language, shim):
    apt_install("cmake")
    shutil.copy(HERE / "smoke/main.c", ".")
    write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)",
        "project(app C)",
        "find_package(atenbind REQUIRED)",
        "add_executable(app main.c)",
        "target_link_libraries(app atenbind::atenbind)",
    )
    run("cmake -B build -G Ninja", f"-DCMAKE_PREFIX_PATH={shim}")
    run("cmake --build build")
    assert run("build/app") == SMOKE
