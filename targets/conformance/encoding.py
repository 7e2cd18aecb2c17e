"""The format of the recording and of the relay's pipes, which library/encoding.h reads.

A value is a letter and its little-endian fields. A tensor is its storage and its place in that, so
strides, offsets and sharing survive. Within one record, each storage is written once. The relay
answers with a tensor's elements alone, or with a letter that only says that there is one.
"""

import ctypes
import functools
import itertools
import os
import struct
from collections.abc import Sequence
from typing import IO, Any

import torch

# As libtorch numbers them.
LAYOUTS = [torch.strided]
MEMORY_FORMATS = [
    torch.contiguous_format,
    torch.preserve_format,
    torch.channels_last,
    torch.channels_last_3d,
]
DEVICE = os.environ.get("ATB_DEVICE", "cpu")
LARGEST_STORAGE = 1 << 16  # of a recorded sample
OPAQUE = "$object"


class Unsupported(Exception):
    """A value that the format has no place for, such as a sparse tensor."""


def integers(numbers: Sequence[int | torch.SymInt]) -> bytes:
    return struct.pack(f"<{len(numbers) + 1}q", len(numbers), *numbers)


def text(string: str) -> bytes:
    content = string.encode()
    return struct.pack("<q", len(content)) + content


@functools.cache
def dtype_number(dtype: torch.dtype) -> int:
    return torch.ops.prim.dtype(torch.empty(0, dtype=dtype))


def check_plain(tensor: torch.Tensor) -> None:
    plain = type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
    if (
        not plain
        or tensor.device.type not in ("cpu", DEVICE)
        or tensor.is_quantized
        or tensor.is_nested
        or tensor._is_zerotensor()
    ):
        raise Unsupported


def encode_tensor(tensor: torch.Tensor, storages: dict[int, int]) -> bytes:
    check_plain(tensor)
    storage = tensor.untyped_storage()
    is_new = storage._cdata not in storages
    head = text(str(tensor.device)) + struct.pack(
        "<qq", dtype_number(tensor.dtype), storages.setdefault(storage._cdata, len(storages))
    )
    if is_new:
        host = storage.cpu()
        head += struct.pack("<q", host.nbytes()) + ctypes.string_at(host.data_ptr(), host.nbytes())
    place = [tensor.storage_offset(), tensor.is_conj(), tensor.is_neg(), tensor.requires_grad]
    return b"t" + head + integers(tensor.shape) + integers(tensor.stride()) + integers(place)


def encode(value: object, storages: dict[int, int] | None = None) -> bytes:
    storages = {} if storages is None else storages
    match value:
        case None:
            return b"n"
        case bool():
            return b"b" + struct.pack("<q", value)
        case int() if -(2**63) <= value < 2**63:
            return b"i" + struct.pack("<q", value)
        case float():
            return b"f" + struct.pack("<d", value)
        case complex():
            return b"c" + struct.pack("<dd", value.real, value.imag)
        case str():
            return b"s" + text(value)
        case torch.device():
            return b"d" + text(str(value))
        case torch.dtype():
            return encode(dtype_number(value))
        case torch.layout() if value in LAYOUTS:
            return encode(LAYOUTS.index(value))
        case torch.memory_format():
            return encode(MEMORY_FORMATS.index(value))
        case torch.Tensor():
            return encode_tensor(value, storages)
        case list() | tuple() | dict():
            items = [*itertools.chain(*value.items())] if isinstance(value, dict) else value
            tag = b"m" if isinstance(value, dict) else b"u" if isinstance(value, tuple) else b"l"
            parts = (encode(item, storages) for item in items)
            return tag + struct.pack("<q", len(items)) + b"".join(parts)
    raise Unsupported


@functools.cache
def dtypes() -> dict[int, torch.dtype]:
    known = (each for each in vars(torch).values() if isinstance(each, torch.dtype))
    return {dtype_number(each): each for each in known if not str(each).startswith("torch.q")}


def decode(file: IO[bytes]) -> Any:
    """One of the relay's values. Raises EOFError if there is none."""

    def fields(layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, file.read(struct.calcsize(layout)))

    match tag := file.read(1):
        case b"n" | b"o":
            return None if tag == b"n" else OPAQUE
        case b"b" | b"i":
            return (bool if tag == b"b" else int)(*fields("<q"))
        case b"f" | b"c":
            return fields("<d")[0] if tag == b"f" else complex(*fields("<dd"))
        case b"s":
            return file.read(*fields("<q")).decode(errors="backslashreplace")
        case b"e":
            content, (dtype, shape) = file.read(*fields("<q")), decode(file)
            tensor = torch.empty(shape, dtype=dtypes()[dtype])
            ctypes.memmove(tensor.data_ptr(), content, len(content))
            return tensor
        case b"l" | b"u" | b"m":
            items = [decode(file) for _ in range(*fields("<q"))]
            if tag == b"m":
                return dict(zip(items[::2], items[1::2]))
            return items if tag == b"l" else tuple(items)
    raise EOFError


def duplicate(value: Any, storages: dict[int, Any]) -> Any:
    """The value as the library will build it."""
    if isinstance(value, list | tuple):
        return [duplicate(item, storages) for item in value]
    if not isinstance(value, torch.Tensor):
        return value
    check_plain(value)
    if max(value.untyped_storage().nbytes(), value.numel()) > LARGEST_STORAGE:
        raise Unsupported
    source = value.untyped_storage()
    if source._cdata not in storages:
        storages[source._cdata] = source.clone()
    copy = torch.empty(0, dtype=value.dtype, device=value.device)
    copy.set_(storages[source._cdata], value.storage_offset(), value.shape, value.stride())
    torch._C._set_conj(copy, value.is_conj())
    torch._C._set_neg(copy, value.is_neg())
    return copy
