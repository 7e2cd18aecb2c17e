"""Writes exported programs for the fuzzer `program`, as packages and as their JSON alone.

usage: python program_seeds.py FOLDER
"""

import io
import json
import sys
import zipfile
from pathlib import Path

import torch
from torch.export import Dim


class Seed(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(4, 4))
        self.total = torch.nn.Buffer(torch.zeros(4))

    def forward(self, x, more, count, word="a"):
        self.total.add_(x.sum(0))
        with torch.autocast("cpu"):
            y = x @ self.weight
        y = torch.cond(x.sum() > 0, torch.sin, torch.cos, (y.float(),))
        if x.shape[0] % 3 == 0:
            y = y[:, [0, 2]].to(torch.float64) * (count / x.shape[0])
        return {"y": y, "kept": more["z"][x > 0]}


def without_traces(value):
    return {key: item for key, item in value.items() if key not in ("stack_trace", "from_node")}


inputs = torch.ones(6, 4), {"z": torch.ones(6, 4)}, 3, "a"
shapes = [{0: Dim.AUTO}, {"z": {0: Dim.AUTO}}, Dim.DYNAMIC, None]
plain = torch.export.export(Seed(), inputs, dynamic_shapes=shapes)
for name, program in {"plain": plain, "decomposed": plain.run_decompositions()}.items():
    torch.export.save(program, saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(Path(sys.argv[1], name), "w") as new:
        for member in old.namelist():
            data = old.read(member)
            if member.endswith("/model.json"):
                data = json.dumps(json.loads(data, object_hook=without_traces)).encode()
                Path(sys.argv[1], f"{name}.json").write_bytes(data)
            new.writestr(member, data)
        for entry in new.infolist():
            entry.CRC = 0  # which stands for none, so that changes get past it
