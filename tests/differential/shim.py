"""Calls the shim's C ABI from the Python process that also runs PyTorch."""

import ctypes
import json
import struct
from pathlib import Path

import torch

NONE, BOOL, INT, FLOAT, COMPLEX, HANDLE, DEVICE, STRING, BYTES, LIST, TUPLE = range(1, 12)
UNSIGNED = 18
KINDS = [
    "Runtime",
    "Value",
    "Index",
    "Type",
    "NotImplemented",
    "LinearAlgebra",
    "OutOfMemory",
    "MissingBackend",
    "Handle",
    "Load",
]
DEVICES = {"cpu": 0, "meta": 14}
WORD = ctypes.c_int64


class Value(ctypes.Structure):
    _fields_ = (("tag", WORD), ("first", WORD), ("second", WORD))


class Frame(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_uint64)
        for name in ("function", "scope", "modes", "arguments", "results", "flags")
    )


class Error(ctypes.Structure):
    _fields_ = (("kind", WORD), ("function", ctypes.c_char_p), ("message", ctypes.c_char_p))


class ShimError(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


class Handle(int):
    """An object that is no tensor."""


def bits_of(number):
    return struct.unpack("<q", struct.pack("<d", number))[0]


def float_of(bits):
    return struct.unpack("<d", struct.pack("<q", bits))[0]


# Tensors cross through two operators. An argument of type Any takes no part in dispatch, so
# nothing is done to the tensor on its way.
crossing = []
operators = torch.library.Library("differential", "DEF")
operators.define("take() -> Tensor")
operators.define("give(Any tensor) -> ()")
operators.impl("take", crossing.pop, "CompositeImplicitAutograd")
operators.impl("give", crossing.append, "CompositeImplicitAutograd")


class Shim:
    def __init__(self, library, ir):
        self.c = ctypes.CDLL(library)
        self.c.atb_call.restype = ctypes.POINTER(Error)
        for name in ("atb_scope_open", "atb_scope_close", "atb_modes_with_grad"):
            getattr(self.c, name).restype = ctypes.c_uint64
        self.c.atb_scope_close.argtypes = (ctypes.c_uint64,)
        ir = json.loads(Path(ir).read_text())
        self.functions = {fn["name"]: fn for fn in ir["runtime"] + ir["operators"]}
        self.scope, self.modes, self.borrowed = 0, 0, []

    def modes_named(self, name):
        modes = ctypes.c_uint64(0)
        if name == "autocast":
            self.c.atb_modes_set_autocast(ctypes.byref(modes), WORD(0), WORD(15))
        elif name == "inference":
            return self.c.atb_modes_with_inference(modes, True)
        return self.c.atb_modes_with_grad(modes, name != "no-grad")

    def next_scope(self):
        self.c.atb_scope_close(self.scope)
        self.scope, self.borrowed = self.c.atb_scope_open(WORD(0)), []

    def point_at(self, tag, memory, count):
        self.borrowed.append(memory)
        return Value(tag, ctypes.addressof(memory), count)

    def encode(self, value):
        match value:
            case None:
                return Value(NONE)
            case Handle():
                return Value(HANDLE, value)
            case bool():
                return Value(BOOL, value)
            case int():
                return Value(INT if value < 2**63 else UNSIGNED, value)
            case float():
                return Value(FLOAT, bits_of(value))
            case complex():
                return Value(COMPLEX, bits_of(value.real), bits_of(value.imag))
            case str():
                text = value.encode()
                return self.point_at(STRING, ctypes.create_string_buffer(text), len(text))
            case bytearray():
                return self.point_at(
                    BYTES, (ctypes.c_char * len(value)).from_buffer(value), len(value)
                )
            case torch.device():
                return Value(DEVICE, DEVICES[value.type], -1)
            case torch.Tensor():
                crossing.append(value)
                return Value(HANDLE, self.run("call_operator", "differential::take", [])[0][0])
            case slice():
                return self.encode((value.start, value.stop, value.step))
            case list() | tuple():
                items = (Value * len(value))(*map(self.encode, value))
                return self.point_at(LIST if isinstance(value, list) else TUPLE, items, len(value))
        assert value is ..., value
        return self.encode("...")

    def decode(self, value):
        if value.tag in (LIST, TUPLE):
            items = (Value * value.second).from_address(value.first)
            return [self.decode(item) for item in items]
        return {
            NONE: lambda: None,
            BOOL: lambda: bool(value.first),
            INT: lambda: value.first,
            UNSIGNED: lambda: value.first % 2**64,
            FLOAT: lambda: float_of(value.first),
            COMPLEX: lambda: complex(float_of(value.first), float_of(value.second)),
            HANDLE: lambda: Handle(value.first),
            DEVICE: lambda: next(name for name, type in DEVICES.items() if type == value.first),
            STRING: lambda: ctypes.string_at(value.first, value.second).decode(),
        }[value.tag]()

    def run(self, name, *arguments, modes=0):
        function = self.functions[name]
        values = (Value * 16)(*map(self.encode, arguments))
        results = (Value * len(function["results"]))()
        places = map(ctypes.addressof, (values, results))
        frame = Frame(int(function["id"], 16), self.scope, modes, *places, 0)
        if error := self.c.atb_call(ctypes.byref(frame)):
            failure = ShimError(KINDS[error[0].kind], error[0].message.decode())
            self.c.atb_error_free(error)
            raise failure
        decoded = [self.decode(result) for result in results]
        for result in results:
            self.c.atb_value_free(ctypes.byref(result))
        return decoded

    def tensors_in(self, value):
        if isinstance(value, Handle):
            self.run("call_operator", "differential::give", [value])
            return crossing.pop()
        return [self.tensors_in(item) for item in value] if isinstance(value, list) else value

    def __call__(self, name, *arguments):
        """The function's only result, or None, in the current modes."""
        results = self.run(name, *arguments, modes=self.modes)
        return self.tensors_in(results[0]) if results else None

    def object(self, name, *arguments):
        return self.run(name, *arguments, modes=self.modes)[0]
