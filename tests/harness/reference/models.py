"""Models that do what Python's own layer has to see to, and files that are not what they seem."""

import enum
import gzip
import json
import pickle
import struct
import zipfile

import numpy
import torch
from torch import Tensor, nn


class Doubler(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x * 2


def before(module, inputs: tuple[Tensor]) -> tuple[Tensor]:
    return (inputs[0] + 5,)


def after(module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    return output + 100


@torch.jit.script
class Boxes:
    def __init__(self, corners: Tensor):
        self.corners = corners

    def scaled(self, by: float = 3.0) -> Tensor:
        return self.corners * by

    @property
    def count(self) -> int:
        return self.corners.numel()


class Colour(enum.Enum):
    RED = 1
    BLUE = 5


class Methods(nn.Module):
    def forward(self, x: Tensor, mask: Tensor | None = None, k: float = 2.0) -> Tensor:
        return (x if mask is None else x * mask) * k

    @torch.jit.export
    def grad_off(self, x: Tensor) -> Tensor:
        torch.set_grad_enabled(False)
        return x + 1

    @torch.jit.export
    def grad_off_and_fail(self, x: Tensor) -> Tensor:
        torch.set_grad_enabled(False)
        return x[99]

    @torch.jit.export
    def boxes(self, x: Tensor) -> tuple[Tensor, Boxes]:
        return x + 1, Boxes(x)

    @torch.jit.export
    def unbox(self, boxes: Boxes) -> Tensor:
        return boxes.corners

    @torch.jit.export
    def echo(self, entries: dict[str, Tensor]) -> dict[str, Tensor]:
        return entries

    @torch.jit.export
    def other(self, colour: Colour) -> Colour:
        return Colour.RED if colour == Colour.BLUE else Colour.BLUE

    @torch.jit.export
    def later(self, x: Tensor):
        return torch.jit.fork(torch.neg, x)

    @torch.jit.export
    def generator(self, seed: int):
        return torch.Generator(seed=seed)

    @torch.jit.export
    def length(self, items: int | list[str]) -> int:
        return items if isinstance(items, int) else len(items)

    @torch.jit.export
    def allocate(self, count: int) -> Tensor:
        return torch.empty([count])

    @torch.jit.export
    def run_out(self) -> int:
        raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")


def scripts(folder):
    hooked = Doubler()
    hooked.register_forward_pre_hook(before)
    hooked.register_forward_hook(after)
    first, second = nn.Linear(2, 2, bias=False), nn.Linear(2, 2, bias=False)
    second.weight = first.weight
    wide = [nn.Conv2d(3, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 32, 1)]
    modules = {
        "hooks": hooked,
        "methods": Methods(),
        "tied": nn.Sequential(first, nn.Tanh(), second),
        "mlp": nn.Sequential(nn.Linear(8, 32), nn.Tanh(), nn.Linear(32, 1)),
        "cnn": nn.Sequential(*wide, nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(32, 10)),
    }
    for name, module in modules.items():
        torch.jit.script(module.eval()).save(str(folder / f"{name}.pt"))
    torch.jit.freeze(torch.jit.script(modules["mlp"])).save(str(folder / "frozen.pt"))


class Tripler(nn.Module):
    def forward(self, x):
        return x * 3


class Outer(nn.Module):
    def forward(self, x):
        return x[:, None] + x


class Shapes(nn.Module):
    """One input is channels-last, two share their sizes, and the last is written to."""

    def forward(self, image, a, b, total):
        total.add_(1)
        return image[:, 1].sum((1, 2)) + (a - b)[:, :, 0].sum(1)


def packages(folder):
    batch, time = torch.export.Dim("batch"), torch.export.Dim("time", min=3, max=9)
    image = torch.ones(5, 3, 2, 2).contiguous(memory_format=torch.channels_last)
    sequence = {0: batch, 1: time}
    programs = {
        "batch": (Tripler(), (torch.ones(6, 4),), [{0: batch}]),
        "outer": (Outer(), (torch.ones(6),), [{0: batch}]),
        "shapes": (
            Shapes(),
            (image, torch.ones(5, 4, 2), torch.ones(5, 4, 2), torch.zeros(2, 3)),
            [{0: batch}, sequence, sequence, None],
        ),
    }
    for name, (module, inputs, shapes) in programs.items():
        program = torch.export.export(module, inputs, dynamic_shapes=shapes)
        torch._inductor.aoti_compile_and_package(program, package_path=str(folder / f"{name}.pt2"))
    with (
        zipfile.ZipFile(folder / "batch.pt2") as whole,
        zipfile.ZipFile(folder / "sourceless.pt2", "w") as stripped,
    ):
        for name in whole.namelist():
            if not name.endswith(".cpp"):
                stripped.writestr(name, whole.read(name))


def other_kinds(folder):
    """Each file in kinds/ is named by a phrase that a loader's error must have."""
    weights = {"weight": torch.ones(2)}
    torch.save(weights, folder / "weights.pth")
    kinds = folder / "kinds"
    (kinds / "a folder").mkdir(parents=True, exist_ok=True)
    torch.save(weights, kinds / "torch.save wrote")
    torch.save(weights, kinds / "torch.load reads", _use_new_zipfile_serialization=False)
    with (kinds / "torch.export.save").open("wb") as file:
        torch.export.save(torch.export.export(Tripler(), (torch.ones(2),)), file)
    with (kinds / "NumPy .npy").open("wb") as file:
        numpy.save(file, numpy.ones(2))
    with (kinds / "NumPy .npz").open("wb") as file:
        numpy.savez(file, numpy.ones(2))
    contents = {
        "JSON": b'\xef\xbb\xbf{\r\n  "weight_map": {}\r\n}',
        "web page": b"\n<!DOCTYPE html><title>Sign in</title>",
        "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
        "pickle": pickle.dumps({"weight": [1.0]}),
        "gzip": gzip.compress(b"weights"),
        "empty": b"",
    }
    for name, content in contents.items():
        (kinds / name).write_bytes(content)


def narrow_dtypes(folder):
    """Written by hand, since the safetensors package at hand may lack some."""

    def write(name, entries):
        header, size = {"__metadata__": {"note": "narrow"}}, 0
        for dtype, (count, length) in entries.items():
            header[dtype] = {
                "dtype": dtype,
                "shape": [count],
                "data_offsets": [size, size + length],
            }
            size += length
        text = json.dumps(header).encode()
        data = bytes([126, 127]) * (size // 2) + bytes(size % 2)
        (folder / name).write_bytes(struct.pack("<Q", len(text)) + text + data)

    write("e8m0.safetensors", {"F8_E8M0": (2, 2)})
    write("narrow.safetensors", {"F4": (4, 2), "F8_E4M3FNUZ": (2, 2), "F8_E5M2FNUZ": (2, 2)})
    write("six.safetensors", {"F6_E2M3": (4, 3)})


MAKERS = (scripts, packages, other_kinds, narrow_dtypes)
