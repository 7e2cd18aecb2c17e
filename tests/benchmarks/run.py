"""Measures the bindings and the generator, and prints tables. Run it on an idle machine.

TARGETS limits the languages, and ROWS the rows of a part that takes turns:

    TARGETS=go ROWS='add_free threads' scripts/bench calls
"""

import argparse
import os
import resource
import subprocess
import unittest.mock

import pytest
from benchmarks.feature_programs import build_features
from harness.commands import apt_install, conda_install, run
from harness.files import emptied, made, write
from harness.libtorch import bundled, find_torchvision
from harness.package import LANGUAGES, bundled_package, toolchain_of
from harness.packages import HUB_CACHE, beside
from harness.places import ATENBIND, ROOT, SO, TESTS, WORK

BENCH = made(WORK / "bench")


def script(name, *words):
    command = [
        libtorch.interpreter,
        "-Wignore::FutureWarning",
        TESTS / f"benchmarks/{name}.py",
        *words,
    ]
    subprocess.run([*map(str, command)], check=True, cwd=ROOT)


def for_each_language(step):
    """Leaves out those that lack a compiler or the program."""
    for language in LANGUAGES:
        try:
            yield step(language)
        except pytest.skip.Exception as reason:
            print(f"skipped {language}: {reason}")


def programs(build=lambda package: package.program("bench")):
    """Each is named after its language, as its column will be."""

    def linked(language):
        link = made(BENCH / "programs") / language
        link.unlink(missing_ok=True)
        link.symlink_to(build(bundled_package(language)))
        return link

    return [*for_each_language(linked)]


def rounds():
    script("features", "time", *programs(build_features))


def calls():
    chart = ["--python", "--chart", BENCH / "calls.svg"]
    script("calls", *chart, libtorch.build_native("baseline"), library, *programs())


def instructions():
    apt_install("valgrind")
    script("instructions", libtorch.build_native("baseline"), library, *programs())


def with_published_models():
    folders = (str(beside(libtorch, name)) for name in ("transformers", "onnx"))
    os.environ.update(PYTHONPATH=":".join(folders), HUB_CACHE=str(HUB_CACHE))


def optimized():
    with_published_models()
    script("optimized", *programs(build_features))


def chat():
    with_published_models()
    script("chatting", bundled_package("go").example("chat"))


def inference():
    script("models", "inference", *programs())


def training():
    script("models", "training", *programs())


def parallel():
    os.environ["PYTHONPATH"] += f":{TESTS}/bindings/dist"  # for the example's twin in Python
    script("parallel", *programs(lambda package: package.example("parallel")))


def loading():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("OMP_NUM_THREADS")
        script("loading", BENCH)


def images():
    words = [
        TESTS / "benchmarks/images.py",
        bundled_package("go").program("images"),
        BENCH / "images",
    ]
    print(run(find_torchvision().interpreter, *words, env={"OMP_NUM_THREADS": None}))


def scaling():
    script("scaling", BENCH)


def memory():
    script("memory_works", BENCH / "model.pt", "write")
    script("memory", BENCH / "model.pt", *(path for path in programs() if path.name != "c"))


def allocators():
    apt_install("libmimalloc2.0")
    newer = conda_install("mimalloc", "mimalloc=3.4") / f"lib/libmimalloc.{SO}"
    rivals = [f"the shim's={library}", "mimalloc 2.0=libmimalloc.so.2", f"mimalloc 3.4={newer}"]
    script("allocators", libtorch.build_native("allocators"), BENCH, *rivals)


def generator():
    script("generator", ATENBIND, libtorch.folder, BENCH / "generator")


def cpu_seconds(step):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    step()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def builds():
    def row(language):
        package = toolchain_of(language)(ROOT / "out" / language, emptied(BENCH / "cold"))
        cold = cpu_seconds(package.build)
        (package.work / "built").unlink(missing_ok=True)  # it would keep the tool from running
        return f"| {language} | {cold:.1f} s | {cold / base:.2f}x | {cpu_seconds(package.build):.1f} s |"

    source = write(BENCH / "torch.cpp", "#include <torch/torch.h>")
    base = cpu_seconds(lambda: run("c++ -std=c++20 -O2 -c", source, *libtorch.includes, cwd=BENCH))
    print("\n| Cold build | CPU time | Ratio | Again, unchanged |\n|---|---|---|---|")
    print(f"| torch/torch.h | {base:.1f} s | 1 | |")
    for line in for_each_language(row):
        print(end="" if line.startswith("| c ") else f"{line}\n", flush=True)
    script("shim_build", ATENBIND, libtorch.folder, BENCH / "cold-shim", base)


if __name__ == "__main__":
    groups = {"models": "optimized chat inference", "features": "rounds generator"}
    parts = " ".join(groups.values())
    parts += " calls instructions training parallel loading images scaling memory allocators builds"
    told = "".join(f"\n{name} stands for: {each}" for name, each in groups.items())
    layout = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, formatter_class=layout)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"all by default: {parts}{told}")
    chosen = " ".join(groups.get(word, word) for word in parser.parse_args().parts) or parts
    if unknown := set(chosen.split()) - set(parts.split()):
        parser.error(f"there is no benchmark '{unknown.pop()}'; there are: {parts}")
    os.environ["CCACHE_DISABLE"] = "1"  # a cold build must be cold
    libtorch = bundled()
    library = libtorch.use_shim() / f"lib/libatenbind.{SO}"
    for part in chosen.split():
        with unittest.mock.patch.dict(os.environ):
            try:
                globals()[part]()
            except pytest.skip.Exception as reason:
                print(f"skipped {part}: {reason}")
