"""Images a second from a folder, against Python's DataLoader on the same cores.

usage: python images.py PROGRAM FOLDER

Its Python needs torchvision. Each side has a worker for each core, and Python's stay between epochs.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import torch
from torchvision import datasets, io
from torchvision.transforms import v2

COUNT, TURNS = 1280, 5
SIZES = {"500 × 375": (375, 500), "1600 × 1200": (1200, 1600)}


def write_photographs(folder: Path, size: tuple[int, int]) -> None:
    """Detail at three scales makes a file about as large as a photograph's."""
    (folder / "class").mkdir(parents=True, exist_ok=True)
    for index in range(16):
        layers = [
            torch.randn(1, 3, size[0] // step, size[1] // step) * step**0.5 for step in (2, 8, 32)
        ]
        image = sum(torch.nn.functional.interpolate(each, size, mode="bilinear") for each in layers)
        content = io.encode_jpeg((image[0] * 10 + 128).clamp(0, 255).byte(), 90).numpy().tobytes()
        for copy in range(index, COUNT if size[0] < 1000 else COUNT // 4, 16):
            (folder / f"class/{copy}.jpg").write_bytes(content)


def loaders(folder: Path) -> dict[str, torch.utils.data.DataLoader]:
    crop = [v2.RandomResizedCrop(224), v2.RandomHorizontalFlip()]
    rest = [v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.5, 0.4, 0.3], [0.2] * 3)]
    folders = {
        "Pillow": datasets.ImageFolder(folder, v2.Compose([*crop, v2.ToImage(), *rest])),
        "decode_image": datasets.ImageFolder(
            folder, v2.Compose(crop + rest), loader=io.decode_image
        ),
    }
    options = {"num_workers": len(os.sched_getaffinity(0)), "persistent_workers": True}
    return {
        name: torch.utils.data.DataLoader(each, 32, True, **options)
        for name, each in folders.items()
    }


def main(program: str, scratch: Path) -> None:
    print(
        "\n| JPEG | Ours, images a second | Times Pillow's | Times decode_image's |\n|---|---|---|---|"
    )
    for name, size in SIZES.items():
        folder = scratch / str(size[0])
        write_photographs(folder, size)
        theirs, seconds = loaders(folder), {}
        with subprocess.Popen([program, folder], stdin=-1, stdout=-1, text=True, bufsize=1) as ours:
            for _ in range(TURNS + 1):
                print(file=ours.stdin)
                seconds.setdefault("ours", []).append(int(ours.stdout.readline()) / 1e9)
                for key, loader in theirs.items():
                    start = time.perf_counter()
                    count = sum(len(labels) for _, labels in loader)
                    seconds.setdefault(key, []).append(time.perf_counter() - start)
            theirs.clear()  # their workers hold the program's input open
            del loader
        own, *others = (statistics.median(each[1:]) for each in seconds.values())
        print(f"| {name} | {count / own:.0f} |", *(f"{other / own:.2f}x |" for other in others))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
