"""A binding for Python, driven by the IR. Tensors cross as themselves, with their graphs."""

import contextlib
import ctypes
import itertools
import os
import struct
import sys
import threading
import types
from pathlib import Path

import ir
import torch

WORD = ctypes.c_int64
TRAMPOLINE = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64, ctypes.c_uint64)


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
    """`kind` is the name of a member of ErrorKind, such as Value."""

    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


class Handle:
    """An object that is no tensor. It is released when Python drops it."""

    def __init__(self, library, number):
        self.library, self.number = library, number

    def free(self):
        self.library.atb_free(WORD(self.number))

    def __del__(self):
        if not sys.is_finalizing():
            self.free()


def bits_of(number):
    return struct.unpack("<q", struct.pack("<d", number))[0]


def float_of(bits):
    return struct.unpack("<d", struct.pack("<q", bits))[0]


def constants(rows):
    return types.SimpleNamespace(**{row["name"].upper(): row["value"] for row in rows})


class Place(threading.local):
    scope = modes = 0
    base = 0  # the modes of the callback that is running


place = Place()

# An argument of type Any takes no part in dispatch, so nothing is done to a tensor on its way.
operators = torch.library.Library("crossing", "DEF")
operators.define("take(int key) -> Tensor")
operators.define("give(int key, Any tensor) -> ()")
crossing = {}  # by the calling thread, which may not be the one that runs the operator
operators.impl("take", lambda key: crossing.pop(key), "CompositeImplicitAutograd")
operators.impl("give", lambda key, t: crossing.update({key: t}), "CompositeImplicitAutograd")


class Shim:
    def __init__(self, prefix):
        self.c = ctypes.CDLL(str(next(Path(prefix, "lib").glob("libatenbind.*")).resolve()))
        self.c.atb_call.restype = ctypes.POINTER(Error)
        for name in ("error_cause", "modes_with_grad", "modes_with_inference"):
            getattr(self.c, "atb_" + name).restype = ctypes.c_uint64
        self.ir, self.functions, self.enums, self.types = ir.IR, ir.FUNCTIONS, ir.ENUMS, ir.TYPES
        self.tag, self.flag = (constants(self.ir["abi"][name]) for name in ("tags", "flags"))
        self.loans, self.tokens = {}, itertools.count(1)
        self.flags_seen = 0  # of every frame since a test last cleared it
        self.trampoline = TRAMPOLINE(self.run_callback)

    @contextlib.contextmanager
    def modes(self, grad=True, inference=False, autocast=None):
        """Python's own modes do not reach the shim. `autocast` is a device type and a dtype."""
        modes = ctypes.c_uint64(self.c.atb_modes_with_grad(ctypes.c_uint64(place.base), grad))
        if inference:
            modes.value = self.c.atb_modes_with_inference(modes, True)
        if autocast:
            device_type, dtype = self.enums["DeviceType"][autocast[0]], self.number_of(autocast[1])
            self.c.atb_modes_set_autocast(ctypes.byref(modes), WORD(device_type), WORD(dtype))
        outer, place.modes = place.modes, modes.value
        self.c.atb_modes_hold(modes)
        try:
            yield
        finally:
            self.c.atb_modes_release(modes)
            place.modes = outer

    def number_of(self, dtype):
        return self.enums["ScalarType"][str(dtype).removeprefix("torch.")]

    def run_callback(self, token, scope, modes):
        function, callback = self.loans[token]
        outer = place.scope, place.modes, place.base
        place.scope, place.modes, place.base = scope, modes, modes
        try:
            result = function(*self.results(callback["receive"]))
            count = len(callback["results"])
            self.call(callback["reply"], *([result] if count == 1 else result if count else []))
        except BaseException as error:
            self.call("callback_fail", error, str(error))
        finally:
            place.scope, place.modes, place.base = outer

    def take_returned(self):
        token = ctypes.c_uint64()
        while self.c.atb_take_returned(self.trampoline, ctypes.byref(token), WORD(1)):
            del self.loans[token.value]

    def cross(self, name, *arguments):
        kept = []
        values = [
            self.encode(name, None, kept),
            self.encode([threading.get_native_id(), *arguments], None, kept),
        ]
        (results,) = self.send(self.functions["call_operator"], values, modes=0)
        first = (Value * 1).from_address(results.first)[0].first if results.second else None
        self.c.atb_value_free(ctypes.byref(results))
        return first

    def encode(self, value, type, kept):
        """`kept` gains what must last as long as the call."""
        tag = self.tag

        def point_at(kind, memory, count):
            kept.append(memory)
            return Value(kind, ctypes.addressof(memory), count)

        def items_of(kind, items, inner=None):
            memory = (Value * len(items))(*(self.encode(item, inner, kept) for item in items))
            return point_at(kind, memory, len(items))

        kind = type and type["kind"]
        if value is None:
            return Value(tag.NONE)
        if kind in ("callback", "loan"):
            token = next(self.tokens)
            self.loans[token] = value, type["callback"]
            return Value(tag.LOAN, token, ctypes.cast(self.trampoline, ctypes.c_void_p).value)
        if type and type["element"] and isinstance(value, int | float):
            value = [value]
        match value:
            case Handle():
                return Value(tag.HANDLE, value.number)
            case bool():
                return Value(tag.BOOL, value)
            case int():
                return Value(tag.INT if value < 2**63 else tag.UNSIGNED, value)
            case float():
                return Value(tag.FLOAT, bits_of(value))
            case complex():
                return Value(tag.COMPLEX, bits_of(value.real), bits_of(value.imag))
            case str() if kind == "enum":
                return Value(tag.INT, self.enums[type["name"]][value])
            case str() if kind == "device":
                return self.encode(torch.device(value), type, kept)
            case str():
                text = value.encode()
                return point_at(tag.STRING, ctypes.create_string_buffer(text), len(text))
            case bytes():
                return self.encode(bytearray(value), type, kept)
            case bytearray():
                memory = (ctypes.c_char * len(value)).from_buffer(value)
                return point_at(tag.BYTES, memory, len(value))
            case torch.dtype():
                return Value(tag.INT, self.number_of(value))
            case torch.device():
                index = -1 if value.index is None else value.index
                return Value(tag.DEVICE, self.enums["DeviceType"][value.type], index)
            case torch.Tensor():
                crossing[threading.get_native_id()] = value
                kept.append(Handle(self.c, self.cross("crossing::take")))
                return Value(tag.HANDLE, kept[-1].number)
            case slice():
                return self.encode((value.start, value.stop, value.step), None, kept)
            case types.EllipsisType():
                return self.encode("...", None, kept)
            case dict():
                return items_of(tag.DICT, [*itertools.chain(*value.items())])
            case list() | tuple():
                inner = type and self.types.get(type["element"])
                is_list = isinstance(value, list) or inner
                return items_of(tag.LIST if is_list else tag.TUPLE, value, inner)
        raise TypeError(f"{value!r} cannot be passed to the shim")

    def decode(self, value, type):
        tag = self.tag
        if value.tag in (tag.LIST, tag.TUPLE, tag.DICT):
            keys = type and ([type["element"]] if type["element"] else type["items"])
            inner = itertools.cycle([self.types[key] for key in keys] if keys else [None])
            items = (Value * value.second).from_address(value.first) if value.second else []
            items = [self.decode(item, next(inner)) for item in items]
            if value.tag == tag.DICT:
                return dict(zip(items[::2], items[1::2], strict=True))
            return items if value.tag == tag.LIST else tuple(items)
        if value.tag in (tag.HANDLE, tag.OBJECT):
            handle = Handle(self.c, value.first)
            self.c.atb_unscope(WORD(value.first))
            if value.tag == tag.OBJECT or (type and type["name"] not in ("Tensor", "any")):
                return handle
            self.cross("crossing::give", handle)
            return crossing.pop(threading.get_native_id())
        if value.tag == tag.DEVICE:
            (name,) = (k for k, v in self.enums["DeviceType"].items() if v == value.first)
            return torch.device(name) if value.second < 0 else torch.device(name, value.second)
        return {
            tag.NONE: lambda: None,
            tag.BOOL: lambda: bool(value.first),
            tag.INT: lambda: value.first,
            tag.UNSIGNED: lambda: value.first % 2**64,
            tag.FLOAT: lambda: float_of(value.first),
            tag.COMPLEX: lambda: complex(float_of(value.first), float_of(value.second)),
            tag.STRING: lambda: ctypes.string_at(value.first, value.second).decode(),
        }[value.tag]()

    def send(self, function, values, modes, flags=0):
        values = (Value * len(function["parameters"]))(*values)
        results = (Value * len(function["outputs"]))()
        places = map(ctypes.addressof, (values, results))
        frame = Frame(int(function["id"], 16), place.scope, modes, *places, flags)
        failure = None
        if error := self.c.atb_call(ctypes.byref(frame)):
            if cause := self.c.atb_error_cause(error, self.trampoline):
                failure = self.loans[cause][0]
            else:
                message = error[0].message.decode(errors="backslashreplace")
                failure = ShimError(ir.ERROR_KINDS[error[0].kind], message)
            self.c.atb_error_free(error)
        self.flags_seen |= frame.flags
        if failure or frame.flags & self.flag.RETURNED:
            self.take_returned()
        if failure:
            raise failure
        return results

    def encode_all(self, function, given, kept):
        return [
            self.encode(given[p["name"]], self.types[p["type"]], kept)
            if p["name"] in given
            else Value(self.tag.OMITTED)
            for p in function["parameters"]
        ]

    def results(self, name, /, *arguments, **keywords):
        """All that the function returns, as a list."""
        function, kept = self.functions[name], []
        values = self.encode_all(function, ir.bind(name, arguments, keywords), kept)
        results = self.send(function, values, place.modes)
        outputs = [result for result in function["results"] if not result["is_argument"]]
        decoded = [
            self.decode(result, self.types[output["type"]])
            for result, output in zip(results, outputs, strict=True)
        ]
        for result in results:
            self.c.atb_value_free(ctypes.byref(result))
        return decoded

    def call(self, name, /, *arguments, **keywords):
        """None, the only result, or a tuple of them. An enum may be given by its short name."""
        results = self.results(name, *arguments, **keywords)
        return results[0] if len(results) == 1 else tuple(results) or None


shim = Shim(os.environ["ATB_SHIM"])
