"""Writes a sentence-embedding model for the example `serve`, and what each worker should get.

usage: python sentences.py FOLDER HUB_MODEL HUB_CACHE
"""

import json
import sys
from pathlib import Path

import torch
from torch import nn
from torch.export import Dim


class SmallEncoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.places = nn.Embedding(2000, 16), nn.Embedding(512, 16)
        self.block = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)

    def forward(self, ids, mask):
        x = self.words(ids) + self.places(torch.arange(ids.shape[1]))
        return [self.block(x, src_key_padding_mask=mask == 0)]


class Embedder(nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, ids, mask):
        hidden = self.encoder(ids, mask)[0] * mask.unsqueeze(-1)
        return nn.functional.normalize(hidden.sum(1))


def write(folder, encoder=None):
    torch.manual_seed(3)
    model, ids = Embedder(encoder or SmallEncoder()).eval(), torch.ones(2, 8, dtype=torch.int64)
    sizes = {0: Dim("batch"), 1: Dim.DYNAMIC(max=512)}
    program = torch.export.export(model, (ids, ids.clone()), dynamic_shapes=(sizes, sizes))
    torch.export.save(program, folder / "encoder.pt2")
    requests = [torch.arange(3 + worker).unsqueeze(0) + 1000 + 7 * worker for worker in range(32)]
    module = program.module()
    with torch.no_grad():
        answers = [module(ids, torch.ones_like(ids))[0].tolist() for ids in requests]
    (folder / "embeddings.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    import transformers

    try:
        published = transformers.AutoModel.from_pretrained(sys.argv[2], cache_dir=sys.argv[3])
    except OSError as error:
        print(f"skipped: the model hub gave no {sys.argv[2]}: {str(error).splitlines()[0]}")
    else:
        write(Path(sys.argv[1]), published)
