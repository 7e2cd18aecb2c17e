"""Python writes each form of weight file, each language reads it, and Python reads what they save."""

import argparse

import safetensors.torch
import torch
from cases.forms import DEVICE, FORMS


def test_forms(b):
    for name, write in FORMS.items():
        path = b.folder / name
        wanted = {key: tensor.detach().cpu() for key, tensor in write(path).items()}
        device = "cpu" if name == "quantized" else DEVICE
        loaded = b.load_tensors(str(path), device)
        b.expect(loaded, wanted, name)
        if name.startswith("sharded") or "protocol" in name and not name.endswith("2"):
            continue
        b.expect(b.map_tensors(str(path)), wanted, f"{name}, mapped")
        from_bytes = b.load_tensors_from_bytes(path.read_bytes(), device)
        b.expect(from_bytes, wanted, f"{name}, from bytes")
        b.save_checkpoint(str(b.folder / "again.pt"), loaded)
        b.expect(torch.load(b.folder / "again.pt"), wanted, f"{name}, saved again")
    b.notes.append(f"{len(FORMS)} forms of file")


def test_checkpoint(b):
    x = torch.arange(6.0, device=DEVICE).view(2, 3)
    plain = {
        "epoch": 3,
        "numbers": [-(2**63), 2**63 - 1, -0.5, float("inf"), 1 - 2j, True, None],
        "text": "naïve 名",
        "state": {0: {"step": x}, 7: {}},
        "betas": (0.9, [(), [x.t()]]),
    }
    path = b.folder / "checkpoint"
    torch.save(plain | {"arguments": argparse.Namespace(rate=0.1, mean=x)}, path)
    wanted = plain | {"arguments": {"__class__": "argparse.Namespace", "rate": 0.1, "mean": x}}
    for function, source in [
        ("load_checkpoint", str(path)),
        ("map_checkpoint", str(path)),
        ("load_checkpoint_from_bytes", path.read_bytes()),
    ]:
        b.expect(b.call(function, source), wanted, function)
    b.save_checkpoint(str(b.folder / "saved.pt"), plain)
    b.expect(torch.load(b.folder / "saved.pt"), plain, "a checkpoint")
    cut = path.read_bytes()[:-30]
    with b.fails("truncated"):
        b.load_checkpoint_from_bytes(cut)


def test_safetensors(b):
    tensors, metadata = {"a": torch.arange(3), "b": torch.ones(2, 2)}, {"format": "pt"}
    data = safetensors.torch.save(tensors, metadata)
    b.expect(b.load_safetensors_from_bytes(data), tensors, "safetensors")
    b.expect(b.safetensors_metadata_from_bytes(data), metadata, "its metadata")


def test_safetensors_files(b):
    path = b.folder / "é.safetensors"
    names = "bool uint8 int16 int64 float16 bfloat16 complex64".split()
    tensors = {name: torch.arange(6).view(2, 3).to(getattr(torch, name)) for name in names}
    tensors |= {"empty": torch.zeros(0, 3), "scalar é": torch.tensor(7.0)}
    safetensors.torch.save_file(tensors, path, {"format": "pt"})
    original, loaded = path.read_bytes(), b.load_safetensors(str(path))
    b.expect(loaded, tensors)
    b.expect(b.load_safetensors_metadata(str(path)), {"format": "pt"})
    loaded["int64"] = b.t(b.contiguous(b.t(loaded["int64"])))  # the same values, by columns
    b.save_safetensors(str(path), loaded, {"format": "pt"})
    b.expect(safetensors.torch.load_file(path), tensors)
    b.expect(b'"__metadata__":{"format":"pt"}' in path.read_bytes(), True)
    path.write_bytes(original[:-3])
    for bad in (path, b.folder / "missing"):
        with b.fails(str(bad), "Runtime"):
            b.load_safetensors(str(bad))
