"""How the tests build C. The package is the shim, which is built already."""

import os
import re
import sys

from harness.commands import STRICT, apt_install, attempt, run
from harness.files import is_fresh, read, write
from harness.package import Package, shim_flags
from harness.places import TESTS


class Toolchain(Package):
    language = "c"

    def build(self):
        lines = ["#define ATB_WITH_PRIVATE", "#include <atenbind/everyday.h>"]
        header = write(self.work / "header.c", *lines, "#include <atenbind/builder.h>")
        for compiler in (["cc", "-std=c11", "-pedantic"], ["c++", "-xc++"]):
            run(*compiler, *STRICT, "-fsyntax-only", "-I", self.source / "include", header)

    def compile(self, source, output, *flags):
        level = "-O0" if (source / "adapters.c").exists() else "-O2"
        compiler = os.environ.get("CC", "cc")
        command = [compiler, "-std=gnu11", level, *STRICT, "-pthread", *source.glob("*.c"), *flags]
        command, last = [*command, *shim_flags(), "-o", output], output.with_suffix(".command")
        if not (is_fresh(output, source, self.source / "include") and read(last) == f"{command}\n"):
            run(*command)
            write(last, command)
        return output

    def run_cases(self, *flags):
        program = self.compile(self.here / "cases", self.work / "cases", "-lcmocka", *flags)
        output = run(*self.runner, program, merged=True)
        return len(re.findall(r"\[ +OK \]", output)), len(re.findall(r"SKIPPED \] \D", output)) // 2

    def public_names(self):
        apt_install("clang")
        return run(sys.executable, TESTS / "compat/listers/c.py", self.source / "include")

    def refusals(self, project):
        errors = ["implicit-function-declaration", "incompatible-pointer-types", "int-conversion"]
        flags = ["-std=c11", "-fsyntax-only", "-Iout/c/include", *(f"-Werror={e}" for e in errors)]
        said = attempt("cc", *flags, "app/app.c", "kinds/kinds.c", cwd=project).stderr
        return "\n".join(line for line in said.splitlines() if " error: " in line)
