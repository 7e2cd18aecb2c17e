"""A binding, called from Python through its driver. The manual's conformance.md has the protocol."""

import contextlib
import functools
import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ir
import torch
from encoding import OPAQUE, decode, encode

LONGEST_WAIT = 900  # seconds


@dataclass(frozen=True)
class Remote:
    """A tensor or another object that the driver holds."""

    number: int


class BindingError(Exception):
    """`kind` is the name of a member of ErrorKind, such as Value."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class NotOffered(Exception):
    """The driver has no adapter for a function, or the shim was built without it."""


class OwnError(Exception):
    """Raised in a callback or a block, it becomes an error of the host language's own, and back."""


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(mapped(item, change) for item in value)
    return change(value)


def as_declared(value: Any, type: dict[str, Any]) -> Any:
    """Lets a check give one item for a list, and a name for a member of an enum or a device."""
    if value is None or callable(value):
        return value
    if type["element"]:
        items = value if isinstance(value, list | tuple) else [value]
        return [as_declared(item, ir.TYPES[type["element"]]) for item in items]
    if isinstance(value, str) and type["kind"] in ("enum", "device"):
        return ir.ENUMS[type["name"]][value] if type["kind"] == "enum" else torch.device(value)
    return float(value) if type["kind"] == "float" else value


class Binding:
    """Starts a driver in a folder. `binding.neg(x)` is short for `binding.call("neg", x)`."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.folder, self.log = folder, folder / "driver.log"
        self.held = self.bytes_alive = 0
        self.callbacks: list[Callable[..., Any] | None] = []
        self.called: set[str] = set()
        for name in ("requests", "reports"):
            os.mkfifo(folder / name)
        # Each pipe is open at both ends here, so that a driver which never opens it blocks nothing.
        self.requests = open(os.open(folder / "requests", os.O_RDWR), "wb")
        writer = os.open(folder / "reports", os.O_RDWR)
        self.reports = (folder / "reports").open("rb")
        with self.log.open("w") as log:
            environment = os.environ | {"ATB_CONFORMANCE": f"relay:{folder}"}
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        threading.Thread(target=self.watch, args=[writer], daemon=True).start()

    def watch(self, writer: int) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(LONGEST_WAIT)
        self.process.kill()
        os.close(writer)

    def close(self) -> int:
        """Ends the driver, and returns its status."""
        self.send("", {})
        status = self.process.wait()
        self.requests.close()
        self.reports.close()
        return status

    def to_sent(self, value: Any) -> Any:
        if isinstance(value, Remote):
            return "$ref", value.number
        if isinstance(value, bytes | bytearray):
            return torch.tensor(list(value), dtype=torch.uint8)
        if callable(value):
            self.callbacks.append(value)
            return len(self.callbacks) - 1
        return value

    def to_remote(self, value: Any) -> Any:
        if not isinstance(value, str) or value != OPAQUE:
            return value
        self.held += 1
        return Remote(self.held - 1)

    def send(self, name: str, arguments: dict[str, Any]) -> None:
        self.requests.write(encode([name, mapped(arguments, self.to_sent)]))
        self.requests.flush()

    def receive(self, name: str) -> tuple[int, list[Any]]:
        """The token of a callback that was entered, or else -1, and the values that came with it."""
        try:
            kind, message, token, self.bytes_alive, values = decode(self.reports)
        except EOFError:
            raise RuntimeError(f"the driver ended in {name}:\n{self.log.read_text()}") from None
        if kind < 0:
            return token, values
        if message == "$raise":
            raise OwnError
        if (ir.ERROR_KINDS[kind] == "Load" and name != "load_library") or "=enabled" in message:
            raise NotOffered(name)
        raise BindingError(ir.ERROR_KINDS[kind], message)

    def request(self, name: str, arguments: dict[str, Any], keep: bool = True) -> list[Any]:
        """Makes a call, runs its callbacks, and returns its results."""
        self.called.add(name)
        self.send(name, arguments | ({"$hold": True} if keep else {}))
        return self.finish(name, keep)

    def finish(self, name: str, keep: bool = True) -> list[Any]:
        token, values = self.receive(name)
        while token >= 0:
            try:
                callback: Any = self.callbacks[token]
                self.send("$return", {"value": callback(*mapped(values, self.to_remote))})
            except OwnError:
                self.send("$raise", {})
            except (BindingError, NotOffered):
                self.send("$raise", {})  # the driver must leave the callback, as a program would
                with contextlib.suppress(OwnError):
                    self.finish(name, keep)
                raise
            token, values = self.receive(name)
        return mapped(values, self.to_remote) if keep else values

    def arguments_of(self, name: str, arguments: Any, keywords: Any) -> dict[str, Any]:
        types = {p["name"]: ir.TYPES[p["type"]] for p in ir.FUNCTIONS[name]["parameters"]}
        given = ir.bind(name, arguments, keywords)
        return {key: as_declared(value, types[key]) for key, value in given.items()}

    def call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        """None, the only result, or a tuple of them. The driver keeps each object among them."""
        results = self.request(name, self.arguments_of(name, arguments, keywords))
        for index, result in enumerate(ir.FUNCTIONS[name]["results"]):
            if ir.TYPES[result["type"]]["kind"] == "dict":  # which may come as a list of pairs
                results[index] = dict(results[index])
        return results[0] if len(results) == 1 else tuple(results) or None

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in ir.FUNCTIONS:
            raise AttributeError(name)
        return functools.partial(self.call, name)

    def discard(self, name: str, /, *arguments: Any, **keywords: Any) -> None:
        """Makes a call whose results the driver drops."""
        self.request(name, self.arguments_of(name, arguments, keywords), keep=False)

    def act(self, action: str, **arguments: Any) -> None:
        """Asks for something that the language does by itself, such as `free`."""
        self.request("$" + action, arguments)

    def start(self, count: int, name: str, /, *arguments: Any) -> int:
        """Starts a task that makes a call so many times. Its objects must be held ones."""
        given = self.arguments_of(name, arguments, {})
        return int(self.request("$start", {"count": count, "name": name, "arguments": given})[0])

    def join(self, task: int, keep: bool = True) -> list[Any]:
        """The results of its last call that did not fail, and the different errors' messages."""
        return self.request("$join", {"task": task}, keep)

    @contextlib.contextmanager
    def block(self, action: str, **arguments: Any) -> Iterator[None]:
        """Runs the body inside one of the language's blocks, such as `no_grad`."""
        self.send("$" + action, arguments | {"body": 0, "$hold": True})
        self.receive("$" + action)
        try:
            yield
            self.send("$return", {"value": None})
        except OwnError:
            self.send("$raise", {})
        self.finish(action)

    def fetch(self, value: Any) -> Any:
        """The value with each tensor as it is now, and None for any other object."""
        return mapped(value, lambda part: self.copy_of(part) if isinstance(part, Remote) else part)

    def copy_of(self, remote: Remote) -> Any:
        (copy,) = self.request("$echo", {"value": remote}, keep=False)
        if not isinstance(copy, str):
            return copy
        try:  # a tensor that is sparse or quantized
            self.save_checkpoint(str(self.folder / "fetched.pt"), remote)
        except BindingError:
            return None
        copy = torch.load(self.folder / "fetched.pt")
        return copy if isinstance(copy, torch.Tensor) else None

    def put(self, tensor: torch.Tensor) -> Remote:
        """Gives the driver a tensor of its own, which is a leaf if this one requires a gradient."""
        remote: Remote = self.clone(tensor.detach())
        return self.requires_grad_(remote) if tensor.requires_grad else remote
