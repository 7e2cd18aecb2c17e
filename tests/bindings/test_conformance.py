"""The conformance kit passes each language, and fails a binding with a fault."""

import fnmatch
import json
import re
from pathlib import Path

import pytest
from harness.commands import atenbind, run
from harness.files import copy_data, edit, read
from harness.libtorch import build_front, ir_file
from harness.places import ROOT, SO, TESTS

pytestmark = pytest.mark.conformance


@pytest.mark.long(7)
def test_samples_are_recorded(libtorch):
    unrun = libtorch.kit_with_samples() / "unrun.txt"
    print(len(read(unrun).splitlines()), "operators had no real run:", unrun, "lists them")


def seen_in_the_samples(libtorch, kind):
    return set(json.loads(read(libtorch.kit_with_samples() / "unrun.json"))[kind])


def operators_with(field):
    return {each["name"] for each in json.loads(read(ir_file()))["operators"] if each[field]}


def test_what_warns_of_its_removal_is_deprecated(libtorch):
    """Not every operator has samples, so libtorch's own messages are searched too."""

    def families(field):
        return {name.partition(".")[0] for name in operators_with(field)}

    script, kit = TESTS / "bindings/deprecation_warnings.py", ROOT / "targets/conformance"
    seen = json.loads(libtorch.python(script, env={"PYTHONPATH": kit}).splitlines()[-1])
    library = libtorch.folder / f"lib/libtorch_cpu.{SO}"
    messages = run(
        "grep -aoE", "[a-z0-9_]+ is deprecated [ -~]*will be removed", library, env={"LC_ALL": "C"}
    )
    warned = {*seen["always"], *re.findall(r"^\w+", messages, re.M)} & families("name")
    assert {"ger", "chain_matmul", "triangular_solve"} <= warned <= families("deprecated")
    assert not families("deprecated") & set(seen["never"])
    print(
        f"{len(families('deprecated'))} operators are marked, of which {len(warned)} were seen to warn"
    )


def test_no_sample_of_a_pure_operator_has_an_effect(libtorch):
    impure, pure = seen_in_the_samples(libtorch, "impure"), operators_with("is_pure")
    assert {"native_batch_norm", "randn_like"} <= impure and not impure & pure
    exceptions = read(ROOT / "targets/conformance/samples/exceptions.txt")
    for unrepeatable in re.findall(r"^[^#\s]\S*", exceptions, re.M):
        assert not fnmatch.filter(pure, unrepeatable)
    ran = pure & seen_in_the_samples(libtorch, "ran")
    print(f"{len(pure)} overloads are pure, of which the samples ran {len(ran)}")


@pytest.mark.long
def test_the_binding_conforms(package, libtorch):
    driver = package.driver()
    libtorch.kit_with_samples()
    table = libtorch.conform("--", driver)
    libtorch.check_whole(table, *package.not_offered)
    print(re.sub(" +passed +", ": ", table))


@pytest.mark.parametrize("module", ["model_checks", "leak_checks"])
def test_more_checks(package, libtorch, fixtures, module):
    print(libtorch.run_checks(module, package.driver()), "checks")


FUNCTIONS = "templates/c/functions.c.tmpl"
SWAP = 'local p = concat(fn.parameters) if fn.name == "add.Tensor" then p[1], p[2] = p[2], p[1] end'
# What the kit must say, and an edit to the C target.
FAULTS = {
    "none": None,
    "arguments_swapped": (
        "add.Tensor: argument self",
        (
            FUNCTIONS,
            r"^% for _, parameter in ipairs\(fn.parameters",
            f"% {SWAP}; for _, parameter in ipairs(p",
        ),
    ),
    "wrong_default": (
        "add.Tensor: argument alpha is 2, not 1",
        ("targets/c/spelling.lua", "or value.text$", 'or value.text:gsub("^1$", "2")'),
    ),
    "none_as_empty": (
        "any.dims: argument dim is [], not None",
        ("targets/shim/front/typed.h", r"== ATB_GIVEN \?", "!= ATB_OMITTED ?"),
    ),
    "results_swapped": (
        "max.dim: result 0",
        (
            FUNCTIONS,
            "^% local outputs = fn.outputs",
            r'\g<0>; if fn.name == "max.dim" then outputs = { outputs[2], outputs[1] } end',
        ),
    ),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_seeded_fault_is_caught(libtorch, shim, fault):
    data, only = copy_data("data"), ["--only=add.Tensor", "--only=any.dims", "--only=max.dim"]
    if fault:
        edit(data / fault[1][0], *fault[1][1:])
    atenbind("generate --target c", *only, env={"ATENBIND_DATA": data})
    atenbind("generate --target", TESTS / "targets/c/conformance", *only, "-o", ".")
    backend = shim / f"lib/libatenbind_backend.{SO}"
    front = build_front(Path("out/c"), backend, Path("lib").resolve())
    run("cc -Iout/c/include", *Path("conformance").glob("*.c"), front, "-o", "driver")
    libtorch.kit()
    said = libtorch.conform(*only, "--", "./driver", status=1 if fault else 0)
    assert (f"MISMATCH {fault[0]}" if fault else "3 of 3 operators") in said


@pytest.mark.languages("go")
def test_a_binding_that_leaks_fails(toolchain, libtorch, shim):
    """This one releases nothing that its collector finds dead."""
    data = copy_data("data")
    only = ["--only=ones", "--only=clone", "--only=neg", "--only=add.Tensor"]
    edit(data / "targets/go/runtime/internal/abi/abi.go", r"^\tC.atb_free_many\(.*", "")
    atenbind("generate --target go", *only, env={"ATENBIND_DATA": data})
    driver = toolchain(Path("out/go").resolve(), Path("work").resolve()).driver(*only)
    libtorch.kit()
    said = libtorch.conform("--part", "memory", "--", driver, status=1)
    assert re.search("^memory +failed", said, re.M) and "does not conform" in said


def test_a_driver_that_says_nothing_has_proved_nothing(libtorch):
    libtorch.kit()
    for driver in ("true", "false"):
        said = libtorch.conform("--part=operators", "--part=values", "--", driver, status=1)
        assert len(re.findall(r"^\w+ +failed", said, re.M)) == 2
    assert "matches no operator" in libtorch.conform("--only", "nothing", "--", "true", status=2)
    assert "there is no part" in libtorch.conform("--part", "nothing", "--", "true", status=2)
