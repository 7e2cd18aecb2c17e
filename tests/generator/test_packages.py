"""What atenbind.yaml says about the packages: versions, runtime archives, READMEs and doctor's list."""

import re
import runpy
from pathlib import Path

import pytest
from harness.cli import gives, has_line
from harness.commands import atenbind, attempt
from harness.files import read, text_in, write
from harness.places import ATENBIND, ROOT
from packaging.requirements import Requirement
from packaging.version import Version

pytestmark = pytest.mark.cli
CHECKSUM, ARCHIVE = "0123456789abcdef" * 4, "atenbind-runtime-2.14.1-linux-x64.tar.gz"
GO_MODULE = "settings: {go: {module: example.org/torch}}"


def configure(*fields, more=()):
    package = ["package:", *(f"  {field}" for field in fields)] if fields else []
    write("atenbind.yaml", "portable: true", "only: [add.Tensor]", *more, *package)


def generate(*fields, more=()):
    configure(*fields, more=more)
    atenbind("generate")


def wheel_of(version):
    """The requirement that users are given, and the wheels' versions for two releases of torch."""
    generate(f"version: {version}", "wheel: shim")
    for_release = runpy.run_path(ROOT / "targets/shim/wheel/build_shim.py")["for_release"]
    projects = (for_release(read("out/c/pyproject.toml"), torch) for torch in ("2.9.1", "2.10.0"))
    versions = [Version(re.search('^version = "(.*)"', text, re.M)[1]) for text in projects]
    return Requirement(re.search('pip install "(.*)"', read("out/go/README.md"))[1]), versions


def test_each_version_gets_its_own_wheels_and_they_keep_their_order():
    stages = ["-alpha", "-beta.1", "-beta.2", "-rc10", ""]
    wheels = [wheel_of(f"0.1.0{stage}") for stage in stages]
    every = [version for _, versions in wheels for version in versions]
    assert every == sorted(set(every))
    for requirement, versions in wheels:
        assert [*requirement.specifier.filter(every)] == versions


def test_a_prerelease_is_spelled_in_each_ecosystems_way():
    fields = ["version: 0.1.0-beta.1", "wheel: shim", "repository: https://example.org/torch.git"]
    generate(*fields, more=[GO_MODULE])
    assert has_line("out/go/README.md", r"go get example.org/torch@v0\.1\.0-beta\.1$")
    assert 'from: "0.1.0-beta.1"' in read("out/swift/README.md")
    assert "<Version>0.1.0-beta.1</Version>" in read("out/fsharp/Atenbind.fsproj")
    assert has_line("out/haskell/torch.cabal", r"version: +0\.1\.0$")
    assert has_line("out/haskell/torch.cabal", r"x-prerelease: +beta\.1$")
    assert "candidate" in read("out/haskell/README.md")
    assert has_line("out/c/conda/recipe.yaml", r' +version: "0\.1\.0b1"$')
    for version in (
        "0.1.0-",
        "0.1.0-beta.",
        "0.1.0-beta.01",
        "0.1.0-nightly",
        "0.1.0-rc.1.2",
        "0.1",
    ):
        configure(f"version: {version}")
        gives(2, "atenbind.yaml:4:12: error: 'version' must be three numbers", "generate")


def test_names_keep_their_letters_and_text_stays_text():
    generate(r'authors: [José 李, "a\u202eb\u2028c"]', "description: '${{ env.HOME }} {% x %}'")
    for path in ("out/go/go.mod", "out/swift/Package.swift"):
        assert "// Authors: José 李, aU+202EbU+2028c\n" in read(path)
    summary = re.search('summary: "(.*)"', read("out/c/conda/recipe.yaml"))[1]
    assert summary.encode().decode("unicode_escape") == "${ { env.HOME }} { % x %}"


def test_a_readme_names_only_what_its_reader_can_get():
    generate()
    said = text_in(*Path("out").glob("*/README.md"))
    assert not re.search("go get|pip install|cmd/install|dotnet add package \\S+ --version", said)
    assert "-replace atenbind/torch=" in said and not Path("out/go/cmd").exists()
    write("runtime.sha256", f"{CHECKSUM}  {ARCHIVE}")
    generate("wheel: shim", "documentation: https://example.org/docs/", more=[GO_MODULE])
    for language in ("go", "haskell", "fsharp", "swift"):
        said = read(f"out/{language}/README.md")
        assert re.findall("pip install .*", said) == ['pip install "shim"'] and "CPU build" in said
        assert "out/" not in said or language == "swift"  # which needs `repository`
        pages = re.findall(r"\(https://example.org/docs/(.*?)\)", said)
        assert f"{language}.md" in pages and all((ROOT / "docs" / page).exists() for page in pages)


def test_checksums_are_read_as_people_save_them():
    other = f"{'f' * 64}  atenbind-runtime-2.14.1-win-x64.tar.gz"
    write("runtime.sha256", f"{CHECKSUM}  {ARCHIVE}", other)
    generate("version: 1.2.3", "runtime_url: https://example.org/v{version}/")
    assert 'const address = "https://example.org/v1.2.3"' in read("out/go/cmd/install/release.go")
    saved = f"\ufeff# Sums\r\n{CHECKSUM.upper()} *dist\\{ARCHIVE} \r\n\r\n{other}"
    Path("runtime.sha256").write_bytes(saved.encode())
    gives(0, "up to date", "check")
    wrong = [f"{CHECKSUM[1:]}  {ARCHIVE}", CHECKSUM, f"{CHECKSUM}  shim.whl", other]
    for line in [*wrong, f'{CHECKSUM}  atenbind-runtime-1-"-x.tar.gz']:
        write("runtime.sha256", other, line)
        gives(2, "runtime.sha256:2:1: error:", "generate")
    Path("runtime.sha256").unlink()
    for url in ("example.org/x", "https://example.org/{version}", 'https://example.org/$(x)"'):
        configure(f"runtime_url: {url}")
        gives(2, "atenbind.yaml:4:16: error: 'runtime_url'", "generate")


def test_doctor_lists_what_stands_before_publishing():
    def needs():
        section = (
            attempt(ATENBIND, "doctor").stdout.partition("before publishing")[2].split("\n\n")[0]
        )
        return re.findall(r"Set '(\w+)'", section) + re.findall("runtime.sha256|Nothing", section)

    configure()
    texts = ["version", "license", "authors", "description", "repository", "documentation"]
    assert needs() == [*texts, "runtime_url", "package", "module", "package"]
    fields = ["version: 1.0.0", "license: MIT", "authors: A", "description: B"]
    fields += [f"{key}: https://example.org/x" for key in (*texts[4:], "runtime_url")]
    configure(*fields, more=["targets: [go]", "settings: {go: {module: torch}}"])
    assert needs() == ["module", "runtime.sha256"]
    write("runtime.sha256", f"{CHECKSUM}  {ARCHIVE}")
    configure(*fields, more=["targets: [go]", GO_MODULE])
    assert needs() == ["Nothing"]
