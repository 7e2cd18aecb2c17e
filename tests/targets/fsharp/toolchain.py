"""How the tests build F#."""

import json
import os
import re
import shlex
import shutil
import zipfile
from pathlib import Path

from harness.commands import attempt, conda_install, put_on_path, run
from harness.files import is_fresh, made, read, write
from harness.package import Package, write_script
from harness.places import CACHE, SO, TESTS

SDK = CACHE / "dotnet/lib/dotnet"
# The compiler is a short-lived process, so the JIT's profiling and a heap per core only cost time.
COMPILING = ["env", "DOTNET_TieredPGO=0", "DOTNET_gcServer=0", "dotnet"]
RUNTIME = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}
IMPLICIT_USINGS = [
    "System",
    *(f"System.{name}" for name in "Collections.Generic IO Linq Threading.Tasks".split()),
]
FEED = '<packageSources><clear /><add key="feed" value="feed" /></packageSources>'


def compiler():
    (folder,) = SDK.glob("sdk/*/FSharp")
    return folder, [*COMPILING, folder / "fsc.dll", "--nologo", "--targetprofile:netcore"]


class Toolchain(Package):
    language = "fsharp"

    @staticmethod
    def set_up():
        """Always conda's SDK: any other loads a libstdc++ that is too old for conda's libtorch."""
        conda_install("dotnet", "dotnet-sdk=10")
        put_on_path(SDK)
        quiet = "DOTNET_CLI_TELEMETRY_OPTOUT DOTNET_NOLOGO"
        quiet += " DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"
        os.environ.update(dict.fromkeys([*quiet.split(), "MSBUILDDISABLENODEREUSE"], "1"))
        os.environ.update(DOTNET_ROOT=str(SDK), DOTNET_GENERATE_ASPNET_CERTIFICATE="false")

    @property
    def assembly(self):
        (name,) = (project.stem for project in self.source.glob("*.fsproj"))
        return self.work / f"artifacts/bin/{name}/release/{name}.dll"

    def msbuild(self, verb, project, *options):
        places = ["--disable-build-servers", "--artifacts-path", self.work / "artifacts"]
        return run(*COMPILING, verb, project, "-c", "Release", *places, *options)

    def build(self):
        if not is_fresh(self.work / "built", self.source):
            self.msbuild("build", self.source / "CSharp", f"-p:Optimize={self.optimise}")
            write(self.work / "built")

    @property
    def csharp_assembly(self):
        name = f"{self.assembly.stem}.CSharp"
        return self.work / f"artifacts/bin/{name}/release/{name}.dll"

    def compile_fsharp(self, source, program):
        """In alphabetical order, with Program.fs last."""
        sources = sorted(source.glob("*.fs"), key=lambda file: (file.name == "Program.fs", file))
        flags = ["--warnaserror+", "--nowin32manifest", f"-r:{self.assembly}"]
        run(*compiler()[1], *flags, "-o", program, *sources)

    def compile_csharp(self, source, program):
        """With the usings that a new project and the package would give it."""
        found = re.findall(
            r'<Using Include="(.*?)"(?: Alias="(.*?)")?', read(self.source / "Consumer.props")
        )
        names = [f"{alias} = {name}" if alias else name for name, alias in found]
        usings = (f"global using {name};" for name in [*IMPLICIT_USINGS, *names])
        sources = [*source.glob("*.cs"), write(program.with_name("Usings.cs"), *usings)]
        libraries = [self.assembly, self.csharp_assembly, compiler()[0] / "FSharp.Core.dll"]
        libraries += SDK.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")
        flags = [
            "-nologo",
            "-warnaserror",
            "-nullable:enable",
            *(f"-r:{each}" for each in libraries),
        ]
        run(
            *COMPILING,
            *SDK.glob("sdk/*/Roslyn/bincore/csc.dll"),
            *flags,
            f"-out:{program}",
            *sources,
        )
        shutil.copy(self.csharp_assembly, program.parent)

    def compile(self, source, output):
        """F# or C#. A project would take twice as long."""
        if is_fresh(output, source, self.assembly, self.csharp_assembly):
            return
        folder, tools = made(self.work / "programs" / output.name), compiler()[0]
        is_csharp = any(source.glob("*.cs"))
        (self.compile_csharp if is_csharp else self.compile_fsharp)(source, folder / "program.dll")
        for library in (self.assembly, tools / "FSharp.Core.dll"):
            shutil.copy(library, folder)
        write(folder / "program.runtimeconfig.json", json.dumps(RUNTIME))
        write_script(output, shlex.join([f"{SDK}/dotnet", f"{folder}/program.dll"]))

    def run_cases(self):
        report = Path("report.trx").resolve()
        settings = [f"-p:Binding={self.assembly}", "-p:Optimize=false"]
        places = ["--disable-build-servers", "--artifacts-path", self.work / "cases"]
        loggers = ["--logger", "console;verbosity=minimal", "--logger", f"trx;LogFileName={report}"]
        run("dotnet test", self.here / "cases", "-c", "Release", *places, *settings, *loggers)
        outcomes = re.findall(r'<UnitTestResult .*outcome="(\w+)"', read(report))
        return outcomes.count("Passed"), outcomes.count("NotExecuted")

    def public_names(self):
        return run(self.program(TESTS / "compat/listers/fsharp", "lister"))

    def refusals(self, project):
        names = re.findall('<Compile Include="(.*?)"', read(project / "out/fsharp/Atenbind.fsproj"))
        sources = [*(f"out/fsharp/{name}" for name in names), "app/App.fs", "kinds/Kinds.fs"]
        flags = ["--typecheckonly", "--target:library", "-o", "fsharp.dll"]
        said = attempt(*compiler()[1], *flags, *sources, cwd=project, merged=True).stdout
        return "\n".join(re.findall(".*: error .*", said.replace(f"{project}/", "")))

    def pack(self, *options):
        """NuGet never replaces a version that it has cached, and may use no feed but this one."""
        os.environ["NUGET_PACKAGES"] = str(self.work / "packages")
        write(self.work / "nuget.config", f"<configuration>{FEED}</configuration>")
        self.msbuild("pack", self.source, "-o", made(self.work / "feed"), *options)

    def new_project(self, source):
        app = made(self.work / "app")
        run("dotnet new console -lang 'F#' --no-restore --no-update-check", cwd=app)
        shutil.copy(source / "Program.fs", app)
        return app

    def script(self, source, reference):
        needs = [f'#i "nuget: {self.work}/feed"', f'#r "nuget: {reference}"']
        return write(self.work / "script.fsx", *needs, read(source / "Program.fs"))

    def publish_project(self, version, program):
        app = self.work / "app"
        run("dotnet add package Atenbind --version", version, cwd=app)
        run(*COMPILING, "publish", "--disable-build-servers", "-o", f"{program}.published", cwd=app)
        write_script(program, f'"{SDK}/dotnet" "$0.published/app.dll"')

    def publish_and_consume(self, program):
        self.pack("-warnaserror")
        with zipfile.ZipFile(self.work / "feed/Atenbind.1.2.3.nupkg") as package:
            assert {"lib/net10.0/Atenbind.xml", "README.md", "LICENSE"} <= set(package.namelist())
            fields = package.read("Atenbind.nuspec").decode()
        assert '<description>Tensors: 100% "portable"; $(really) &lt;b&gt;</description>' in fields
        assert "<authors>Example &amp; Co. é" in fields
        assert ">Apache-2.0</license>" in fields
        assert 'url="https://example.org/torch.git"' in fields
        self.new_project(self.here / "consumer")
        self.publish_project("1.2.3", program)

    def publish_runtime(self, archive):
        """Returns the feed, which then has all that NuGet's own would."""
        self.msbuild(
            "pack",
            self.source / "RuntimePackage",
            "-warnaserror",
            f"-p:Archive={archive}",
            "-o",
            self.work / "feed",
        )
        shutil.copy(*compiler()[0].glob("library-packs/FSharp.Core.*.nupkg"), self.work / "feed")
        return self.work / "feed"

    def publish_with_shim(self, folder, program):
        """The same project, from a package that carries the shim. Returns it as a script, too."""
        self.pack("--no-build", "-p:PackageVersion=1.2.4", f"-p:ShimFolder={folder}")
        self.publish_project("1.2.4", program)
        assert [*Path(f"{program}.published").glob(f"runtimes/*/native/libatenbind_backend.{SO}")]
        return self.script(self.here / "consumer", "Atenbind, 1.2.4")
