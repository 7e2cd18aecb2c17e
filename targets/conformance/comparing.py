"""Tells how a value differs from the one that PyTorch gives."""

import math
from typing import Any

import torch
from encoding import dtype_number


def bytes_of(tensor: torch.Tensor) -> torch.Tensor:
    if tensor.is_quantized:
        return torch.cat([bytes_of(tensor.int_repr()), bytes_of(tensor.dequantize())])
    dense = tensor.detach().to_dense().cpu().resolve_conj().resolve_neg()
    return dense.reshape(-1).clone(memory_format=torch.contiguous_format).view(torch.uint8)


def tensor_difference(got: Any, wanted: torch.Tensor, tolerance: float) -> str | None:
    if not isinstance(got, torch.Tensor):
        return f"{got!r} is no tensor"
    ours, theirs = ((t.dtype, t.layout, list(t.shape)) for t in (got, wanted))
    if ours != theirs:
        return f"{ours} is not {theirs}"
    if tolerance and torch.allclose(got.cpu(), wanted.cpu(), tolerance, tolerance, True):
        return None
    same = wanted.is_meta or torch.equal(bytes_of(got), bytes_of(wanted))
    return None if same else f"{got} is not {wanted}"


def plain_difference(got: Any, wanted: Any, tolerance: float) -> str | None:
    if isinstance(wanted, torch.dtype | torch.device):
        wanted = dtype_number(wanted) if isinstance(wanted, torch.dtype) else str(wanted)
    if isinstance(wanted, float) and isinstance(got, float):
        close = math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
        if close or (math.isnan(got) and math.isnan(wanted)):
            return None
    same = got == wanted and isinstance(got, bool) == isinstance(wanted, bool)
    return None if same else f"{got!r} is not {wanted!r}"


def difference(got: Any, wanted: Any, tolerance: float = 0) -> str | None:
    """What differs, or None. Tensors are compared bit for bit, unless there is a tolerance."""
    if isinstance(wanted, torch.Tensor):
        return tensor_difference(got, wanted, tolerance)
    if isinstance(wanted, dict):
        # Some languages' maps have no order.
        if not isinstance(got, dict) or got.keys() != wanted.keys():
            return f"{got!r:.300} does not have the keys {[*wanted]}"
        parts = [(key, got[key], item) for key, item in wanted.items()]
    elif isinstance(wanted, list | tuple):
        if not isinstance(got, list | tuple) or len(got) != len(wanted):
            return f"{got!r:.300} does not have {len(wanted)} items"
        parts = [(index, got[index], item) for index, item in enumerate(wanted)]
    else:
        return plain_difference(got, wanted, tolerance)
    found = ((key, difference(a, b, tolerance)) for key, a, b in parts)
    return next((f"[{key!r}]: {problem}" for key, problem in found if problem), None)
