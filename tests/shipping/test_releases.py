"""out/c on other releases of libtorch, and generating from each of them."""

import json
import os
import re
from pathlib import Path

import pytest
from harness.commands import STRICT, atenbind, attempt, conda_install, needs_linux, run, version
from harness.files import read, text_in, write
from harness.libtorch import QUICK, RELEASE, SNAPSHOT, Libtorch, build_front, release, use
from harness.package import SMOKE, small_package, toolchain_of
from harness.places import ROOT, TESTS, WORK
from harness.workers import shared

NUMBERS = os.environ.get("RELEASES", "2.1.0 2.10.0 2.16.0").split()
OLDEST = NUMBERS[0]
on_each = pytest.mark.parametrize("number", NUMBERS)
SMOKE_OPERATORS = "requires_grad_ matmul transpose detach sum select"
SMOKE_FLAGS = [f"--only={name}" for name in SMOKE_OPERATORS.split()]
# What the oldest release has and the newest lacks or declares otherwise: named tensors, for one.
OLD = "rename *.dimname *.Dimname can_cast fbgemm_* scaled_dot_product_attention stft pad_sequence set_"


@shared
def shim_on(number):
    return release(number).install_shim(ROOT / "out/c", release(number).work / "shim", *QUICK)


@shared
def driver_on(number):
    use(shim_on(number))
    return toolchain_of("c")(ROOT / "out/c", release(number).work / "c").driver()


@pytest.mark.releases
@pytest.mark.long
@on_each
def test_a_release_imports(number):
    decls, bundled = release(number).imported(), ROOT / "libtorch-decls" / number
    assert not bundled.exists() or read(decls / "snapshot.txt") == read(bundled / "snapshot.txt")
    atenbind("generate --decls", decls)
    print(len(release(number).schemas()), "schemas print back as libtorch lists them")


@pytest.mark.releases
@pytest.mark.long(3)
@on_each
def test_every_operator_works_or_a_program_can_tell(libtorch, number):
    other = release(number)
    use(shim_on(number))
    package = toolchain_of("c")(ROOT / "out/c", other.work / "c")
    # The shim's own fallbacks never reach the dispatcher, so the program `availability` checks them.
    entries = read(ROOT / "libtorch-decls/runtime.yaml").split("- func: ")
    fallbacks = [entry.partition("(")[0] for entry in entries if "fallback: true" in entry]
    declared = re.findall(r"^operator (([^(]*).*)", read(SNAPSHOT), re.M)
    bound = {name: schema for schema, name in declared if name not in fallbacks}
    listing = write("binding.txt", RELEASE, *bound.values())
    log = other.replay(driver_on(number), f"adapted:{listing}")
    working, _, public, *_ = log.splitlines()[-1].split()
    assert int(working) >= 0.96 * int(public)
    print(*re.findall(r"^\d.*", log, re.M), sep="\n")
    told = run(package.program(TESTS / "shipping/availability"), input="\n".join([*bound, ""]))
    assert told.splitlines() == re.findall("^REFUSED.*", log, re.M)


@pytest.mark.releases
@needs_linux
@on_each
def test_the_allocator_counts_and_gives_memory_back(libtorch, number):
    use(shim_on(number))
    program = toolchain_of("c")(ROOT / "out/c", Path.cwd()).program("memory")
    for case in ("counts", "gives_back", "budget"):
        run(program, "libm.so.6", case)  # these need none of the probes, so any library will do


@pytest.mark.releases
@needs_linux
@on_each
def test_what_the_shim_assumes_holds(libtorch, fixtures, number):
    use(shim_on(number))
    package = toolchain_of("c")(ROOT / "out/c", Path.cwd())
    release(number).run_checks("assumption_checks", driver_on(number))
    release(number).use_shim(shim_on(number))
    release(number).python(TESTS / "shim/programs/nested_transforms.py")  # parts/autodiff
    done = attempt(package.program("exits"), fixtures, "long", timeout=60)  # core/exit.cpp
    assert (done.returncode, done.stdout) == (7, "ended")
    assert "handlers are skipped" in done.stderr


@pytest.mark.releases
@pytest.mark.long
@on_each
def test_the_runtime_equals_the_releases_python(libtorch, number):
    """An earlier Python has other formulas for some layers and optimisers."""
    parts = ["exported"]
    if version(number) > version(RELEASE):
        parts += "layers initialisers modules optimisers training weights torchscript".split()
    driver = driver_on(number)
    release(number).kit()
    table = release(number).conform(*(f"--part={part}" for part in parts), "--", driver)
    print(re.sub(" +(passed +)?", " ", table))
    assert set(re.findall("not offered: (.*)", table)) <= {
        f"{each}, by this PyTorch" for each in ("TorchScript", "torch.export")
    }
    assert "skipped" not in table


@pytest.mark.releases
@pytest.mark.long
@pytest.mark.parametrize(
    "number", [number for number in NUMBERS if version(number) > version(RELEASE)]
)
def test_a_later_releases_programs(libtorch, number):
    release(number).use_shim(shim_on(number))
    os.environ["FIXTURES"] = str(release(number).build_native("libmyops.so").parent)
    for name in ("nodes", "models", "recording"):
        release(number).pytest(TESTS / f"shim/exported/test_{name}.py")


@pytest.mark.releases
@pytest.mark.parametrize("number", ["2.9.1", NUMBERS[-1]])
def test_programs_pass_between_releases(libtorch, shim, number):
    script = TESTS / "shim/programs/other_exports.py"
    release(number).python(script, "write")
    libtorch.python(script, "exchange")
    release(number).python(script, "read")


def smoke_program(language, out):
    """The subset that it needs builds much faster, and runs on the whole shim."""
    atenbind("generate --target", language, *SMOKE_FLAGS, "-o", out)
    program = small_package(language, out).program("smoke")
    assert run(program) == SMOKE
    return program


@pytest.mark.releases
@needs_linux
def test_one_program_runs_on_the_newest_and_the_oldest(language, shim):
    program = smoke_program(language, WORK / "smoke")
    settings = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "loaded"}
    settings["LD_LIBRARY_PATH"] = use(shim_on(OLDEST)) / "lib"
    assert run(program, env=settings) == SMOKE
    loaded = text_in(*Path().glob("loaded.*"))
    assert re.search(f"calling init: {release(OLDEST).folder}/.*/libtorch_cpu", loaded)


def own_driver(other, name, *flags):
    """A shim from a release's own declarations runs, and its driver is built."""
    out, flags = other.work / name, ["--decls", other.imported(), *flags]
    atenbind("generate --target c", *flags, "-o", out)
    install = other.install_small_shim if flags[2:] else other.install_shim
    use(install(out / "c", out / "shim", *[] if flags[2:] else QUICK))
    package = small_package("c", out)
    package.check_smoke()
    other.kit()
    return out, package.driver(*flags)


@pytest.mark.releases
@pytest.mark.long(2)
@needs_linux
def test_the_oldest_releases_own_declarations(libtorch, shim):
    newer_program, old = smoke_program("c", Path("smoke").resolve()), release(OLDEST)
    flags = [*SMOKE_FLAGS, *(f"--only={name}" for name in OLD.split())]
    out, driver = own_driver(old, "own", *flags)
    old.conform(*flags, "--", driver)

    # The other way round: that shim's front, with its old schemas, before the newest backend.
    ir = json.loads(atenbind("ir --decls", old.imported(), *flags))
    schemas = sorted({function["schema"] for function in ir["operators"]} & set(old.schemas()))
    assert "Dimname" in "".join(schemas)
    front = build_front(out / "c", shim / "lib/libatenbind_backend.so", Path("later").resolve())
    session = f"adapted:{write('binding.txt', RELEASE, *schemas)}"
    said = libtorch.replay(driver, session, env={"LD_LIBRARY_PATH": front.parent})
    assert "\nREFUSED rename\n" in said

    for path, message in {
        out / "shim/lib": f"generated for libtorch {RELEASE} .* the shim for libtorch {OLDEST}",
        f"{shim}/lib:{old.folder}/lib": f"built for libtorch {RELEASE}, but .* libtorch {OLDEST}",
    }.items():
        said = run(newer_program, env={"LD_LIBRARY_PATH": path}, status=..., merged=True)
        assert re.search(message, said)


@pytest.mark.releases
def test_unknown_types_are_no_failed_build(libtorch):
    flags = ["-std=c++20", "-fsyntax-only", "-I", ROOT / "out/c/include", *libtorch.includes]
    run("c++", *flags, TESTS / "shipping/future.cpp")


@pytest.mark.releases
@needs_linux
def test_a_shim_for_cuda_loads_what_python_does():
    probe = [shim_on(NUMBERS[-1]) / "lib/atenbind/probe", "--list"]
    if not (release(NUMBERS[-1]).folder / "lib/libtorch_cuda.so").exists():
        pytest.skip("the last of RELEASES is not built for CUDA")
    assert {"torch_cuda", "nvrtc", "cublasLt"} <= set(re.findall(r"/lib(\w+)\.so", run(*probe)))
    assert "libtorch_cuda" not in run(*probe, env={"ATENBIND_CPU_ONLY": "1"})


@pytest.mark.releases
@needs_linux
def test_the_module_for_nccl_compiles_against_the_real_headers(libtorch):
    packages = "nccl libcublas-dev libcusparse-dev libcusolver-dev".split()
    packages += [f"cuda-{name}_linux-64" for name in ("cudart-dev", "crt-dev", "cccl")]
    cuda = conda_install("cuda-headers", "--no-deps", *packages)
    flags = ["-std=c++20", "-fsyntax-only", "-DUSE_C10D_NCCL", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
    flags += ["-isystem", cuda / "include", "-isystem", cuda / "targets/x86_64-linux/include"]
    run(
        "c++",
        *flags,
        *STRICT,
        *libtorch.includes,
        ROOT / "out/c/backend/parts/dist/nccl/module.cpp",
    )


@pytest.mark.given
def test_the_given_libtorch():
    folder = ROOT / os.environ.get("LIBTORCH", "nothing")
    assert folder.is_dir(), "LIBTORCH must name a folder"
    given = Libtorch("given", folder)
    print(given.conform("--part=operators", "--", own_driver(given, "all")[1]))
