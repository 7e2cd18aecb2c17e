"""Writes the module of awkward tensors, and what Python makes of each in each mode.

usage: python record.py FOLDER
"""

import contextlib
import json
import struct
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from tensors import DTYPES, KINDS, Tensors, awkward, dtype_number, seed_bytes
from torch import Tensor

MODES = {
    "plain": contextlib.nullcontext,
    "no-grad": torch.no_grad,
    "inference": torch.inference_mode,
    "autocast": lambda: torch.autocast("cpu", torch.bfloat16),
}
# By atenbind's ErrorKind, the most specific first.
ERRORS = {
    NotImplementedError: "error 4",
    TypeError: "error 3",
    ValueError: "error 1",
    OverflowError: "overflow",
    RuntimeError: "error 0",
}


def bits(x: Tensor) -> str:
    plain = torch.empty(x.shape, dtype=x.dtype).copy_(x.detach())
    return bytes(plain.view(-1).view(torch.uint8).tolist()).hex()


def described(x: Tensor) -> str:
    return f"{dtype_number(x)} {','.join(map(str, x.shape))} {bits(x)}"


def double(number: float) -> str:
    return struct.pack("<d", number).hex()


def array(x: Tensor) -> str:
    """tolist() tells whether Python can read it at all, and a copy gives the exact bits."""
    if x.layout != torch.strided or x.is_nested or x.is_quantized or x.is_meta:
        x.tolist()
    return bits(x)


def value(x: Tensor) -> str:
    if x.numel() != 1 or x.is_meta:
        x.item()
    return array(x)


def item(x: Tensor) -> str:
    number = x.item()
    if isinstance(number, complex):
        return f"complex {double(number.real)}{double(number.imag)}"
    if isinstance(number, float):
        return f"float {double(number)}"
    return f"{type(number).__name__} {int(number)}"


CONVERSIONS: dict[str, Callable[[Tensor], str]] = {
    "array": array,
    "array-in": lambda x: f"{dtype_number(x)} {','.join(map(str, x.shape))} {array(x)}",
    "value": value,
    "value-in": lambda x: f"{dtype_number(x)}  {value(x)}",
    "item": item,
    "item-in": lambda x: described(torch.scalar_tensor(x.item(), dtype=x.dtype)),
    "real": lambda x: double(float(x)),
    "integer": lambda x: str(int(x)),
}


def outcome(convert: Callable[[Tensor], str], x: Tensor) -> str:
    try:
        return convert(x)
    except tuple(ERRORS) as error:
        return next(text for kind, text in ERRORS.items() if isinstance(error, kind))


def make(name: str, kind: str, mode: str) -> Tensor:
    with MODES[mode]():
        return awkward(seed_bytes(name).view(getattr(torch, name)), kind)


def exists(name: str, kind: str) -> bool:
    """Not every dtype can be sparse, quantized or negated, or have a gradient."""
    try:
        make(name, kind, "plain").resolve_neg()
        make(name, kind, "inference")
    except RuntimeError:
        return False
    return True


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    cases = [(name, kind) for name in DTYPES for kind in KINDS if exists(name, kind)]
    assert {name for name, _ in cases} == set(DTYPES) and {kind for _, kind in cases} == set(KINDS)
    expected = []
    for name, kind in cases:
        outcomes = {}
        for made in ("plain", "inference"):
            x = make(name, kind, made)
            for mode, enter in MODES.items():
                with enter():
                    outcomes[f"{made} {mode}"] = {
                        conversion: outcome(convert, x)
                        for conversion, convert in CONVERSIONS.items()
                    }
        expected.append({"dtype": name, "kind": kind, "outcomes": outcomes})
    folder.mkdir(parents=True, exist_ok=True)
    torch.jit.script(Tensors(cases)).save(str(folder / "tensors.pt"))
    (folder / "expected.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
