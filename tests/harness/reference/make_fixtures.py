"""Writes the files that the bindings' tests and the examples read, with PyTorch as the reference.

usage: python make_fixtures.py FOLDER
"""

import json
import struct
import sys
from pathlib import Path

import models
import sentences
import torch
from safetensors.torch import save_file
from torch.nn import functional


def write_numbers(path, numbers):
    path.write_text("".join(f"{number!r}\n" for number in numbers))


def sample_tensors():
    """Each is named after its dtype, and holds [[0, 1, 2], [3, 4, 5]] in it."""
    names = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64"
    tensors = {
        name: torch.arange(6).reshape(2, 3).to(getattr(torch, name)) for name in names.split()
    }
    return {**tensors, "empty": torch.zeros(0, 3), "scalar é": torch.tensor(7.0)}


def safetensors(folder):
    save_file(sample_tensors(), folder / "good.safetensors", metadata={"format": "pt"})
    good = (folder / "good.safetensors").read_bytes()

    def file(header, data_size):
        text = header if isinstance(header, bytes) else json.dumps(header).encode()
        return struct.pack("<Q", len(text)) + text + bytes(data_size)

    def entry(shape, begin, end, dtype="F32"):
        return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}

    one = json.dumps(entry([1], 0, 4)).encode()
    bad = {
        "empty": b"",
        "cut-in-header": good[:40],
        "cut-in-data": good[:-3],
        "trailing-bytes": good + b"x",
        "huge-header": struct.pack("<Q", 2**63) + b"{}",
        "not-json": file(b"{nonsense", 0),
        "deep": file(b"[" * 100000, 0),
        "repeated-name": file(b'{"a":' + one + b',"a":' + one + b"}", 4),
        "wrong-size": file({"a": entry([3], 0, 8)}, 8),
        "overlap": file({"a": entry([2], 0, 8), "b": entry([2], 4, 12)}, 12),
        "gap": file({"a": entry([1], 4, 8)}, 8),
        "backwards": file({"a": entry([1], 4, 0)}, 4),
        "negative": file({"a": entry([-1], 0, 4)}, 4),
        "overflow": file({"a": entry([2**62, 4], 0, 0)}, 0),
        "unknown-dtype": file({"a": entry([1], 0, 4, "F33")}, 4),
    }
    (folder / "bad").mkdir(exist_ok=True)
    for name, content in bad.items():
        (folder / "bad" / f"{name}.safetensors").write_bytes(content)


class Nested(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.tensor([2.0]))

    def forward(
        self, pair: tuple[torch.Tensor, int], extras: dict[str, list[torch.Tensor]]
    ) -> tuple[torch.Tensor, dict[str, list[int]], tuple[str, float | None]]:
        total = pair[0] * self.scale + pair[1]
        for extra in extras["add"]:
            total = total + extra
        return total, {"shape": total.shape}, ("training" if self.training else "eval", None)


def truncate(path):
    content = path.read_bytes()
    path.with_stem("truncated").write_bytes(content[: len(content) // 2])


def torchscript(folder):
    torch.jit.script(Nested().eval()).save(str(folder / "nested.pt"))
    truncate(folder / "nested.pt")


def attention(folder):
    torch.manual_seed(1)
    qkv, out, norm = torch.nn.Linear(16, 48), torch.nn.Linear(16, 16), torch.nn.LayerNorm(16)
    torch.nn.init.normal_(norm.weight, 1, 0.1)
    x = torch.randn(1, 5, 16)
    block = torch.nn.ModuleDict({"qkv": qkv, "out": out, "norm": norm})
    save_file({"input": x, **block.state_dict()}, folder / "attention.safetensors")
    with torch.no_grad():
        q, k, v = qkv(norm(x)).view(1, 5, 3, 4, 4).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        y = x + out(mixed.transpose(1, 2).reshape(1, 5, 16))
    write_numbers(folder / "attention.txt", y.flatten().tolist())


def exported(folder):
    """A model from [1, 8] to [1, 1], and its output for each worker's input, which is all i."""
    torch.manual_seed(2)
    model = torch.nn.Sequential(
        torch.nn.Linear(8, 16), torch.nn.ReLU(), torch.nn.Linear(16, 1)
    ).eval()
    with torch.no_grad():
        program = torch.export.export(model, (torch.zeros(1, 8),))
        torch._inductor.aoti_compile_and_package(program, package_path=str(folder / "model.pt2"))
        write_numbers(
            folder / "served.txt", [model(torch.full((1, 8), float(i))).item() for i in range(32)]
        )
    truncate(folder / "model.pt2")


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    destination.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    for make in (safetensors, torchscript, attention, exported, sentences.write, *models.MAKERS):
        make(destination)
