"""libFuzzer on each reader of outside data."""

import os
import re
import struct

import pytest
from harness import libtorch as libtorches
from harness.commands import apt_install, run
from harness.files import copy, made, read, text_in, write
from harness.places import ROOT, SO, TESTS, WORK
from harness.workers import shared

pytestmark = pytest.mark.fuzz
FUZZ, BACKEND = WORK / "fuzz", ROOT / "targets/shim/backend"
CORPUS, PROGRAMS = FUZZ / "corpus", FUZZ / "tests/fuzz"


@shared
def build_fuzzers():
    apt_install("clang", "libclang-rt-dev", "nlohmann-json3-dev", "zlib1g-dev")
    if not (FUZZ / "build.ninja").exists():
        options = ["-Dfuzz=true", "-Dtests=disabled", "-Doptimization=1", "-Db_lundef=false"]
        run("meson setup", FUZZ, ROOT, *options, env={"CC": "clang", "CXX": "clang++"})
    run("meson compile -C", FUZZ)


@shared
def plant_seeds():
    snapshot = read(libtorches.SNAPSHOT)
    for index, schema in enumerate(re.findall("^operator (.*)", snapshot, re.M)[::30]):
        write(CORPUS / f"schema/{index}", schema)
    fixtures = text_in(*(TESTS / f"golden/fixtures/{name}.yaml" for name in ("types", "defaults")))
    operators = [f"operator {each}" for each in re.findall("^- func: ([a-z].*)", fixtures, re.M)]
    head = re.findall("^(?! |operator|end).+", snapshot, re.M)
    write(CORPUS / "snapshot/seed", *head, *operators, "end")
    copy(ROOT / "templates/starter/templates", CORPUS / "template")
    header = b'{"__metadata__":{"a":"b"},"x":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}}'
    content = struct.pack("<Q", len(header)) + header + b"data"
    (made(CORPUS / "safetensors") / "seed").write_bytes(content)
    kit = {"PYTHONPATH": ROOT / "targets/conformance"}
    libtorches.bundled().python(TESTS / "fuzz/seeds.py", CORPUS, env=kit)
    libtorches.bundled().python(TESTS / "fuzz/program_seeds.py", made(CORPUS / "program"))


def build_loader_fuzzer(libtorch, reader):
    """The loader's readers come built already."""
    loader = "folders items load names numpy rebuild_torch storage_ids torch_formats values"
    sources = [TESTS / f"fuzz/{name}.cpp" for name in ("entry", "stand_ins", reader)]
    functions = ("file_kinds", "files", "model_tensors", "stored_tensors")
    sources += [BACKEND / f"functions/{name}.cpp" for name in functions]
    sources += [BACKEND / f"parts/weights/{name}.cpp" for name in loader.split()]
    flags = ["-DATB_WITHOUT_EXPORT"]
    if reader == "program":
        part = "aliasing control_flow expression inputs link numbers operators parse_expression port_names"
        part += " read_graph read_package read_program run schema text wrappers"
        sources += [BACKEND / f"parts/export/{name}.cpp" for name in part.split()]
        flags = ["-Wl,--unresolved-symbols=ignore-all", "-no-pie"]
    lib = libtorch.folder / "lib"
    run(
        *"clang++ -std=c++20 -gline-tables-only -fsanitize=fuzzer,address,undefined".split(),
        *f"-fno-sanitize=vptr -fno-sanitize-recover=all -DNDEBUG -DHARNESS=read_{reader}".split(),
        *flags,
        *["-DATB_WITHOUT_SAFETENSORS", "-I", ROOT / "out/c/include", *libtorch.includes],
        *[
            libtorches.as_one_unit(FUZZ / f"{reader}.cpp", sources),
            PROGRAMS / "libreaders.a",
            "-lz",
        ],
        *[lib / f"libc10.{SO}", lib / f"libtorch_cpu.{SO}", f"-Wl,-rpath,{lib}"],
        *["-Wl,--allow-shlib-undefined", "-o", PROGRAMS / f"fuzz_{reader}"],
    )


@pytest.mark.parametrize(
    "reader",
    "schema snapshot template safetensors index pickle archive npy weights program".split(),
)
def test_fuzz(libtorch, reader):
    build_fuzzers()
    plant_seeds()
    if reader in ("weights", "program"):
        build_loader_fuzzer(libtorch, reader)
    limits = [f"-max_total_time={os.environ.get('FUZZ_SECONDS', 180)}", "-timeout=10"]
    command = [PROGRAMS / f"fuzz_{reader}", CORPUS / reader, f"-artifact_prefix={FUZZ}/{reader}-"]
    print(re.search("^Done (.*)", run(*command, *limits, merged=True, timeout=None), re.M)[1])
