"""TorchScript modules, read, changed and saved by each language, beside Python doing the same."""

import copy
import os
from typing import Final

import torch

DEVICE = torch.device(os.environ.get("ATB_DEVICE", "cpu"))
# On a GPU, a method's operators are fused after a few runs, and the two sides count differently.
TOLERANCE = 0 if DEVICE.type == "cpu" else 1e-5


class Net(torch.nn.Module):
    width: Final[int] = 3
    labels: list[str]
    limits: dict[str, float]
    extra: torch.Tensor | None

    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.BatchNorm1d(3))
        self.head, self.spare = torch.nn.Linear(3, 3), torch.nn.Linear(3, 3)
        self.register_buffer("offset", torch.randn(3))
        self.gain, self.labels, self.limits, self.extra = 2.0, ["a"], {"top": 9.0}, None

    def forward(self, x: torch.Tensor, scale: float = 1.0, shift: int = 0):
        y = self.head(self.layers(x)) * self.gain * scale + self.offset + shift
        return y.clamp(max=self.limits["top"])

    @torch.jit.export
    def describe(self, prefix: str, suffix: str | None = None) -> str:
        return prefix + ",".join(self.labels) + ("" if suffix is None else suffix)


def inspect_saved(path):
    """What Python sees in a file that a language saved."""
    files = {"config.json": "", "blob": ""}
    module = torch.jit.load(path, "cpu", _extra_files=files)
    files = {name: list(content) for name, content in files.items()}
    return [dict(module.state_dict()), module.gain, module.describe(">"), files]


def look(call, expect, python):
    expect(call("buffers"), dict(python.named_buffers()), "buffers")
    expect(call("state_dict"), dict(python.state_dict()), "state_dict")
    expect(call("submodule_names"), [name for name, _ in python.named_modules()][1:], "submodules")
    methods = {name: getattr(python, name).schema for name in ("forward", "describe")}
    expect(call("methods"), {name: str(schema) for name, schema in methods.items()}, "methods")
    for name, schema in methods.items():
        wanted = [(p.name, p.type.annotation_str, p.has_default_value()) for p in schema.arguments]
        expect(call("method_parameters", name), wanted[1:], f"the parameters of {name}")
    for name in "gain", "labels", "limits", "extra", "width", "offset":
        expect(call("attribute", name), getattr(python, name), name)
    expect(call("attribute", "head.weight"), python.head.weight, "a dotted name")


def change(plan, ours, call, python, x):
    def same_output(label):
        plan.expect(call("run", [x]), python(x), label, TOLERANCE)

    values = {"gain": 0.5, "labels": [], "limits": {"top": 0.25}, "extra": x, "offset": x[0]}
    for name, value in values.items():
        call("set_attribute", name, value)
        setattr(python, name, value.clone() if isinstance(value, torch.Tensor) else value)
        plan.expect(call("attribute", name), value, f"{name}, after it is set")
    same_output("after setting attributes")
    plan.expect_error(call("set_attribute", "gain", "high"), "gain", "a wrong type")
    plan.expect_error(call("set_attribute", "width", 4), "constant", "a constant")
    plan.expect_error(call("attribute", "head.nothing"), "head.nothing", "a wrong name")

    head = call("submodule", "head")
    plan.expect(plan.call("script_module_run", head, [x]), python.head(x), "a submodule", TOLERANCE)
    plan.call("script_module_set_attribute", head, "bias", x[1])
    python.head.bias = torch.nn.Parameter(x[1].clone())
    same_output("a submodule stays a part of its module")
    call("set_submodule", "head", call("submodule", "spare"))
    python.head = copy.deepcopy(python.spare)
    same_output("after replacing a submodule")
    plan.expect_error(
        call("set_submodule", "head", ours), "needs a", "a submodule of another class"
    )

    state = {name: value + 1 for name, value in python.state_dict().items()}
    before, output = call("copy"), python(x)
    plan.expect(call("load_state_dict", state), [[], []], "load_state_dict")
    python.load_state_dict(state)
    same_output("after load_state_dict")
    plan.expect(
        plan.call("script_module_run", before, [x]), output, "a copy keeps its weights", TOLERANCE
    )
    partial = {name: value for name, value in state.items() if name != "offset"} | {"odd": x}
    wanted = list(python.load_state_dict(partial, strict=False))
    plan.expect(call("load_state_dict", partial, False), wanted, "names that differ")
    plan.expect_error(call("load_state_dict", partial), "lacks offset", "strict names")


def build(plan):
    torch.manual_seed(0)
    path, files = plan.folder / "net.pt", {"config.json": '{"é": 1}', "blob": b"\xff\x00"}
    torch.jit.script(Net()).save(path, _extra_files=files)
    x = torch.randn(4, 3, device=DEVICE)
    python = torch.jit.load(path, DEVICE)
    ours = plan.call("load_script_module_from_bytes", path.read_bytes())

    def call(method, *arguments, **keywords):
        return plan.call(f"script_module_{method}", ours, *arguments, **keywords)

    call("move_to", DEVICE)
    blob = torch.tensor([255, 0], dtype=torch.uint8)
    plan.expect(call("extra_files"), files | {"blob": blob}, "extra files")
    plan.expect(call("is_training"), True, "training")
    plan.expect_error(call("freeze"), "evaluation mode", "freezing in training")
    plan.expect(call("run", [x]), python(x), "training moves the statistics", TOLERANCE)
    call("set_training", False)
    python.eval()
    plan.expect(call("is_training"), False, "evaluation")

    look(call, plan.expect, python)
    plan.expect(
        call("run_with_keywords", [x], {"shift": 2}), python(x, shift=2), "keywords", TOLERANCE
    )
    described = call("run_with_keywords", [], {"suffix": "!", "prefix": "<"}, "describe")
    plan.expect(described, python.describe(suffix="!", prefix="<"), "only keywords")
    plan.expect_error(call("run_with_keywords", [x], {"scal": 1.0}), "keyword", "a misspelling")
    change(plan, ours, call, python, x)

    frozen, theirs = (
        call("freeze", ["describe", "gain"]),
        torch.jit.freeze(python, ["describe", "gain"]),
    )
    plan.expect(plan.call("script_module_run", frozen, [x]), theirs(x), "frozen", TOLERANCE)
    plan.expect(plan.call("script_module_state_dict", frozen), {}, "frozen weights")
    plan.expect(plan.call("script_module_attribute", frozen, "gain"), theirs.gain, "preserved")

    call("move_to", dtype=torch.float64)
    python.to(torch.float64)
    plan.expect(call("state_dict"), dict(python.state_dict()), "integers keep their dtype")
    plan.expect(call("run", [x.double()]), python(x.double()), "as float64", TOLERANCE)

    for name, given in ("kept", None), ("replaced", {"config.json": "{}", "blob": blob + 1}):
        call("save", plan.output(name), given)
        written = files if given is None else {"config.json": "{}", "blob": b"\x00\x01"}
        python.save(plan.folder / name, _extra_files=written)
        wanted = inspect_saved(plan.folder / name)
        plan.expect_file(name, wanted, f"saved with its extra files {name}", inspect_saved)
