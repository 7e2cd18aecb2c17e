"""The fixtures that tests ask for, and how tests are ordered and reported. See CONTRIBUTING.md."""

import os
from unittest import mock

import pytest

pytest.register_assert_rewrite("harness", "targets", "shipping.release")

from harness import libtorch as libtorches
from harness.package import LANGUAGES, bundled_package, toolchain_of
from harness.places import ROOT
from harness.workers import locked


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    """Each test starts in an empty folder outside the checkout, and may change the environment."""
    folder = tmp_path / "é test"
    folder.mkdir()
    monkeypatch.chdir(folder)
    with mock.patch.dict(os.environ, TMPDIR=str(tmp_path)):
        yield


@pytest.fixture
def libtorch():
    """The bundled release of PyTorch."""
    return libtorches.bundled()


@pytest.fixture
def shim(libtorch):
    """The prefix of a shim built from out/c, which pkg-config and PyTorch's Python now find."""
    return libtorch.use_shim()


@pytest.fixture
def fixtures(libtorch):
    """A folder with the files that PyTorch wrote, and the library of an extension."""
    return libtorch.use_fixtures()


@pytest.fixture
def toolchain(language):
    """The language's subclass of Package, with its compiler installed."""
    return toolchain_of(language)


@pytest.fixture
def package(language, shim):
    """The language's package in out/, built. Build tools share no folder, so tests take turns."""
    with locked(f"package-{language}"):
        yield bundled_package(language)


def pytest_generate_tests(metafunc):
    if "language" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("languages")
        metafunc.parametrize("language", only.args if only else LANGUAGES)


def rank_of(item):
    mark = item.get_closest_marker("long")
    return (*mark.args, 1)[0] if mark else 0


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Leaves out what TARGETS does. The tests that would wait for each other share a worker."""
    chosen = []
    for item in items:
        language = item.callspec.params.get("language") if hasattr(item, "callspec") else None
        if "package" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(language))
        if language in (None, *LANGUAGES):
            chosen.append(item)
    items[:] = sorted(chosen, key=rank_of, reverse=True)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    """Shows what the tests printed, and why any was skipped. The failures follow, and come last."""
    stats = terminalreporter.stats
    notes = [(report.nodeid, report.capstdout) for report in stats.get("passed", [])]
    notes += [(report.nodeid, report.longrepr[2]) for report in stats.get("skipped", [])]
    terminalreporter.section("what was measured, and what was skipped")
    for name, text in sorted(note for note in notes if note[1]):
        lines = text.replace(f"{ROOT}/", "").strip().splitlines()
        terminalreporter.line("\n    ".join([name.partition("@")[0], *lines]))
    yield
