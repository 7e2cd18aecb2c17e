"""Portable packages from local feeds, the shim's wheel on PyPI's torch, and a deployed folder."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from harness import libtorch as libtorches
from harness.commands import apt_install, atenbind, attempt, conda_install, run
from harness.files import copy, doc_blocks, made, read, write
from harness.package import shim_flags
from harness.places import ATENBIND, TESTS
from shipping.release import (
    CONSUMERS,
    NEW,
    OLD,
    PUBLISH,
    REQUIREMENT,
    clean,
    consumer,
    packages,
    portable,
    pythons_loss,
    refuses,
    shim_sources,
    site_of,
    trains,
    twin_of_new,
    virtualenv,
)

pytestmark = pytest.mark.publish
in_each_consumer = pytest.mark.languages(*CONSUMERS)


@pytest.mark.long(4)
def test_the_wheel_says_what_it_needs():
    virtualenv(NEW)
    with zipfile.ZipFile(
        PUBLISH / f"wheels/example_shim-1.2.3.{NEW}-py3-none-linux_x86_64.whl"
    ) as wheel:
        content = b"".join(map(wheel.read, wheel.namelist()))
    assert f"\nRequires-Dist: torch=={NEW}\n".encode() in content
    assert b"\nLicense-Expression: Apache-2.0\n" in content
    assert bytes(PUBLISH / NEW / "lib") not in content


def test_an_isolated_build_is_explained():
    command = [sys.executable, "-SBc", 'import build_shim; build_shim.build_wheel(".")']
    said = run(*command, cwd=shim_sources() / "wheel", status=..., merged=True)
    assert "--no-build-isolation" in said


@pytest.mark.long
@in_each_consumer
def test_a_missing_shim_is_explained_as_doctor_does(language, libtorch):
    def places(text):
        """They differ only in the executable's own folder, and in the installer's command."""
        text = re.sub("(run this once:\n).*", r"\1", text)
        text = re.sub(r"(beside the executable: ).*/(libatenbind)", r"\1\2", text.strip())
        return re.sub(r"(?m)^ *(not found)? *", "", text)

    empty = made("empty/lib/python3.14t").resolve()
    variables = {"VIRTUAL_ENV": empty.parents[1], "CONDA_PREFIX": "relative", "HOME": empty}
    settings = (f"{name}={value}" for name, value in variables.items())
    said = attempt(
        "env -i",
        *settings,
        ATENBIND,
        "doctor",
        "--libtorch",
        libtorch.folder,
        cwd=packages().parent,
    )
    expected = places(re.search(r".*cannot load the shim(.+\n)+", said.stdout)[0])
    assert f"VIRTUAL_ENV: {empty}/site-packages/atenbind/lib/libatenbind" in expected
    assert "CONDA_PREFIX: it is not an absolute path" in expected
    assert f"the user's cache: {empty}/.cache/atenbind/runtime-" in expected
    assert f'pip install "{REQUIREMENT}"' in expected
    said = clean(consumer(language), status=3, LANG="C.UTF-8", **variables)
    assert places(said) == expected
    assert f"\n{re.search('run this once:.  (.*?)$', said, re.S | re.M)[1]}\n" in read(
        packages() / language / "README.md"
    )


@in_each_consumer
def test_one_program_trains_on_both_and_the_search_keeps_its_order(language, monkeypatch):
    program, old, new = consumer(language), virtualenv(OLD), virtualenv(NEW)
    trains(OLD, program, VIRTUAL_ENV=old)
    trains(NEW, program, VIRTUAL_ENV=new)
    shim = site_of(old) / "atenbind/lib"
    monkeypatch.chdir(shim)
    trains(OLD, program, ATENBIND_LIBRARY=shim / "libatenbind.so", VIRTUAL_ENV=new)
    refuses("ATENBIND_LIBRARY: /nothing", program, ATENBIND_LIBRARY="/nothing", VIRTUAL_ENV=new)
    trains(NEW, program, VIRTUAL_ENV=new, CONDA_PREFIX=old)
    trains(NEW, program, CONDA_PREFIX=new, LD_LIBRARY_PATH=shim)
    trains(OLD, program, LD_LIBRARY_PATH=shim)
    refuses("the system's loader", program, VIRTUAL_ENV="../../../../..")
    refuses("would use the current folder", program, LD_LIBRARY_PATH="/nothing:")


@in_each_consumer
def test_a_shim_with_no_libtorch_hides_no_other(language, tmp_path):
    alone = copy(site_of(virtualenv(NEW)) / "atenbind/lib", tmp_path / "lib").parent
    program, old = consumer(language), virtualenv(OLD)
    trains(OLD, program, VIRTUAL_ENV=alone, CONDA_PREFIX=old)
    refuses(
        f"VIRTUAL_ENV: .* is there, but .*cannot find libtorch {NEW}", program, VIRTUAL_ENV=alone
    )


def test_doctor_finds_the_wheels_shim():
    settings = {"VIRTUAL_ENV": virtualenv(NEW), "ATENBIND_CPU_ONLY": 1, "PKG_CONFIG_PATH": ""}
    said = atenbind("doctor --libtorch", virtualenv(NEW), env=settings)
    assert f"works, and gives libtorch {NEW}" in said


@pytest.mark.languages("go")
def test_torch_and_cudas_libraries_are_found_or_named(language, tmp_path):
    """Where torch's own run path misses them, as in a virtualenv that borrows torch from another."""
    program = consumer(language)
    new = twin_of_new(tmp_path / "new")
    borrower = tmp_path / "borrower"
    refuses("one of CUDA's libraries.*pip install", program, VIRTUAL_ENV=new, ATENBIND_CPU_ONLY=0)
    site = borrower / "lib/python3.14t/site-packages"
    copy(site_of(new) / "atenbind", site / "atenbind")
    refuses(f"cannot find libtorch {NEW}", program, VIRTUAL_ENV=borrower)
    write(site / "torch.pth", site_of(virtualenv(OLD)))
    refuses(f"built for libtorch {NEW}, but .* libtorch {OLD}", program, VIRTUAL_ENV=borrower)
    write(site / "torch.pth", site_of(new))
    shutil.move(site_of(new) / "nvidia", site)
    trains(NEW, program, VIRTUAL_ENV=borrower)


@pytest.mark.languages("fsharp")
def test_a_nuget_package_carries_the_shim(language, tmp_path):
    consumer(language)
    site, program = site_of(virtualenv(NEW)), tmp_path / "carrier"
    script = portable(language).publish_with_shim(site / "atenbind/lib", program)
    (made(tmp_path / "lib/python3.12/site-packages") / "torch").symlink_to(site / "torch")
    trains(NEW, program, VIRTUAL_ENV=tmp_path)
    trains(OLD, program, VIRTUAL_ENV=virtualenv(OLD))  # where the carried shim has no libtorch
    settings = {"VIRTUAL_ENV": tmp_path, "ATENBIND_CPU_ONLY": 1}
    said = run("dotnet fsi", script, cwd=script.parent, env=settings)
    assert f"libtorch {NEW}, loss {pythons_loss()}" in said


def test_a_bundle_runs_after_its_virtualenv_has_gone(language, tmp_path):
    apt_install("patchelf")
    new = twin_of_new(tmp_path / "new")
    if language == "c":
        libtorches.use(site_of(new) / "atenbind")
        run("cc", TESTS / "targets/c/consumer/main.c", *shim_flags(), "-o", "c")
    program = Path("c") if language == "c" else consumer(language)
    published = Path(f"{program}.published")  # F#'s program is a script beside such a folder
    bundled = published if published.exists() else program
    run(new / "bin/atenbind-bundle", "--cpu", bundled, "bundle")
    shutil.rmtree(new)
    moved = Path("bundle").rename("deployed.published").resolve()
    program = Path.cwd() / (
        shutil.copy(program, "deployed") if published.exists() else moved / language
    )
    said = clean(program, ATENBIND_CPU_ONLY=0, VIRTUAL_ENV=virtualenv(OLD))
    assert said == f"libtorch {NEW}" + ("\n" if language == "c" else f", loss {pythons_loss()}")


def test_the_workflow_is_valid():
    write("release.yml", doc_blocks("docs/publishing.md", "A workflow for releases", "yaml"))
    run(conda_install("actionlint", "actionlint") / "bin/actionlint", "release.yml")
