"""How the tests build Go."""

import os
import re
import shutil

from harness.commands import attempt, conda_install, put_on_path, run, version
from harness.files import copy, emptied, made, read, write
from harness.package import Package
from harness.places import ROOT, TESTS


def write_module(folder, name, needed, place):
    needs = [f"require {needed} v0.0.0", f'replace {needed} => "{place}"']
    write(folder / "go.mod", f"module {name}", "go 1.25", *needs)


class Toolchain(Package):
    language = "go"

    @staticmethod
    def set_up():
        if not shutil.which("go") or version(run("go env GOVERSION")) < (1, 25):
            put_on_path(conda_install("go", "go-nocgo=1.26") / "bin")
            os.environ.setdefault("CC", "cc")
        os.environ.update(CGO_ENABLED="1", GOFLAGS="-buildvcs=false -modcacherw")
        os.environ.update(GOPROXY="off", GOTOOLCHAIN="local", GOWORK="off")

    def go(self, *words, **options):
        """Go's cache does not notice that pkg-config gives another answer, so this has its own."""
        return run("env", f"GOCACHE={self.work}/cache", "go", *words, **options)

    def module(self, source, name):
        folder = copy(source, emptied(self.work / "programs" / name))
        needed = re.search("^module (.*)", read(self.source / "go.mod"), re.M)[1]
        copy(ROOT / "examples/go/bpe", folder / "bpe")  # which two of the examples share
        write_module(folder, "examples", needed, self.source)
        return folder

    def build(self):
        self.go("build", "./...", cwd=self.source)

    def compile(self, source, output):
        self.go("build", "-gcflags=-e", "-o", output, cwd=self.module(source, output.name))

    def run_cases(self, *flags, only=""):
        module = self.module(self.here / "cases", "cases")
        self.go("test", "-c", "-vet=off", *flags, "-o", "cases", cwd=module)
        output = run(*self.runner, module / "cases", "-test.v", "-test.run", only, merged=True)
        return output.count("    --- PASS"), output.count("--- SKIP")

    def public_names(self):
        listing = ["list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./..."]
        lister = self.program(TESTS / "compat/listers/go", "lister")
        exports = self.go(*listing, cwd=self.source)
        public = re.findall(r"^(atenbind/torch(?:/\w+)?) ", exports, re.M)
        return run(lister, *public, input=exports)

    def refusals(self, project):
        write_module(project, "project", "atenbind/torch", "./out/go")
        for name in ("app", "kinds"):  # a Go package cannot share its folder with C
            shutil.copy(project / name / f"{name}.go", made(project / "go" / name))
        settings = {"PKG_CONFIG": "true", "CGO_CFLAGS": f"-I{project}/out/c/include"}
        settings["GOCACHE"] = self.work / "cache"
        said = attempt("go build -gcflags=-e ./go/...", cwd=project, env=settings).stderr
        return re.sub("^(#.*\n|go/)", "", said, flags=re.M)

    def compile_installer(self, output):
        self.go("build", "-o", output, "./cmd/install", cwd=self.source)

    @property
    def feed(self):
        proxy = {"GOPROXY": f"file://{self.work}/proxy", "GOSUMDB": "off"}
        return proxy | {"GOMODCACHE": self.work / "modules"}

    def publish_and_consume(self, program):
        assert "// Authors: Example & Co. é <" in read(self.source / "go.mod")
        proxy = self.work / "proxy/example.org/torch/@v"
        write(proxy / "list", "v1.2.3")
        write(proxy / "v1.2.3.info", '{"Version": "v1.2.3"}')
        shutil.copy(self.source / "go.mod", proxy / "v1.2.3.mod")
        copy(self.source, self.work / "example.org/torch@v1.2.3")
        run("zip -qrD", proxy / "v1.2.3.zip", "example.org", cwd=self.work)
        # Unpacking a module checks the proxy's limits on its names and sizes.
        app = copy(self.here / "consumer", self.work / "app")
        steps = ["mod init app", "get example.org/torch@v1.2.3"]
        steps += ["vet example.org/torch/...", "mod vendor"]
        for words in [*map(str.split, steps), ["build", "-o", program]]:
            self.go(*words, cwd=app, env=self.feed)
