"""Each function of the runtime that takes a tensor, beside what Python does for it."""

import functools
import json
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

import safetensors.torch
import torch
from tensors import dtype_number


class Pair(NamedTuple):
    name: str  # the function's, and then what tells its uses apart
    python: Callable  # of a tensor
    ours: Callable  # of the shim, and a tensor
    instead: Callable | None = None  # of a tensor: our outcome, where compare.py lists a difference


def same_arguments(name, python, *arguments):
    label = " ".join(map(str, (name, *arguments)))
    return Pair(label, lambda x: python(x, *arguments), lambda c, x: c(name, x, *arguments))


def attribute(x, name):
    value = getattr(x, name)
    return value() if callable(value) else value


LAYOUTS = [torch.strided, torch.sparse_coo, torch.sparse_csr, torch._mkldnn]
PROPERTIES = {
    "shape": lambda x: list(x.shape),
    "strides": lambda x: list(x.stride()),
    "dtype": dtype_number,
    "device_of": lambda x: x.device,
    "layout_of": lambda x: LAYOUTS.index(x.layout),
    "element_size": torch.Tensor.element_size,
    "requires_grad": lambda x: x.requires_grad,
    "is_view": torch.Tensor._is_view,
    "is_non_overlapping_and_dense": torch.ops.aten.is_non_overlapping_and_dense,
    "is_fake": lambda x: isinstance(x, torch._subclasses.FakeTensor),
    "arithmetic_negate": operator.neg,
    # Operators, which Python answers without the dispatcher.
    "_is_zerotensor": torch.Tensor._is_zerotensor,
    **{
        name: functools.partial(attribute, name=name)
        for name in "dim numel storage_offset is_contiguous is_conj is_neg is_inference is_leaf "
        "is_complex is_floating_point is_signed retains_grad output_nr".split()
    },
}


def predicate(name):
    if hasattr(torch.Tensor, name):
        return lambda x: attribute(x, name)
    return lambda x: x.device.type == name.removeprefix("is_")


def plain(x):
    """A copy that holds its own values. Other kinds of tensor must be converted first."""
    if x.layout != torch.strided or x.is_nested or x.is_quantized or x.is_meta:
        raise ValueError("it is not plain")
    return torch.empty(x.shape, dtype=x.dtype).copy_(x.detach())


def raw(x):
    return bytes(plain(x).view(-1).view(torch.uint8).tolist())


def copy_out(c, x):
    buffer = bytearray(c("host_length", x, dtype_number(x)) * x.element_size())
    c("copy_to_host", x, dtype_number(x), buffer)
    return bytes(buffer)


def numbers_in(text):
    """The elements that a tensor's text shows, to the digits that both are sure to print."""
    text = re.sub(r"size=\(.*?\)|shape=\[.*?\]|dtype=[\w.]+|\s", "", text)
    text = re.split(r",(?:nnz|layout|device|requires_grad|grad_fn|scale)=", text)[0]
    words = re.findall(r"[-+]?(?:nan|inf|[\d.]*\d[\d.]*(?:e[-+]\d+)?)|true|false", text.lower())
    return Approximately([float({"true": 1, "false": 0}.get(word, word)) for word in words])


class Approximately(list):
    __hash__ = None

    def __eq__(self, other):
        return (
            isinstance(other, list)
            and len(self) == len(other)
            and all(
                a == b or (a != a and b != b) or abs(a - b) <= 1e-4 * max(1, abs(a))
                for a, b in zip(self, other, strict=True)
            )
        )


INDICES = [
    (),
    (0,),
    (-1, ...),
    (99,),
    (slice(1, None, 2),),
    (slice(None, None, -1),),
    (None, ..., None),
    (..., ...),
    (True,),
    (False, 0),
    ([1, 0, 1],),
    ([],),
    ([True, False],),
    ([[0, 1], [1, 1]], ...),
    ([[True, 0], [1, False]], ...),
    (0, 0, 0, 0, 0),
    (slice(None), torch.tensor([[2], [0]]), torch.tensor(1)),
]


def as_written(index):
    """x[i] for one index. A list stays in a tuple, since Python takes a nested one for several."""
    return index[0] if len(index) == 1 and not isinstance(index[0], list) else index


def assign(target, index, value):
    target[as_written(index)] = value
    return target


def assign_to_nested(target, index, value):
    if any(isinstance(part, bool | list | torch.Tensor) for part in index):
        raise NotImplementedError("only a view can be assigned to")
    view = target[index] if set(index) - {...} else target
    if view.is_nested:
        view.fill_(value)
    else:
        view[...] = value
    return target


def index_pairs():
    for index in INDICES:
        yield Pair(
            f"index_get {index}",
            lambda x, index=index: x[as_written(index)],
            lambda c, x, index=index: c("index_get", x, list(index)),
        )
    for index, value in zip(
        INDICES, [3, 2.5, True, 1j, torch.tensor(1.0), 2**40] * 3, strict=False
    ):
        yield Pair(
            f"index_set {index} {value}",
            lambda x, i=index, v=value: assign(x, i, v),
            lambda c, x, i=index, v=value: c("index_set", x, list(i), v) or x,
            lambda x, i=index, v=value: assign_to_nested(x, i, v),
        )

    def grid():
        with torch.inference_mode(False):
            return torch.zeros(2, 3, 4)

    def readable(x):
        """A meta index gives uninitialised memory."""
        return 0 if x.is_meta else x

    yield Pair(
        "index_get by it",
        lambda x: grid()[readable(x)],
        lambda c, x: c("index_get", grid(), [readable(x)]),
    )
    yield Pair(
        "index_set to it",
        lambda x: assign(grid(), (...,), x),
        lambda c, x: c("index_set", target := grid(), [...], x) or target,
    )


SYMBOLS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "**": operator.pow,
}


def arithmetic_pairs():
    for symbol, apply in {**SYMBOLS, "@": operator.matmul}.items():
        yield Pair(
            f"arithmetic x {symbol} x",
            lambda x, apply=apply: apply(x, x),
            lambda c, x, symbol=symbol: c("arithmetic", symbol, x, x),
        )
    for symbol, apply in SYMBOLS.items():
        for number in (3, -0.5, True, 2j, 2**64 - 1):
            yield Pair(
                f"arithmetic x {symbol} {number}",
                lambda x, apply=apply, n=number: apply(x, n),
                lambda c, x, symbol=symbol, n=number: c("arithmetic", symbol, x, n),
            )
            yield Pair(
                f"arithmetic {number} {symbol} x",
                lambda x, apply=apply, n=number: apply(n, x),
                lambda c, x, symbol=symbol, n=number: c("arithmetic", symbol, n, x),
            )


def graph(shape):
    """A leaf and an output, made with autograd on whatever the mode."""
    with torch.inference_mode(False), torch.enable_grad():
        leaf = torch.ones(shape, requires_grad=True)
        return leaf, leaf * 2


def with_graph(shape, step):
    leaf, output = graph(shape)
    return step(leaf, output) or leaf.grad


def autograd_pairs():
    def clear(x):
        x.grad = None
        return x.grad

    yield Pair(
        "backward", lambda x: x.backward() or x.grad, lambda c, x: c("backward", x) or x.grad
    )
    yield Pair("grad", lambda x: x.grad, lambda c, x: c("grad", x))
    yield Pair("clear_grad", clear, lambda c, x: c("clear_grad", x) or x.grad)
    yield Pair(
        "autograd_grad",
        lambda x: list(torch.autograd.grad([x], [x])),
        lambda c, x: c("autograd_grad", [x], [x]),
    )
    for shape in ((), (1,), (24,), (2, 3, 4), (6, 1)):
        yield Pair(
            f"backward of {shape} with it",
            lambda x, shape=shape: with_graph(shape, lambda _, y: y.backward(x)),
            lambda c, x, shape=shape: with_graph(shape, lambda _, y: c("backward", y, x)),
        )
        yield Pair(
            f"autograd_grad of {shape} with it",
            lambda x, s=shape: with_graph(s, lambda w, y: list(torch.autograd.grad([y], [w], [x]))),
            lambda c, x, s=shape: with_graph(s, lambda w, y: c("autograd_grad", [y], [w], [x])),
        )


def file_pairs(fixtures, scratch):
    path = scratch / "differential.safetensors"

    def entry_of(file):
        end = 8 + int.from_bytes(file[:8], "little")
        return json.loads(file[8:end])["x"], file[end:]

    def save(c, x):
        c("save_safetensors", str(path), {"x": x})
        return entry_of(path.read_bytes())

    def python_saves(x):
        try:
            return entry_of(safetensors.torch.save({"x": plain(x)}))
        except KeyError as dtype:
            raise ValueError(dtype) from None

    def entry_of_fnuz(x):
        name = "F8_" + str(x.dtype).removeprefix("torch.float8_").upper()
        return {"dtype": name, "shape": list(x.shape), "data_offsets": [0, x.numel()]}, raw(x)

    def triple(x):
        """What batch.pt2 was exported from, on the inputs that it was exported for."""
        if plain(x).dtype != torch.float32 or x.dim() != 2 or x.shape[1] != 4 or not len(x):
            raise RuntimeError("another shape")
        return raw(plain(x) * 3)

    def rows(x):
        return x.reshape(-1, 4) if not x.is_nested and x.dim() == 3 else x

    models = {}

    def load(c, function, name):
        return models.get(name) or models.setdefault(name, c(function, str(fixtures / name)))

    script = torch.jit.load(fixtures / "methods.pt")
    yield Pair("save_safetensors", python_saves, save, entry_of_fnuz)
    yield Pair(
        "exported_model_run",
        lambda x: triple(rows(x)),
        lambda c, x: raw(
            c("exported_model_run", load(c, "load_exported_model", "batch.pt2"), [rows(x)])[0]
        ),
    )
    yield Pair(
        "script_module_run",
        script,
        lambda c, x: c("script_module_run", load(c, "load_script_module", "methods.pt"), [x]),
    )


def one_number(x, is_real=True):
    if x.numel() != 1 or (is_real and x.is_complex()):
        raise ValueError("it is not one such number")
    return x.item()


def one_integer(x):
    if not -(2**63) <= one_number(x) < 2**63:
        raise ValueError("it does not fit")
    return int(x.item())


def isolated_copy(x):
    with torch.inference_mode(False), torch.no_grad():
        return x.clone()


def value_pairs():
    # As text, a NaN equals itself.
    yield Pair(
        "only_real", lambda x: repr(float(one_number(x))), lambda c, x: repr(c("only_real", x))
    )
    yield same_arguments("only_integer", one_integer)
    yield same_arguments("only_truth", lambda x: bool(one_number(x, is_real=False)))
    yield same_arguments("isolated_copy", isolated_copy)


def all_pairs(predicates, fixtures, scratch):
    properties = {name: predicate(name) for name in predicates} | PROPERTIES
    yield from (same_arguments(name, python) for name, python in properties.items())
    for device in map(torch.device, ("cpu", "meta")):
        yield same_arguments("to_device", torch.Tensor.to, device)
    yield Pair(
        "storage_of",
        lambda x: x.untyped_storage().nbytes(),
        lambda c, x: c("storage_bytes", c("storage_of", x)),
    )
    yield Pair(
        "to_text",
        lambda x: numbers_in(str(x)),
        lambda c, x: numbers_in(c("to_text", x)),
        lambda x: numbers_in(str(x.view([torch.uint8, torch.int16][x.element_size() - 1]))),
    )
    yield Pair(
        "host_length", lambda x: plain(x).numel(), lambda c, x: c("host_length", x, dtype_number(x))
    )
    yield Pair("copy_to_host", raw, copy_out)
    yield Pair(
        "generator_set_state",
        lambda x: torch.Generator().set_state(x) and None,
        lambda c, x: c("generator_set_state", c("new_generator", 0), x),
    )
    yield Pair(
        "call_operator",
        lambda x: [torch.ops.aten.clone.default(x)],
        lambda c, x: c("call_operator", "aten::clone", [x]),
    )
    yield from value_pairs()
    yield from index_pairs()
    yield from arithmetic_pairs()
    yield from autograd_pairs()
    yield from file_pairs(fixtures, scratch)
