"""How the tests build Haskell."""

import re
import shutil
import sys
import zlib

from harness.commands import apt_install, attempt, run, version
from harness.files import copy, made, read, write
from harness.package import Package
from harness.places import TESTS

GHC = ["-v0", "-package-env", "-"]


def cabal(folder, *words, **options):
    """With a home of its own, and no Hackage."""
    home = {"CABAL_DIR": folder / "cabal-home"}
    return run("cabal --config-file=/dev/null", *words, cwd=folder, env=home, **options)


def write_app(folder, needed, *options):
    head = ["cabal-version: 2.4", "name: app", "version: 0", "executable app", "  main-is: Main.hs"]
    rest = [f"  build-depends: base, {needed}", f"  ghc-options: -threaded {' '.join(options)}"]
    write(folder / "app.cabal", *head, *rest, "  default-language: Haskell2010")


class Toolchain(Package):
    language = "haskell"

    @staticmethod
    def set_up():
        is_there = shutil.which("ghc") and shutil.which("cabal")
        if not is_there or version(run("ghc --numeric-version")) < (9, 0):
            apt_install("ghc", "cabal-install")

    @property
    def name(self):
        return next(self.source.glob("*.cabal")).stem

    @property
    def database(self):
        return self.work / f"dist-newstyle/packagedb/ghc-{run('ghc --numeric-version').strip()}"

    @property
    def flags(self):
        return [*GHC, "-package-db", self.database, "-package", self.name]

    def build(self):
        project = self.work / "cabal.project"
        text = f'packages: "{self.source}"\npackage {self.name}\n  ghc-options: -Werror\n'
        text += "" if self.optimise else "  optimization: False\n"
        if not project.exists() or read(project) != text:
            project.write_text(text)
        cabal(self.work, "build", "--offline", "all")

    def ghc(self, source, *flags):
        objects = made(self.work / f"programs/{source.name}-{zlib.crc32(bytes(source))}")
        places = [f"-i{source}", "-outputdir", objects]
        run("ghc", *self.flags, "-Wall", "-Werror", *places, *flags, source / "Main.hs")

    def compile(self, source, output):
        """The parallel collector spins while it waits, which is slow on a busy machine."""
        self.ghc(source, "-threaded", "-rtsopts", "-with-rtsopts=-N2 -qg", "-o", output)

    def ghci(self, *lines):
        return run("ghci -ignore-dot-ghci", *self.flags, input="\n".join(lines), merged=True)

    def install_hspec(self):
        if attempt("ghc-pkg latest hspec").returncode:
            apt_install("libghc-hspec-dev")

    def run_cases(self):
        """They join the package's project. A flag given to cabal would build the package again."""
        self.install_hspec()
        cases = [f'packages: "{self.here}/cases"', "package cases", "  tests: True"]
        cases += ["  optimization: False", "  test-show-details: direct"]
        write(self.work / "cases.project", read(self.work / "cabal.project"), *cases)
        output = cabal(self.work, *"test --project-file=cases.project --offline -j1 cases".split())
        runs = re.findall(r"^(\d+) examples?, 0 failures(?:, (\d+) pending)?", output, re.M)
        skipped = sum(int(pending or 0) for _, pending in runs)
        return sum(int(count) for count, _ in runs) - skipped, skipped

    def public_names(self):
        return run(sys.executable, TESTS / "compat/listers/haskell.py", self.database)

    def refusals(self, project):
        """GHC stops at its first module with errors, unless it defers them."""
        flags = [*GHC, "-XHaskell2010", "-fno-code", "-fdefer-type-errors", "-Wno-dodgy-imports"]
        flags.append("-Wno-deprecations")  # a warning is no refusal
        sources = ["-iout/haskell/src", "app/App.hs", "kinds/Kinds.hs"]
        return attempt("ghc", *flags, *sources, cwd=project, merged=True).stdout

    def publish_and_consume(self, program):
        feed, home = made(self.work / "feed"), {"CABAL_DIR": self.work / "home"}
        write(self.work / "home/config", "repository feed", f"  url: file+noindex://{feed}")
        assert "No errors or warnings" in run("cabal check", cwd=self.source, env=home)
        run("cabal sdist --builddir", self.work / "dist", "-o", feed, cwd=self.source, env=home)
        texts = (f"torch-1.2.3/{name}" for name in ("README.md", "LICENSE", "LICENSE-atenbind"))
        run("tar -tf", feed / "torch-1.2.3.tar.gz", *texts)
        assert " Example & Co. é <torch@example.org>\n" in read(self.source / "torch.cabal")
        app = copy(self.here / "consumer", self.work / "app")
        write_app(app, "torch ^>=1.2.3", "-Wall", "-Werror")
        write(app / "cabal.project", "packages: .", "package *", "  optimization: False")
        run("cabal build app", cwd=app, env=home)
        shutil.copy(run("cabal list-bin app", cwd=app, env=home).strip(), program)

    def in_consumer(self, command, env):
        return run(command, cwd=self.work / "app", env=env | {"CABAL_DIR": self.work / "home"})

    def compile_installer(self, output):
        source, flags = self.source / "installer", ["-Wall", "-Werror", "-threaded"]
        places = [f"-i{source}", "-outputdir", made(self.work / "installer"), "-o", output]
        run("ghc", *GHC, *flags, *places, source / "Main.hs")
