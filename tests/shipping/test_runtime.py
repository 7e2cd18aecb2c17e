"""The runtime archive, and each way from nothing to a trained model."""

import hashlib
import os
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import libtorch as libtorches
from harness.commands import conda_install, needs_linux, run
from harness.files import doc_blocks, made, read, write
from harness.serving import serving
from harness.workers import locked
from shipping.release import (
    ADDRESS,
    ARCHIVE,
    NEW,
    OLD,
    consumer,
    packages,
    portable,
    refuses,
    runtime_archive,
    shim_sources,
    trains,
    virtualenv,
)

pytestmark = pytest.mark.publish
MOST_BYTES, MOST_COMMANDS, LEARNED = 200e6, 4, "f(10) = 29.0\n"


def readme(language, heading, kind):
    return doc_blocks(packages() / language / "README.md", heading, kind)


def installing(language):
    return [line for line in readme(language, "Install", "sh").splitlines() if "pip" not in line]


def size_of(*files):
    return sum(file.stat().st_size for file in files)


def run_with_only(tools, commands, **variables):
    """In a new home, and with nothing else on PATH. Returns what the last command prints."""
    path, app = made("bin").resolve(), made("app")
    for tool in tools.split():
        (path / tool).symlink_to(shutil.which(tool))
    settings = {"PATH": path, "HOME": made("home").resolve(), "OMP_NUM_THREADS": 1} | variables
    start = ["env", "-i", *(f"{name}={value}" for name, value in settings.items())]
    assert len([command for command in commands if isinstance(command, str)]) <= MOST_COMMANDS
    for command in commands:
        said = run(*start, *command.split(), cwd=app) if isinstance(command, str) else command(app)
    return said


def test_the_archive_has_the_cpus_libraries_their_licences_and_a_checksum():
    archive = runtime_archive()
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert read(f"{archive}.sha256") == f"{checksum}  {ARCHIVE}\n"
    assert len([*archive.parent.iterdir()]) == 2
    with tarfile.open(archive) as content:
        entries = [entry for entry in content if not entry.isdir()]
    names = {entry.name.partition("/")[2] for entry in entries}
    assert all(entry.isfile() for entry in entries)
    assert {"libatenbind.so", "libatenbind_backend.so", "libtorch_cpu.so", "libc10.so"} < names
    assert {f"licenses/torch-{NEW}/LICENSE", "licenses/shim/LICENSE-atenbind"} < names
    assert any(re.match("licenses/nvidia_cuda_runtime-.*/License.txt", name) for name in names)
    assert not [name for name in names if re.match(r"lib(torch_cuda|python|stdc|c\.so)", name)]
    size = sum(entry.size for entry in entries)
    print(f"{size_of(archive) // 10**6} MB, and {size // 10**6} MB unpacked")


@needs_linux
def test_no_archive_is_made_without_its_licences(shim):
    command = [shim / "bin/atenbind-bundle", "--runtime", "dist"]
    assert re.search("no licence was found for .*--license", run(*command, status=1, merged=True))
    assert "no licence none" in run(*command, "--license", "none", status=1, merged=True)
    assert not [*Path("dist").iterdir()]


@pytest.mark.long
@pytest.mark.languages("go")
def test_a_new_module_trains_with_no_python_and_no_cpp_compiler(language):
    consumer(language)
    package, program = portable(language), readme(language, "Train a model", "go")
    commands = ["go mod init app", *installing(language)]
    commands += [lambda app: write(app / "main.go", program), "go run ."]
    settings = package.feed | {name: os.environ[name] for name in ("CGO_ENABLED", "GOFLAGS")}
    with locked("address"), serving(runtime_archive().parent, ADDRESS) as server:
        said = run_with_only(
            "go cc as ld", commands, CC="cc", GOCACHE=package.work / "cache", **settings
        )
    downloaded = server.sent + size_of(*package.work.glob("proxy/**/*.zip"))
    assert said == LEARNED and server.requests == [f"/v1.2.3/{ARCHIVE}"]
    assert downloaded < MOST_BYTES
    print(f"{downloaded // 10**6} MB of downloads")


@pytest.mark.long
@pytest.mark.languages("fsharp")
def test_a_new_project_trains_with_no_python_and_no_cpp_compiler(language):
    consumer(language)
    package, program = portable(language), readme(language, "Train a model", "csharp")
    with locked("nuget-feed"):
        feed = package.publish_runtime(runtime_archive())
    with zipfile.ZipFile(feed / "Atenbind.Runtime.linux-x64.1.2.3.nupkg") as content:
        assert f"licenses/torch-{NEW}/LICENSE" in content.namelist()
        assert b'id="Atenbind" version="[1.2.3]"' in content.read(content.namelist()[1])
    sources = f'<packageSources><clear /><add key="feed" value="{feed}" /></packageSources>'
    write("nuget.config", f"<configuration>{sources}</configuration>")
    commands = ["dotnet new console --no-update-check", *installing(language)]
    commands += [lambda app: write(app / "Program.cs", program), "dotnet run"]
    settings = {name: value for name, value in os.environ.items() if re.match("DOTNET|MSB", name)}
    assert run_with_only("dotnet", commands, UseSharedCompilation="false", **settings) == LEARNED
    downloaded = size_of(*Path("home").glob(".nuget/packages/*/*/*.nupkg"))
    assert size_of(runtime_archive()) / 2 < downloaded < MOST_BYTES
    print(f"{downloaded // 10**6} MB of downloads")
    # A script finds the runtime where NuGet unpacked it.
    needs = [f'#i "nuget: {feed}"', '#r "nuget: Atenbind.Runtime.linux-x64, 1.2.3"']
    write("script.fsx", *needs, readme(language, "Train a model", "fsharp"))
    home = {"HOME": Path("home").resolve(), "NUGET_PACKAGES": None}
    assert run("dotnet fsi script.fsx", env=home) == LEARNED


@pytest.mark.long
@pytest.mark.languages("haskell", "swift")
def test_the_readmes_command_fills_the_cache_which_is_searched_last(language, tmp_path):
    program, cache = consumer(language), {"XDG_CACHE_HOME": tmp_path}
    refuses("run this once", program, **cache)
    with locked("address"), serving(runtime_archive().parent, ADDRESS):
        assert "Installed in" in portable(language).in_consumer(*installing(language), env=cache)
    trains(NEW, program, ATENBIND_CPU_ONLY="", **cache)
    trains(OLD, program, VIRTUAL_ENV=virtualenv(OLD), **cache)


@needs_linux
@pytest.mark.long(3)
@pytest.mark.languages("go")
def test_the_conda_recipe_builds_a_shim_that_programs_find(language, tmp_path):
    """It is built quickly, and with only the parts that need another package."""
    rattler = conda_install("rattler-build", "rattler-build") / "bin/rattler-build"
    parts = libtorches.without_parts(shim_sources(), "weights", "safetensors")
    options = " ".join([*libtorches.QUICK, "-Dcpp_args=-O0", "-Dwerror=true", *parts])
    flags = ["-c", "conda-forge", "--output-dir", tmp_path / "channel"]
    flags += ["--variant", f"meson_options={options}", "--package-format", "conda:1"]
    with locked("shim"):
        run(rattler, "build", "--recipe", shim_sources() / "conda/recipe.yaml", *flags, merged=True)
    (package,) = tmp_path.glob("channel/linux-*/example-shim-1.2.3-*.conda")
    channels = ["--override-channels", "-c", package.parents[1], "-c", "conda-forge"]
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]))
    run(
        conda,
        "create",
        "-y",
        "-q",
        "-p",
        tmp_path / "env",
        *channels,
        "example-shim",
        "libtorch=*=cpu*",
    )
    assert not [*tmp_path.glob("env/bin/python*")]
    trains(NEW, consumer(language), CONDA_PREFIX=tmp_path / "env")
