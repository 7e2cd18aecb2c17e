"""How the tests build a language. Each tests/targets/NAME/toolchain.py has a subclass."""

import importlib
import os
import shlex

import pytest

from .commands import atenbind, run
from .files import made, read, write
from .places import ROOT, TESTS, WORK
from .workers import shared

BUNDLED = sorted(file.parent.name for file in ROOT.glob("targets/*/target.lua"))
LANGUAGES = os.environ.get("TARGETS", "").split() or BUNDLED
SMOKE = read(TESTS / "harness/reference/smoke.txt")  # what each language's `smoke` prints


class Package:
    """A generated package in `source`. All that is built from it goes to `work`."""

    language = None
    runner = ()  # the emulator that its cases run under
    not_offered = ()  # the parts of `atenbind conform` that the language has no use for

    def __init__(self, source, work, optimise=True):
        self.source, self.work, self.optimise = source, made(work), optimise
        self.here = TESTS / "targets" / self.language

    @staticmethod
    def set_up():
        """Finds or installs the compiler, and sets the environment. It may skip the test."""

    def build(self):
        """Compiles the package, with warnings as errors."""
        raise NotImplementedError

    def compile(self, source, output):
        """Makes an executable of the sources in a folder."""
        raise NotImplementedError

    def run_cases(self):
        """Runs the folder `cases`, with FIXTURES set. Returns how many passed and were skipped."""
        raise NotImplementedError

    def public_names(self):
        """A line for each: the name, a tab, and its signature."""
        raise NotImplementedError

    def refusals(self, project):
        """The errors of the callers in a project's app/ and kinds/, each with FILE:LINE."""
        raise NotImplementedError

    def publish_and_consume(self, program):
        """Publishes to a feed in `work`, and builds the folder `consumer` from that feed."""
        raise NotImplementedError

    def compile_installer(self, output):
        """Makes an executable of a portable package's installer, if the language has one."""
        raise NotImplementedError

    def in_consumer(self, command, env):
        """Runs a command in the project that publish_and_consume made, as its user would."""
        raise NotImplementedError

    def program(self, source, name=None):
        """Builds a folder, by default one beside toolchain.py, and returns the executable."""
        source = self.here / source
        if not source.is_dir():
            pytest.skip(f"there is no {source}")
        output = made(self.work / "bin") / (name or source.name)
        self.compile(source, output)
        return output

    def example(self, name):
        return self.program(ROOT / "examples" / self.language / name)

    def driver(self, *flags):
        """The conformance driver. The flags choose the operators."""
        target = self.here / "conformance"
        atenbind("generate --no-config --target", target, "-o", self.work, *flags)
        return self.program(self.work / "conformance", "driver")

    def check_smoke(self):
        assert run(self.program("smoke")) == SMOKE


def toolchain_of(language):
    toolchain = importlib.import_module(f"targets.{language}.toolchain").Toolchain
    toolchain.set_up()
    return toolchain


@shared
def build_bundled(language, work):
    toolchain_of(language)(ROOT / "out" / language, work / language).build()


def bundled_package(language, work=WORK):
    build_bundled(language, work)
    return toolchain_of(language)(ROOT / "out" / language, work / language)


def small_package(language, out):
    """One that was generated into the folder `out`, and whose speed does not matter."""
    package = toolchain_of(language)(out / language, out / f"{language}-work", optimise=False)
    package.build()
    return package


def shim_variable(name):
    return run("pkg-config", f"--variable={name}", "atenbind").strip()


def shim_flags():
    return shlex.split(run("pkg-config --cflags --libs atenbind"))


def write_script(path, command):
    write(path, "#!/bin/sh", f'exec {command} "$@"').chmod(0o755)
