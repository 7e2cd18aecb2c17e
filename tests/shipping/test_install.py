"""Installing the generator and the shim, and doctor. What is installed is what is committed."""

import re
import shutil
from pathlib import Path

import pytest
from harness.cli import completions, gives
from harness.commands import apt_install, atenbind, install, needs_linux, put_on_path, run, version
from harness.files import copy, made, text_in
from harness.libtorch import RELEASE, release, use
from harness.manual import follow_tutorial
from harness.package import SMOKE, shim_flags
from harness.places import ROOT, RUN, TESTS, WORK
from harness.workers import shared

pytestmark = pytest.mark.install


def clone(folder):
    run("git clone -q", f"file://{ROOT}", folder)
    return Path(folder).resolve()


@shared
def committed():
    return clone(RUN / "committed")


def install_from(source, prefix):
    run("meson setup build --prefix", prefix, "-Dtests=disabled", "-Doptimization=0", cwd=source)
    run("meson install -C", source / "build")
    return prefix


@shared
def installed():
    """A prefix and an archive, whose sources are gone."""
    source = clone(RUN / "source")
    prefix = install_from(source, RUN / "prefix é")
    run("meson dist -C", source / "build", "--no-tests", "--formats", "gztar")
    archive = shutil.move(*source.glob("build/meson-dist/*.tar.gz"), RUN)
    shutil.rmtree(source)
    return prefix, archive


def check_installation(prefix):
    program = prefix / "bin/atenbind"
    project = "format: 1\npackage:\n  documentation: ../../docs\n"  # as in this repository's
    Path("atenbind.yaml").write_text(project + "decls: 2.14.1\n")
    run(program, "generate")
    run("diff -r out", committed() / "out")
    assert "39 added" in run(program, "diff", "2.10.0", "2.14.1")
    run(program, "new-target", "mine")
    run(program, "generate", "--target", "./mine", "--only", "add")
    run(program, "docs", "--only", "add", "-o", "site")
    assert Path("site/src/manual/tutorial.md").exists()
    for pattern in (
        "man/man1/atenbind.1*",
        "doc/atenbind/docs/adding-a-target.md",
        "doc/*/*/abi.md",
    ):
        assert [*prefix.glob(f"share/{pattern}")]
    script = prefix / "share/bash-completion/completions/atenbind"
    assert completions(script, program, "generate", "--ta") == ["--target"]


@pytest.mark.long
def test_from_a_clone():
    check_installation(installed()[0])


def test_from_the_archive(tmp_path):
    run("tar -xf", installed()[1], "-C", made(tmp_path / "unpacked"), "--strip-components", 1)
    prefix = install_from(tmp_path / "unpacked", tmp_path / "prefix")
    shutil.rmtree(tmp_path / "unpacked")
    check_installation(prefix)


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="this system has no dpkg")
@pytest.mark.long
def test_from_a_debian_package(tmp_path):
    run(clone("source") / "scripts/package", tmp_path)
    shutil.rmtree("source")
    (package,) = tmp_path.glob("atenbind_*.deb")
    assert "libclang" in run("dpkg-deb -f", package, "Depends")
    run("dpkg-deb -x", package, tmp_path / "system")
    check_installation(tmp_path / "system/usr")


@pytest.mark.long
def test_the_maintainers_tutorial():
    who = {
        f"GIT_{role}_{key}": "a@b" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
    }
    settings = who | {"ATENBIND_BUILD": None, "CFLAGS": "-O0"}
    follow_tutorial("docs/maintainers-tutorial.md", cwd=clone("atenbind"), env=settings)


@pytest.mark.long
def test_the_installed_kit_proves_a_binding(libtorch, shim):
    """What someone who adds a language does, with a copy of the installed example for C."""
    prefix = installed()[0]
    copy(prefix / "share/atenbind/targets/conformance/examples", "examples")
    put_on_path(prefix / "bin")
    run("atenbind generate --target examples/go/conformance --only abs -o go-driver")
    run("atenbind generate --target examples/c/conformance -o .")
    run("cc", *Path("conformance").glob("*.c"), *shim_flags(), "-o", "driver")
    # The suite `conformance` runs every part, from the same files.
    kit = prefix / "share/atenbind/targets/conformance"
    run("diff -r -x examples -x __pycache__", committed() / "targets/conformance", kit)
    parts = ["operators", "values", "initialisers"]
    command = [
        "atenbind conform -o kit --libtorch",
        libtorch.folder,
        *(f"--part={p}" for p in parts),
    ]
    table = run(*command, "--", "./driver", merged=True)
    assert re.findall(r"^(\w+)  +passed", table, re.M) == parts
    assert f" {len(libtorch.schemas())} of {len(libtorch.schemas())} operators" in table


def doctor_says(status, pattern, folder, **variables):
    assert re.search(pattern, gives(status, "", "doctor --libtorch", folder, env=variables))


@pytest.mark.long
def test_doctor_sees_a_moved_libtorch(libtorch):
    """The shim is linked again, to a libtorch behind a link that then goes away."""
    link = made(WORK / "moving") / "libtorch"
    link.unlink(missing_ok=True)
    link.symlink_to(libtorch.folder)
    atenbind("generate --target c --only add.Tensor -o", link.parent)
    use(type(libtorch)("moving", link).install_small_shim(link.parent / "c", link.parent / "shim"))
    doctor_says(0, f"works, and gives libtorch {RELEASE}", link)
    link.unlink()
    doctor_says(2, f"is no longer in {link}/lib.*build the shim again", libtorch.folder)


def test_doctor_sees_another_release(shim):
    message = f"The shim is for libtorch {RELEASE}, and the libtorch above is 2.10.0"
    doctor_says(2, message, release("2.10.0").folder)


@needs_linux
def test_doctor_sees_another_release_on_the_path(libtorch, shim):
    message = f"built for libtorch {RELEASE}, but .* libtorch 2.10.0"
    doctor_says(2, message, libtorch.folder, LD_LIBRARY_PATH=release("2.10.0").folder / "lib")


@needs_linux
def test_doctor_sees_an_old_libstdcxx(libtorch, shim):
    system = Path(run("c++ -print-file-name=libstdc++.so.6").strip())
    headers = run("objdump -p", libtorch.folder / "lib/libtorch_cpu.so")
    needed = re.findall(r"GLIBCXX_3[\d.]*", headers)
    if max(needed, key=version).encode() in system.read_bytes():
        pytest.skip("the system's libstdc++ is new enough for this libtorch")
    doctor_says(0, "caution.*LD_PRELOAD=", libtorch.folder)
    doctor_says(2, "PROBLEM.*needs a newer libstdc", libtorch.folder, LD_PRELOAD=system)


def test_a_free_threaded_prefix_is_found(libtorch, tmp_path):
    install('apt_install "${SHIM_PACKAGES[@]}"')
    torch = made(tmp_path / "lib/python3.14t/site-packages/torch")
    for name in ("include", "lib", "share"):
        (torch / name).symlink_to(libtorch.folder / name)
    said = run("meson setup build", ROOT / "out/c", f"-Dlibtorch={tmp_path}")
    assert f"{RELEASE} in {torch}" in said


def test_a_missing_dependency_stops_the_build(libtorch, tmp_path):
    nothing = {"PKG_CONFIG_LIBDIR": tmp_path, "PKG_CONFIG_PATH": "", "CMAKE": "false"}
    command = ["sh", ROOT / "out/c/install.sh", libtorch.folder, tmp_path]
    assert "nlohmann-json3-dev" in run(*command, env=nothing, status=..., merged=True)


@needs_linux
def test_a_bundle_runs_alone(libtorch, shim, tmp_path):
    """With conda's libtorch, and the MKL libraries that it loads late."""
    apt_install("patchelf")
    run("cc", TESTS / "targets/c/smoke/main.c", *shim_flags(), "-o", "smoke")
    run(shim / "bin/atenbind-bundle", "smoke", tmp_path / "bundle")
    assert run("env -i LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded", tmp_path / "bundle/smoke") == SMOKE
    loaded = re.findall("calling init: (.*)", text_in(*Path().glob("loaded.*")))
    assert any(path.startswith(f"{tmp_path}/bundle/libtorch_cpu") for path in loaded)
    assert not [path for path in loaded if path.startswith((str(libtorch.folder), str(shim)))]
