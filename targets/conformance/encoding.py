"""The recording's format, which replay.cpp reads.

A value is a letter and its little-endian fields. A tensor is its storage and its place in that, so
strides, offsets and sharing survive. Within one record, each storage is written once.
"""

import ctypes
import functools
import os
import struct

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
LARGEST_STORAGE = 1 << 16


class Unsupported(Exception):
    """A value that the format has no place for, such as a sparse tensor."""


def integers(numbers):
    return struct.pack(f"<{len(numbers) + 1}q", len(numbers), *numbers)


def text(string):
    content = string.encode()
    return struct.pack("<q", len(content)) + content


@functools.cache
def dtype_number(dtype):
    return torch.ops.prim.dtype(torch.empty(0, dtype=dtype))


def check_plain(tensor):
    plain = type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
    if (
        not plain
        or tensor.device.type not in ("cpu", DEVICE)
        or tensor.is_quantized
        or tensor.is_nested
        or tensor._is_zerotensor()
    ):
        raise Unsupported
    if tensor.untyped_storage().nbytes() > LARGEST_STORAGE or tensor.numel() > LARGEST_STORAGE:
        raise Unsupported


def encode_tensor(tensor, storages):
    check_plain(tensor)
    storage = tensor.untyped_storage()
    is_new = storage._cdata not in storages
    head = text(str(tensor.device)) + struct.pack(
        "<qq", dtype_number(tensor.dtype), storages.setdefault(storage._cdata, len(storages))
    )
    if is_new:
        host = storage.cpu()
        head += struct.pack("<q", host.nbytes()) + ctypes.string_at(host.data_ptr(), host.nbytes())
    place = [tensor.storage_offset(), tensor.is_conj(), tensor.is_neg()]
    return b"t" + head + integers(tensor.shape) + integers(tensor.stride()) + integers(place)


def encode(value, storages=None):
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
        case torch.device() if value.type in ("cpu", DEVICE):
            return b"d" + text(str(value))
        case torch.dtype():
            return encode(dtype_number(value))
        case torch.layout() if value in LAYOUTS:
            return encode(LAYOUTS.index(value))
        case torch.memory_format():
            return encode(MEMORY_FORMATS.index(value))
        case torch.Tensor():
            return encode_tensor(value, storages)
        case list() | tuple():
            return (
                b"l"
                + struct.pack("<q", len(value))
                + b"".join(encode(item, storages) for item in value)
            )
    raise Unsupported


def duplicate(value, storages):
    """The value as replay.cpp will build it."""
    if isinstance(value, list | tuple):
        return [duplicate(item, storages) for item in value]
    if not isinstance(value, torch.Tensor):
        return value
    check_plain(value)
    source = value.untyped_storage()
    if source._cdata not in storages:
        storages[source._cdata] = source.clone()
    copy = torch.empty(0, dtype=value.dtype, device=value.device)
    copy.set_(storages[source._cdata], value.storage_offset(), value.shape, value.stride())
    torch._C._set_conj(copy, value.is_conj())
    torch._C._set_neg(copy, value.is_neg())
    return copy
