"""TorchScript modules, read, changed and saved by each language, beside Python doing the same."""

import copy
import os
from typing import Final

import torch
from binding import NotOffered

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


def change(b, ours, call, python, x):
    def same_output(label):
        b.expect(call("run", [x]), python(x), label, TOLERANCE)

    values = {"gain": 0.5, "labels": [], "limits": {"top": 0.25}, "extra": x, "offset": x[0]}
    for name, value in values.items():
        call("set_attribute", name, value)
        setattr(python, name, value.clone() if isinstance(value, torch.Tensor) else value)
        b.expect(call("attribute", name), value, f"{name}, after it is set")
    same_output("after setting attributes")
    with b.fails("gain"):
        call("set_attribute", "gain", "high")
    with b.fails("constant"):
        call("set_attribute", "width", 4)
    with b.fails("head.nothing"):
        call("attribute", "head.nothing")

    head = call("submodule", "head")
    b.expect(b.script_module_run(head, [x]), python.head(x), "a submodule", TOLERANCE)
    b.script_module_set_attribute(head, "bias", x[1])
    python.head.bias = torch.nn.Parameter(x[1].clone())
    same_output("a submodule stays a part of its module")
    call("set_submodule", "head", call("submodule", "spare"))
    python.head = copy.deepcopy(python.spare)
    same_output("after replacing a submodule")
    with b.fails("needs a"):
        call("set_submodule", "head", ours)

    state = {name: value + 1 for name, value in python.state_dict().items()}
    before, output = call("copy"), python(x)
    b.expect(call("load_state_dict", state), [[], []], "load_state_dict")
    python.load_state_dict(state)
    same_output("after load_state_dict")
    b.expect(b.script_module_run(before, [x]), output, "a copy keeps its weights", TOLERANCE)
    partial = {name: value for name, value in state.items() if name != "offset"} | {"odd": x}
    wanted = list(python.load_state_dict(partial, strict=False))
    b.expect(call("load_state_dict", partial, False), wanted, "names that differ")
    with b.fails("lacks offset"):
        call("load_state_dict", partial)


def test_torchscript(b):
    if not hasattr(torch.jit, "script"):
        raise NotOffered("TorchScript, by this PyTorch")
    torch.manual_seed(0)
    path, files = b.folder / "net.pt", {"config.json": '{"é": 1}', "blob": b"\xff\x00"}
    torch.jit.script(Net()).save(path, _extra_files=files)
    x = torch.randn(4, 3, device=DEVICE)
    python = torch.jit.load(path, DEVICE)
    ours = b.load_script_module_from_bytes(path.read_bytes())

    def call(method, *arguments, **keywords):
        return b.call(f"script_module_{method}", ours, *arguments, **keywords)

    call("move_to", DEVICE)
    blob = torch.tensor([255, 0], dtype=torch.uint8)
    b.expect(call("extra_files"), files | {"blob": blob}, "extra files")
    b.expect(call("is_training"), True, "training")
    with b.fails("evaluation mode"):
        call("freeze")
    b.expect(call("run", [x]), python(x), "training moves the statistics", TOLERANCE)
    call("set_training", False)
    python.eval()
    b.expect(call("is_training"), False, "evaluation")

    look(call, b.expect, python)
    shifted = call("run_with_keywords", [x], {"shift": 2})
    b.expect(shifted, python(x, shift=2), "keywords", TOLERANCE)
    described = call("run_with_keywords", [], {"suffix": "!", "prefix": "<"}, "describe")
    b.expect(described, python.describe(suffix="!", prefix="<"), "only keywords")
    with b.fails("keyword"):
        call("run_with_keywords", [x], {"scal": 1.0})
    change(b, ours, call, python, x)

    frozen = call("freeze", ["describe", "gain"])
    theirs = torch.jit.freeze(python, ["describe", "gain"])
    b.expect(b.script_module_run(frozen, [x]), theirs(x), "frozen", TOLERANCE)
    b.expect(b.script_module_state_dict(frozen), {}, "frozen weights")
    b.expect(b.script_module_attribute(frozen, "gain"), theirs.gain, "preserved")

    call("move_to", dtype=torch.float64)
    python.to(torch.float64)
    b.expect(call("state_dict"), dict(python.state_dict()), "integers keep their dtype")
    b.expect(call("run", [x.double()]), python(x.double()), "as float64", TOLERANCE)

    for name, given in ("kept", None), ("replaced", {"config.json": "{}", "blob": blob + 1}):
        call("save", str(b.folder / "ours.pt"), given)
        written = files if given is None else {"config.json": "{}", "blob": b"\x00\x01"}
        python.save(b.folder / "theirs.pt", _extra_files=written)
        saved = (inspect_saved(b.folder / file) for file in ("ours.pt", "theirs.pt"))
        b.expect(*saved, f"saved with its extra files {name}")
