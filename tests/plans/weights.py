"""Python writes each form of weight file, each language reads it, and Python reads what they save."""

import argparse
import sys
from pathlib import Path

import safetensors.torch
import torch

sys.path.insert(0, str(Path(__file__).parents[1] / "weights"))
from forms import DEVICE, FORMS


def read_forms(plan):
    for name, write in FORMS.items():
        path = plan.folder / name
        wanted = {key: tensor.detach().cpu() for key, tensor in write(path).items()}
        device = "cpu" if name == "quantized" else DEVICE
        loaded = plan.call("load_tensors", str(path), device)
        plan.expect(loaded, wanted, name, clone=False)
        if name.startswith("sharded") or "protocol" in name and not name.endswith("2"):
            continue
        plan.expect(plan.call("map_tensors", str(path)), wanted, f"{name}, mapped", clone=False)
        from_bytes = plan.call("load_tensors_from_bytes", path.read_bytes(), device)
        plan.expect(from_bytes, wanted, f"{name}, from bytes", clone=False)
        plan.call("save_checkpoint", plan.output(name), loaded)
        plan.expect_file(name, wanted, f"{name}, saved again")
    plan.note(f"{len(FORMS)} forms of file")


def read_checkpoint(plan):
    x = torch.arange(6.0, device=DEVICE).view(2, 3)
    plain = {
        "epoch": 3,
        "numbers": [-(2**63), 2**63 - 1, -0.5, float("inf"), 1 - 2j, True, None],
        "text": "naïve 名",
        "state": {0: {"step": x}, 7: {}},
        "betas": (0.9, [(), [x.t()]]),
    }
    path = plan.folder / "checkpoint"
    torch.save(plain | {"arguments": argparse.Namespace(rate=0.1, mean=x)}, path)
    wanted = plain | {"arguments": {"__class__": "argparse.Namespace", "rate": 0.1, "mean": x}}
    for function, source in [
        ("load_checkpoint", str(path)),
        ("map_checkpoint", str(path)),
        ("load_checkpoint_from_bytes", path.read_bytes()),
    ]:
        plan.expect(plan.call(function, source), wanted, function, clone=False)
    plan.call("save_checkpoint", plan.output("checkpoint"), plain)
    plan.expect_file("checkpoint", plain, "a checkpoint")
    cut = path.read_bytes()[:-30]
    plan.expect_error(plan.call("load_checkpoint_from_bytes", cut), "truncated", "a cut file")


def read_safetensors(plan):
    tensors, metadata = {"a": torch.arange(3), "b": torch.ones(2, 2)}, {"format": "pt"}
    data = safetensors.torch.save(tensors, metadata)
    plan.expect(plan.call("load_safetensors_from_bytes", data), tensors, "safetensors", clone=False)
    plan.expect(plan.call("safetensors_metadata_from_bytes", data), metadata, "its metadata")


def build(plan):
    read_forms(plan)
    read_checkpoint(plan)
    read_safetensors(plan)
