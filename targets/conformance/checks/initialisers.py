"""nn.init and gradient clipping against Python's, from one seed."""

import inspect
import math

import ir
import torch
from cases.layer import DEVICE, IS_CURRENT
from torch.nn import init, utils

FANS = dict(a=0.2, mode="fan_out")
FILLS = [
    ("uniform", (3, 4), {}),
    ("uniform", (3, 4), dict(a=-2.0, b=0.5)),
    ("normal", (5, 4), {}),
    ("normal", (5, 4), dict(mean=3.0, std=0.1)),
    ("trunc_normal", (9, 9), {}),
    ("trunc_normal", (9, 9), dict(mean=0.5, std=2.0, a=-0.3, b=3.1)),
    ("trunc_normal", (9, 9), dict(a=1.5, b=4.0)),
    ("constant", (2,), dict(val=0.3)),
    ("ones", (2,), {}),
    ("zeros", (2,), {}),
    ("eye", (3, 4), {}),
    ("dirac", (4, 3, 3), {}),
    ("dirac", (6, 2, 2, 3), dict(groups=2)),
    ("dirac", (4, 3, 1, 2, 3), dict(groups=2)),
    ("xavier_uniform", (3, 4), {}),
    ("xavier_uniform", (3, 4, 2), dict(gain=1.7)),
    ("xavier_normal", (3, 4), {}),
    ("xavier_normal", (3, 4, 2), dict(gain=1.7)),
    ("kaiming_uniform", (3, 4), {}),
    ("kaiming_uniform", (3, 4, 2), FANS),
    ("kaiming_uniform", (3, 0), {}),
    ("kaiming_normal", (3, 4), dict(nonlinearity="tanh")),
    ("kaiming_normal", (3, 4, 2), FANS),
    ("orthogonal", (5, 3), {}),
    ("orthogonal", (3, 2, 4), dict(gain=1.7)),
    ("sparse", (7, 3), dict(sparsity=0.3)),
    ("sparse", (7, 3), dict(sparsity=1.0, std=2.0)),
]


def check_fill(b, name, shape, options, dtype, own_generator):
    theirs = torch.full(shape, 7, dtype=dtype, device=DEVICE).requires_grad_()
    ours = b.call("nn.module_add_parameter", b.call("nn.new_module"), "weight", theirs)
    torch.manual_seed(1)
    b.manual_seed(1)
    our_options, their_options = dict(options), dict(options)
    if own_generator:
        our_options["generator"] = b.new_generator(5, DEVICE)
        their_options["generator"] = torch.Generator(DEVICE).manual_seed(5)
    getattr(init, name + "_")(theirs, **their_options)
    b.call(f"nn.init_{name}", ours, **our_options)
    b.expect(ours, theirs, f"{name} {shape} {options} {dtype}")


def with_gradients(b):
    """Parameters on each side, of which the last has no gradient."""
    theirs = [torch.randn(size, device=DEVICE, requires_grad=True) for size in (7, 30, 2)]
    layer = b.call("nn.ParameterList", theirs)
    ours = b.call("nn.module_parameters", layer)
    for index, parameter in enumerate(theirs[:-1]):
        parameter.grad = torch.randn_like(parameter)
        b.backward(ours[index], parameter.grad)
    return ours, theirs


def check_clipping(b):
    for name, options in (
        ("norm", dict(max_norm=0.7)),
        ("norm", dict(max_norm=100.0, error_if_nonfinite=True)),
        ("norm", dict(max_norm=0.7, norm_type=1.0)),
        ("norm", dict(max_norm=0.7, norm_type=math.inf)),
        ("value", dict(clip_value=0.4)),
    ):
        ours, theirs = with_gradients(b)
        label = f"clip_grad_{name} {options}"
        total = getattr(utils, f"clip_grad_{name}_")(theirs, **options)
        got = b.call(f"nn.clip_grad_{name}", ours, **options)
        if name == "norm":
            b.expect(got, total, label)
        for index in (0, 1):
            b.expect(b.grad(ours[index]), theirs[index].grad, label)
    b.expect(b.call("nn.clip_grad_norm", [], 1.0), torch.tensor(0.0), "no gradients")
    ours, theirs = with_gradients(b)
    b.backward(ours[0], torch.full_like(theirs[0], math.inf))
    with b.fails("norm of the gradients is inf"):
        b.call("nn.clip_grad_norm", ours, 1.0, error_if_nonfinite=True)


def test_initialisers(b):
    pythons = {name[:-1] for name in dir(init) if name.endswith("_") and name[0] != "_"}
    declared = {name.removeprefix("nn.init_") for name in ir.FUNCTIONS if "nn.init_" in name}
    assert pythons == {name for name, _, _ in FILLS} == declared - {"calculate_gain"}
    for name, shape, options in FILLS:
        if name == "trunc_normal" and not IS_CURRENT:
            continue  # older releases draw it in another way
        is_random = "generator" in inspect.signature(getattr(init, name + "_")).parameters
        check_fill(b, name, shape, options, torch.float32, False)
        check_fill(b, name, shape, options, torch.float64, is_random)
    for name in "linear conv2d conv_transpose3d sigmoid tanh relu selu leaky_relu".split():
        for param in (None, 0.3):
            gain = b.call("nn.init_calculate_gain", name, param)
            b.expect(gain, float(init.calculate_gain(name, param)), f"the gain of {name}")
    check_clipping(b)
    wanted = torch.nn.Transformer.generate_square_subsequent_mask(4, DEVICE, torch.float64)
    b.expect(b.call("nn.causal_mask", 4, DEVICE, torch.float64), wanted, "causal_mask")
    b.notes.append(f"all {len(pythons)} initialisers")
