"""Every declared layer, from one seed, against Python's: its printed form, state keys and initial
values, and in training and evaluation its outputs, gradients and running statistics."""

import copy
import inspect

import ir
import torch
from cases import compound_layers, simple_layers
from cases.layer import DEVICE, GRADIENT_TOLERANCE, IS_CURRENT, Make
from torch import nn
from torch.nn.utils import rnn

DECLARED = {
    each["name"].removeprefix("nn."): [parameter["name"] for parameter in each["parameters"]]
    for each in ir.IR["classes"]
    if each["name"].startswith("nn.")
}


def arguments_of(case):
    """By name. Each class is also told the device, if it takes one."""
    if case.name == "Sequential":
        return {"args": list(case.args)}
    given = dict(zip(DECLARED[case.name], case.args, strict=False)) | case.kwargs
    return given | ({"device": DEVICE} if "device" in DECLARED[case.name] else {})


def built(value, make):
    if isinstance(value, Make):
        return make(value.name, {k: built(v, make) for k, v in arguments_of(value).items()})
    if isinstance(value, list | tuple):
        return type(value)(built(item, make) for item in value)
    return value.to(DEVICE, copy=True) if isinstance(value, torch.Tensor) else value


def make_in_python(name, arguments):
    return getattr(nn, name)(*arguments.pop("args", ()), **arguments)


def make_in_binding(b, name, arguments):
    if isinstance(arguments.get("output_size"), tuple):
        arguments["output_size"] = [-1 if n is None else n for n in arguments["output_size"]]
    if isinstance(arguments.get("padding"), tuple):
        arguments["padding"] = list(arguments["padding"])
    return b.call(f"nn.{name}", **arguments)


def run_recurrent(module, x, hidden=None, cell=None, lengths=None):
    state = hidden if cell is None else (hidden, cell)
    if lengths is None:
        return module(x, state)
    first = module.batch_first
    y, state = module(rnn.pack_padded_sequence(x, lengths, first, enforce_sorted=False), state)
    return rnn.pad_packed_sequence(y, first, total_length=x.size(int(first)))[0], state


def run_in_python(module, method, inputs, options):
    if isinstance(module, nn.RNNBase | nn.RNNCellBase):
        return run_recurrent(module, *inputs, **options)
    if isinstance(module, nn.TransformerEncoderLayer):
        options = {"src_mask" if key == "mask" else key: item for key, item in options.items()}
    name = method if method in ("log_prob", "predict") else "forward"
    return getattr(module, name)(*inputs, **options)


def flattened(results):
    if isinstance(results, tuple):
        return [item for result in results for item in flattened(result)]
    return [results]


class Inputs:
    """Gives each side its own copy of each input, which is one tensor wherever the case has one."""

    def __init__(self, b, case):
        self.b, self.dtype, self.copies = b, case.kwargs.get("dtype"), {}
        self.sources, self.in_place = [], case.kwargs.get("inplace")

    def pair(self, value, name=""):
        if not isinstance(value, torch.Tensor):
            return value, value
        if id(value) not in self.copies:
            is_real = value.is_floating_point()
            theirs = value.to(DEVICE, self.dtype if is_real else None, copy=True)
            is_constant = "mask" in name or hasattr(value, "is_constant")
            theirs.requires_grad_(is_real and not is_constant)
            both = self.b.operator("aten::clone", theirs), theirs.clone()
            self.sources += [both] if theirs.requires_grad else []
            if self.in_place:
                both = self.b.operator("aten::clone", both[0]), both[1].clone()
            self.copies[id(value)] = both
        return self.copies[id(value)]


def check_gradients(b, outputs, sources, label):
    """Both are pairs of the binding's tensor and Python's tensor."""
    outputs = [pair for pair in outputs if pair[1] is not None and pair[1].requires_grad]
    if not outputs:
        return
    (our_outputs, their_outputs), seeds = zip(*outputs), [torch.randn_like(y) for _, y in outputs]
    wanted = torch.autograd.grad(their_outputs, [x for _, x in sources], seeds, allow_unused=True)
    used = [(ours, grad) for (ours, _), grad in zip(sources, wanted) if grad is not None]
    got = b.autograd_grad(list(our_outputs), [ours for ours, _ in used], seeds)
    for index, (_, grad) in enumerate(used):
        ours = b.operator("aten::to_dense", got[index]) if grad.is_sparse else got[index]
        b.expect(ours, grad.to_dense(), f"{label}: gradient {index}", GRADIENT_TOLERANCE)


def check_run(b, case, ours, theirs, parameters, label):
    inputs = Inputs(b, case)
    given = [inputs.pair(value) for value in case.inputs]
    options = {name: inputs.pair(value, name) for name, value in case.options.items()}

    def side(index):
        return [pair[index] for pair in given], {k: pair[index] for k, pair in options.items()}

    seed(b, 2)
    wanted = flattened(run_in_python(theirs, case.method, *side(1)))
    got = b.call(f"nn.module_{case.method}", ours, *side(0)[0], **side(0)[1])
    outputs = list(zip(got if isinstance(got, tuple) else [got], wanted, strict=True))
    for index, (ref, output) in enumerate(outputs):
        b.expect(ref, output, f"{label}: output {index}")
    check_gradients(b, outputs, inputs.sources + parameters, label)


def seed(b, number):
    torch.manual_seed(number)
    b.manual_seed(number)


def check(b, case, label):
    seed(b, 1)
    theirs = built(case, make_in_python)
    ours = built(case, lambda name, arguments: make_in_binding(b, name, arguments))
    if IS_CURRENT:
        b.expect(b.call("nn.module_to_text", ours), repr(theirs), f"{label}: printed form")
    changes = bool([*theirs.buffers()]) or "max_norm" in case.kwargs

    def check_state(when):
        state = b.call("nn.module_state_dict", ours)
        b.expect(state, dict(theirs.state_dict()), f"{label}: {when}")

    check_state("initial state")
    named, parameters = b.call("nn.module_named_parameters", ours), []
    for index, (name, parameter) in enumerate(theirs.named_parameters()):
        b.expect(named[index][0], name, f"{label}: parameter {index}")
        if parameter.requires_grad:
            parameters.append((named[index][1], parameter))
        else:
            b.expect(b.requires_grad(named[index][1]), False, f"{label}: {name}")
    # Statistics need a second step to show how they are averaged.
    for mode in ["training"] * (1 + changes) + ["evaluation"] if case.inputs else []:
        if mode == "evaluation":
            theirs.eval()
            b.call("nn.module_eval", ours)
        if mode == "evaluation" and isinstance(theirs, nn.RNNBase) and DEVICE != "cpu":
            continue  # cuDNN has no backward there
        check_run(b, case, ours, theirs, parameters, f"{label}, in {mode}")
        if changes:
            check_state(f"state after {mode}")


def in_double(case):
    double = copy.copy(case)
    double.kwargs = case.kwargs | {"dtype": torch.float64}
    return double


def python_has(case):
    known = inspect.signature(getattr(nn, case.name)).parameters
    return IS_CURRENT or "kwargs" in known or case.kwargs.keys() <= known.keys()


def python_classes():
    found = (getattr(nn, name) for name in dir(nn))
    return [each for each in found if inspect.isclass(each) and issubclass(each, nn.Module)]


def test_layers(b):
    if DEVICE != "cpu":  # cuDNN's fastest transposed convolutions add in any order
        torch.backends.cudnn.deterministic = True
        b.set_cudnn_deterministic(True)
    torch.manual_seed(0)
    families = simple_layers.FAMILIES + compound_layers.FAMILIES
    cases = [case for family in families for case in family()]
    firsts = {case.name: case for case in reversed(cases)}
    cases += [in_double(case) for name, case in firsts.items() if "dtype" in DECLARED[name]]
    tried = {(case.name, argument) for case in cases for argument in ["", *arguments_of(case)]}
    untried = {(name, each) for name, all in DECLARED.items() for each in ["", *all]} - tried
    assert not untried, f"these classes and arguments have no case: {sorted(untried)}"
    cases = list(filter(python_has, cases))
    for number, case in enumerate(cases):
        check(b, case, f"case {number}, {case.name}")
    b.notes.append(f"{len(DECLARED)} of {len(python_classes())} classes, {len(cases)} cases")
    if not IS_CURRENT:
        b.notes.append(f"printed forms skipped, since they changed after {torch.__version__}")
