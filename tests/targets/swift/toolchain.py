"""How the tests build Swift."""

import json
import re
import shutil
import sys
import zlib
from pathlib import Path

import pytest
from harness.commands import attempt, commit, run, version
from harness.files import copy, emptied, is_fresh, read, write
from harness.package import Package, shim_variable
from harness.places import TESTS

MANIFEST = """// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "app",
  platforms: [.macOS(.v15)],
  dependencies: [.package(url: "file://{}", from: "1.2.3")],
  targets: [.executableTarget(name: "app", dependencies: [.product(name: "Torch", package: "torch")])]
)"""


def each_after(flag, words):
    return [item for word in words for item in (flag, word)]


class Toolchain(Package):
    """SwiftPM would compile the package again for each program, so they link its objects."""

    language, not_offered = "swift", ("scopes",)

    @staticmethod
    def set_up():
        if not shutil.which("swift"):
            pytest.skip("swift is not installed")
        if version(run("swift --version").partition("Swift version")[2]) < (6, 0):
            pytest.skip("swift is older than 6.0")

    @property
    def objects(self):
        sources = sorted(self.source.glob("Sources/*/*.swift"))
        return [self.work / f"build/release/{f.parent.name}.build/{f.name}.o" for f in sources]

    @property
    def includes(self):
        folders = [self.work / "build/release/Modules", *self.source.glob("Sources/C*")]
        return each_after("-I", [*folders, shim_variable("includedir")])

    @property
    def linked(self):
        libdir, libtorch = shim_variable("libdir"), Path(shim_variable("libtorch"), "lib")
        words = [*self.objects, "-L", libdir, "-latenbind", "-rpath", libdir]
        if (libtorch / "libstdc++.so.6").exists():
            words += ["-rpath", libtorch, "--no-as-needed", libtorch / "libstdc++.so.6"]
        return each_after("-Xlinker", words)

    def swiftc(self, module):
        cache = ["-module-cache-path", self.work / "modules"]
        return ["swiftc", "-swift-version", "6", "-wmo", "-module-name", module, *cache]

    def build(self):
        places = ["--package-path", self.source, "--scratch-path", self.work / "build"]
        run("swift build -c release", *places, "-Xswiftc", "-warnings-as-errors")

    def compile(self, source, output):
        if not is_fresh(output, source, self.work / "build/release/Modules", *self.objects):
            sources = [file for file in source.glob("*.swift") if file.name != "Package.swift"]
            flags = [
                "-O" if source.name in ("bench", "features") else "-Onone",
                "-warnings-as-errors",
            ]
            if source.name == "conformance":  # it calls the deprecated operators too
                flags += ["-Wwarning", "DeprecatedDeclaration"]
            flags += [*self.includes, *self.linked, "-o", output]
            run(*self.swiftc("Program"), *flags, *sources)

    def run_cases(self):
        # SwiftPM sees that a flag has changed, but not that the binding has.
        binding = zlib.crc32(b"".join(map(Path.read_bytes, self.objects)))
        flags = ["-warnings-as-errors", f"-DBINDING_{binding}", *self.includes]
        flags = each_after("-Xswiftc", flags)
        places = ["--package-path", self.here / "cases", "--scratch-path", self.work / "cases"]
        command = ["swift", "test", *places, "--disable-swift-testing", *flags, *self.linked]
        output = run(*command, env={"TORCH_IS_BUILT": 1}, merged=True)
        count, skipped = re.findall(r"Executed (\d+) tests?(?:, with (\d+) tests? skip)?", output)[
            -1
        ]
        return int(count) - int(skipped or 0), int(skipped or 0)

    def symbol_graphs(self, module, *flags):
        folder = emptied(self.work / "graphs" / module)
        triple = json.loads(run("swiftc -print-target-info"))["target"]["triple"]
        places = ["-output-dir", folder, "-module-cache-path", self.work / "modules"]
        places += self.includes
        chosen = ["-module-name", module, "-target", triple, "-skip-synthesized-members"]
        run("swift symbolgraph-extract", *chosen, *places, *flags)
        return sorted(folder.glob("*.json"))

    def public_names(self):
        graphs = self.symbol_graphs("Torch") + self.symbol_graphs("TorchPrivate")
        return run(sys.executable, TESTS / "compat/listers/swift.py", *graphs)

    def refusals(self, project):
        flags = "-typecheck -package-name torch -Iout/swift/Sources/CTorch -Iout/c/include".split()
        sources = ["app/App.swift", "kinds/Kinds.swift"]
        sources += project.glob("out/swift/Sources/Torch/*.swift")
        said = attempt(*self.swiftc("Torch"), *flags, *sources, cwd=project, merged=True).stdout
        return "\n".join(re.findall(r"^\S.* error: .*", said.replace(f"{project}/", ""), re.M))

    def publish_and_consume(self, program):
        assert "// License: Apache-2.0\n// Authors: Example & Co. é <" in read(
            self.source / "Package.swift"
        )
        repository, app = copy(self.source, self.work / "torch"), self.work / "app"
        run("git init -q", cwd=repository)
        commit("Release", cwd=repository)
        run("git tag 1.2.3", cwd=repository)
        copy(self.here / "consumer", app / "Sources/app")
        write(app / "Package.swift", MANIFEST.format(repository))
        run("swift build --cache-path", self.work / "cache", "--product", "app", cwd=app)
        shutil.copy(app / ".build/debug/app", program)

    def in_consumer(self, command, env):
        return run(command, cwd=self.work / "app", env=env)

    def compile_installer(self, output):
        sources = self.source.glob("Sources/*Install/*.swift")
        run(*self.swiftc("Install"), "-warnings-as-errors", "-o", output, *sources)
