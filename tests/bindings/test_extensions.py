"""Bindings of operators outside aten: an extension's, libtorch's own, and torchvision's."""

import re
import textwrap

import pytest
from harness.cli import gives
from harness.commands import STRICT, atenbind, run
from harness.files import copy_data, emptied, files_in, read, text_in, write
from harness.libtorch import find_torchvision, use
from harness.package import LANGUAGES, shim_flags, small_package
from harness.places import ROOT, SO, TESTS, WORK
from harness.workers import shared

HERE, EXTENSION, REGISTERED = TESTS / "bindings", WORK / "extension", WORK / "registered"
REFERENCE = HERE / "registered/reference.py"


@shared
def subset_shim(libtorch):
    lines = [f"extensions: ['{HERE}/extension/myops.yaml']", "only: ['myops::*', add.Tensor]"]
    lines.append("settings:")
    for file in TESTS.glob("targets/*/extension/settings.yaml"):
        lines += [f"  {file.parents[1].name}:", textwrap.indent(read(file), "    ")]
    atenbind("generate --config", write(EXTENSION / "atenbind.yaml", *lines))
    return libtorch.install_small_shim(EXTENSION / "out/c", EXTENSION / "shim")


@pytest.mark.extension
@pytest.mark.long(2)
def test_parts_that_were_left_out_say_so(libtorch):
    use(subset_shim(libtorch))
    calls = ['atb_load_script_module(0, "x", 0)', 'atb_load_safetensors_metadata(0, "x")']
    body = [f"  puts({call}->message);" for call in calls]
    write("main.c", "#include <atenbind.h>", "#include <stdio.h>", "int main(void) {", *body, "}")
    run("cc main.c", *shim_flags())
    assert re.findall(r"-D(\w+)=enabled", run("./a.out")) == ["models", "safetensors"]


@pytest.mark.extension
def test_an_extension_runs_under_other_package_names(language, libtorch, fixtures):
    use(subset_shim(libtorch))
    program = small_package(language, EXTENSION / "out").program("extension")
    assert run(program, fixtures / "libmyops.so") == read(HERE / "extension/expected.txt")


@pytest.mark.extension
def test_the_golden_fixtures_compile(language, libtorch):
    use(subset_shim(libtorch))
    names = "keywords near_collisions types defaults strings trees".split()
    out = EXTENSION / "golden"
    write("all.yaml", *(read(TESTS / f"golden/fixtures/{name}.yaml") for name in names))
    atenbind("generate --yaml all.yaml --target", language, "-o", out)
    small_package(language, out)
    if language == "c":  # the shim's C++ needs operators that exist, but its C does not
        sources = out.glob("c/generated/*.c")
        run("cc -std=c11", *STRICT, "-fsyntax-only", "-I", out / "c/include", *sources)


@shared
def bind_all_registered(libtorch):
    """To share the builds, these bindings also have the object type of tally.yaml."""
    data = copy_data(emptied(REGISTERED / "data"))
    write(data / "libtorch-decls/runtime/tally.yaml", read(HERE / "registered/tally.yaml"))
    write(data / "targets/shim/backend/functions/tally.h", read(HERE / "registered/tally.h"))
    listing = write(REGISTERED / "all.yaml", libtorch.python(REFERENCE, "schemas").rstrip())
    flags = ["--no-config", "--keep-going", "--only=*::*", "--yaml", listing]
    flags += ["-o", REGISTERED / "out"]
    log = atenbind("generate", *flags, env={"ATENBIND_DATA": data}, merged=True)
    libtorch.install_small_shim(REGISTERED / "out/c", REGISTERED / "shim", "weights")
    libtorch.python(REFERENCE, "write-layer", REGISTERED / "layer.pt")
    return log


@pytest.mark.registered
@pytest.mark.long(2)
def test_nearly_all_are_bound_and_the_docs_explain_the_rest(libtorch):
    log, page = bind_all_registered(libtorch), read(ROOT / "docs/extensions.md")
    bound = int(re.search(r"^(\d+) operators in ", log, re.M)[1])
    assert bound >= 488 and "leaves out" not in log
    for name in ", ".join(re.findall(r"operators skipped \(\d+\): (.*)", log)).split(", "):
        assert f"`{name.partition('::')[2]}`" in page
    print(f"{bound} of {read(REGISTERED / 'all.yaml').count('- func')} schemas are bound")


@pytest.mark.registered
@pytest.mark.long
def test_all_compile_and_a_quantized_layer_runs(language, libtorch):
    bind_all_registered(libtorch)
    use(REGISTERED / "shim")
    files = [REGISTERED / "layer.pt", "results.pt"]
    run(small_package(language, REGISTERED / "out").program("registered"), *files)
    libtorch.python(REFERENCE, "judge-layer", *files)


TALLY = """from support import shim
tally = shim.call("new_tally", 4)
assert [shim.call("tally_raise_by", tally, *step) for step in ([], [10])] == [5, 15]"""


@pytest.mark.registered
def test_a_new_object_type_needs_no_line_in_a_target(libtorch):
    bind_all_registered(libtorch)
    for language in LANGUAGES:
        files = [f for f in files_in(REGISTERED / "out" / language) if "backend" not in f.parts]
        assert re.search("raise_?by", text_in(*files), re.I), language
    ir = write("ir.json", atenbind("ir", env={"ATENBIND_DATA": REGISTERED / "data"}))
    paths = f"{TESTS}/shim:{ROOT}/targets/conformance"
    settings = {"ATB_SHIM": REGISTERED / "shim", "ATB_IR": ir, "PYTHONPATH": paths}
    libtorch.python("-c", TALLY, env=settings)


@pytest.mark.registered
def test_schemas_lists_what_is_registered(libtorch, fixtures):
    command = ["schemas", "--libtorch", libtorch.folder, "--library"]
    listing = atenbind(*command, fixtures / "libmyops.so", "myops", "quantized", "static_runtime")
    pattern = "- func: '(?:quantized|static_runtime)::.*"
    pythons = re.findall(pattern, libtorch.python(REFERENCE, "schemas"))
    assert pythons and re.findall(pattern, listing) == pythons
    assert "myops::scale(Tensor x" in listing
    assert re.search("Left out: two arguments are named 'posinf'.*\n# .*clamp_nan_to_num", listing)
    atenbind("ir --yaml", write("some.yaml", listing), "--only", "quantized::*")
    gives(2, "nowhere.so: error: there is no such library", *command, "nowhere.so")


@pytest.mark.registered
@pytest.mark.long
def test_torchvisions_operators_have_pythons_bits():
    libtorch = find_torchvision()
    prefix = libtorch.interpreter.parents[1]
    library = next(prefix.glob(f"lib/python3*/site-packages/torchvision/_C.{SO}"))
    listing = atenbind("schemas --libtorch", libtorch.folder, "--library", library)
    assert "# Left out" not in listing
    flags = ["--only", "*::*", "--target", "c", "-o", libtorch.work]
    atenbind("generate --yaml", write("vision.yaml", listing), *flags)
    use(libtorch.install_small_shim(libtorch.work / "c", libtorch.work / "shim", "weights"))
    run("cc -std=c11", *STRICT, HERE / "registered/vision.c", *shim_flags(), "-o", "vision")
    libtorch.python(REFERENCE, "write-boxes", "boxes.pt")
    run("./vision", library, "boxes.pt", "results.pt")
    libtorch.python(REFERENCE, "judge-boxes", "boxes.pt", "results.pt")
    print(listing.count("- func"), "schemas are bound")
