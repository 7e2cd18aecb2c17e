"""The finetune example's inputs, and its judge.

usage: python judge_finetune.py prepare FOLDER CACHED_WEIGHTS | judge FOLDER CHECKPOINT PROGRESS
"""

import contextlib
import http.client
import os
import shutil
import sys
import urllib.request
from pathlib import Path

import finetune
import torch
from safetensors.torch import save_file

MODEL = "timm/resnet18.a1_in1k"
HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")


def provide_weights(path, cached):
    """Says which weights they are."""
    try:
        if not cached.exists():
            url, part = f"{HUB}/{MODEL}/resolve/main/model.safetensors", path.with_suffix(".part")
            with urllib.request.urlopen(url, timeout=60) as answer:
                part.write_bytes(answer.read())
            shutil.move(part, cached)
        shutil.copy(cached, path)
        return f"the published weights of {MODEL}"
    except (OSError, http.client.HTTPException) as error:
        save_file(finetune.ResNet18().state_dict(), path)
        return f"random weights; the published ones were skipped: {error}"


def prepare(folder, cached):
    torch.manual_seed(0)
    weights, data = folder / "weights.safetensors", folder / "data.safetensors"
    (folder / "origin").write_text(provide_weights(weights, cached))
    # Two batches and a remainder of noise, in which the class is the brightest channel.
    torch.manual_seed(0)
    labels = torch.arange(19) % 3
    images = torch.randn(19, 3, 32, 32) + torch.eye(3)[labels, :, None, None]
    save_file({"images": images, "labels": labels}, data)
    (folder / "checkpoint.pt").unlink(missing_ok=True)
    with open(folder / "progress", "w") as progress, contextlib.redirect_stdout(progress):
        finetune.main(weights, data, folder / "checkpoint.pt", 2)


def judge(folder, checkpoint, progress):
    wanted = (folder / "progress").read_text().splitlines()
    wanted.insert(len(wanted) // 2, "resuming after epoch 1")
    assert progress.read_text().splitlines() == wanted, (progress.read_text(), wanted)
    ours, theirs = torch.load(checkpoint), torch.load(folder / "checkpoint.pt")
    assert ours["epoch"] == 2
    torch.testing.assert_close(dict(ours["model"]), dict(theirs["model"]), rtol=0, atol=0)
    states = ours["optimizer"]["state"], theirs["optimizer"]["state"]
    torch.testing.assert_close(*states, rtol=0, atol=0)
    assert ours["optimizer"]["param_groups"] == theirs["optimizer"]["param_groups"]
    print(f"# from {(folder / 'origin').read_text()}")


if __name__ == "__main__":
    {"prepare": prepare, "judge": judge}[sys.argv[1]](*map(Path, sys.argv[2:]))
