"""Each language's installer, on a small archive from a server that can misbehave."""

import hashlib
import io
import os
import platform
import random
import re
import shutil
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest
from harness.commands import atenbind, attempt, needs_linux, run
from harness.files import files_in, made, write
from harness.package import toolchain_of
from harness.places import RUN
from harness.serving import serving
from harness.workers import shared

pytestmark = [pytest.mark.publish, pytest.mark.languages("go", "haskell", "swift"), needs_linux]
HERE = RUN / "installers"
TOP = f"atenbind-runtime-2.14.1-linux-{platform.machine().replace('x86_', 'x').replace('aarch', 'arm')}"
NAME = f"{TOP}.tar.gz"
# It takes 2 MB as an archive, and 10 MB unpacked.
CONTENT = {"libatenbind.so": random.Random(0).randbytes(2 << 20), "atenbind/probe": bytes(8 << 20)}


def write_archive(folder, *entries):
    """Each entry is a name, and its bytes or the target of a link. Returns the checksum."""
    with tarfile.open(made(folder) / NAME, "w:gz") as archive:
        for name, content in entries:
            entry, is_link = tarfile.TarInfo(name), isinstance(content, Path)
            if is_link:
                entry.type, entry.linkname = tarfile.SYMTYPE, str(content)
            entry.mode, entry.size = 0o755, 0 if is_link else len(content)
            archive.addfile(entry, None if is_link else io.BytesIO(content))
    return hashlib.sha256((folder / NAME).read_bytes()).hexdigest()


@shared
def released():
    entries = ((f"{TOP}/{name}", content) for name, content in CONTENT.items())
    checksum = write_archive(HERE / "dist", *entries)
    write(HERE / "runtime.sha256", f"{checksum}  {NAME}")
    config = write(HERE / "atenbind.yaml", "portable: true", "only: [add.Tensor]")
    atenbind("generate --config", config)
    return checksum


@shared
def built(language):
    released()
    package = toolchain_of(language)(HERE / "out" / language, RUN / "publish" / language)
    package.compile_installer(HERE / language)
    return HERE / language


class Installer:
    def __init__(self, program):
        self.program, self.cache = program, Path("é cache").resolve()
        self.folder = self.cache / f"atenbind/runtime-{released()[:16]}"
        self.env = {"PATH": "/usr/bin:/bin", "XDG_CACHE_HOME": str(self.cache)}

    def start(self, source):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
        return subprocess.Popen([self.program, "--from", source], env=self.env, **pipes)

    def installs(self, source):
        self.has_installed(self.start(source))

    def has_installed(self, process):
        said = process.communicate(timeout=60)[0]
        assert process.returncode == 0 and f"nstalled in {self.folder}" in said, said
        found = {str(f.relative_to(self.folder)): f.read_bytes() for f in files_in(self.folder)}
        assert found == CONTENT and os.access(self.folder / "atenbind/probe", os.X_OK)
        return said

    def has_failed(self, process, pattern):
        said = process.communicate(timeout=60)[0]
        assert process.returncode and re.search(pattern, said), said
        assert not [*self.cache.glob("atenbind/*")]


@pytest.fixture
def installer(language):
    return Installer(built(language))


@pytest.fixture
def server(installer):
    with serving(HERE / "dist") as server:
        yield server


def test_it_downloads_once_with_progress(installer, server):
    assert "100" in installer.has_installed(installer.start(server.url)).partition("\n")[2]
    assert "Already" in installer.has_installed(installer.start(server.url))
    assert server.requests == [f"/{NAME}"]
    assert [*installer.cache.glob("atenbind/*")] == [installer.folder]


def test_it_takes_a_mirror_a_folder_or_a_file(installer, server):
    renamed = shutil.copy(HERE / "dist" / NAME, "-é copy.tgz")
    Path("link").symlink_to(renamed)
    mirrors = (f"{server.url}/{path}" for path in ("moved/", "encoded", f"deep/er/{NAME}"))
    for source in (*mirrors, HERE / "dist", os.path.relpath(HERE / "dist"), renamed, "link"):
        installer.installs(source)
        shutil.rmtree(installer.cache)


def test_the_cache_is_in_the_home_folder(installer):
    installer.env["HOME"] = installer.env.pop("XDG_CACHE_HOME")
    installer.folder = installer.cache / ".cache/atenbind" / installer.folder.name
    installer.installs(HERE / "dist")


def test_a_wrong_checksum_leaves_nothing(installer):
    other = write_archive(Path("other"), (f"{TOP}/libatenbind.so", b"another"))
    with serving("other") as server:
        for source in (server.url, "other"):
            installer.has_failed(
                installer.start(source), f"checksum {other}.* expects {released()}"
            )


def test_a_cut_download_or_a_missing_archive_leaves_nothing(installer, server):
    installer.has_failed(installer.start(f"{server.url}/cut"), f"cannot fetch {server.url}/cut/")
    installer.has_failed(installer.start(f"{server.url}/none.tar.gz"), "404")
    installer.has_failed(installer.start("missing"), "cannot fetch missing")
    installer.has_failed(installer.start(""), f"no address for {NAME}")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_an_interrupted_run_leaves_nothing(installer, server, ending):
    process = installer.start(f"{server.url}/stalled")
    assert server.has_stalled.wait(60) and [*installer.cache.glob("atenbind/*")]
    process.send_signal(ending)
    installer.has_failed(process, "Fetching")


def test_what_a_killed_run_left_is_never_used_and_is_removed(installer, server):
    with installer.start(f"{server.url}/stalled") as process:
        assert server.has_stalled.wait(60)
        process.kill()
    assert [*installer.cache.glob("atenbind/*")] and not installer.folder.exists()
    installer.installs(server.url)
    assert [*installer.cache.glob("atenbind/*")] == [installer.folder]


def test_several_runs_at_once_all_succeed(installer, server):
    for process in [installer.start(server.url) for _ in range(6)]:
        installer.has_installed(process)
    assert [*installer.cache.glob("atenbind/*")] == [installer.folder]


@pytest.mark.parametrize("size, step", [("1m", "fetch"), ("6m", "unpack")])
def test_a_full_disk_leaves_nothing(installer, server, size, step):
    mount = f'mount -t tmpfs -o size={size} disk "$XDG_CACHE_HOME"'
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    made(installer.cache)
    if attempt(*inside, mount, env=installer.env).returncode:
        pytest.skip("this system allows no mount in a namespace")
    script = f'{mount} && ! "$0" --from "$1" && cd "$XDG_CACHE_HOME" && echo left: atenbind/*'
    said = run(*inside, script, installer.program, server.url, env=installer.env, merged=True)
    assert f"cannot {step}" in said and said.endswith("left: atenbind/*\n")
    assert re.search("(?i)no space|enough space|failure writing|disk may be full", said), said


def test_no_name_in_an_archive_leads_out_of_its_folder(installer):
    """Even if the package holds that archive's checksum, which is put into a copy of the program."""
    outside, program = made("outside").resolve(), installer.program.read_bytes()
    climbing = [(f"{TOP}/../../../../outside/file", b"x")]
    linked = [(f"{TOP}/link", outside), (f"{TOP}/link/file", b"x")]
    installer.program = Path("installer").resolve()
    for entries in (climbing, linked):
        checksum = write_archive(Path("bad"), *entries)
        installer.program.write_bytes(program.replace(released().encode(), checksum.encode()))
        installer.program.chmod(0o755)
        installer.has_failed(installer.start("bad"), "cannot unpack")
        assert not files_in(outside)
