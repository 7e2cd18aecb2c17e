"""The works of `scripts/bench inference training`, in Python. usage: model_works.py RESULT

Each language repeats them layer for layer, and draws the same weights from the same seed.
"""

import sys
import time

import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional

VOCABULARY, WIDTH, HEADS, LAYERS, TOKENS = 512, 128, 4, 4, 64


class DecoderBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.attention_norm, self.mlp_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.projection = nn.Linear(WIDTH, WIDTH)
        self.mlp = nn.Sequential(
            nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
        )

    def forward(self, x, cache):
        q, k, v = self.qkv(self.attention_norm(x)).view(1, 3 * HEADS, 1, -1).chunk(3, dim=1)
        cache[:] = torch.cat((cache[0], k), dim=2), torch.cat((cache[1], v), dim=2)
        mixed = functional.scaled_dot_product_attention(q, *cache)
        x = x + self.projection(mixed.reshape(1, WIDTH))
        return x + self.mlp(self.mlp_norm(x))


def generation():
    """Greedy decoding. It gives the last scores, which depend on every token before."""
    words, places = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(TOKENS, WIDTH)
    blocks = [DecoderBlock() for _ in range(LAYERS)]
    head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, VOCABULARY))

    def generate():
        caches = [[torch.zeros(1, HEADS, 0, WIDTH // HEADS) for _ in range(2)] for _ in blocks]
        token = 0
        for place in range(TOKENS):
            x = words(torch.tensor([token])) + places(torch.tensor([place]))
            for block, cache in zip(blocks, caches):
                x = block(x, cache)
            scores = head(x)
            token = scores.argmax().item()
        return scores

    return generate


def convolution(inputs, outputs, size, stride):
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


class ResidualBlock(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        stride = outputs // inputs
        first, second = convolution(inputs, outputs, 3, stride), convolution(outputs, outputs, 3, 1)
        self.path = nn.Sequential(first, nn.ReLU(inplace=True), second)
        self.shortcut = nn.Identity() if stride == 1 else convolution(inputs, outputs, 1, stride)

    def forward(self, x):
        return self.path(x).add_(self.shortcut(x)).relu_()


def resnet18():
    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    stem = [convolution(3, 64, 7, 2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    blocks = list(map(ResidualBlock, widths, widths[1:]))
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000)]
    return nn.Sequential(*stem, *blocks, *head).eval()


def classification():
    model, image = resnet18(), torch.randn(1, 3, 224, 224)
    return lambda: model(image)


def pointwise():
    x = torch.randn(10_000_000)
    return lambda: x.mul(2).add(x).relu()


def training(x, *layers):
    model, y = nn.Sequential(*layers), torch.randint(10, x.shape[:1])
    adam, criterion = torch.optim.AdamW(model.parameters()), nn.CrossEntropyLoss()

    def step():
        adam.zero_grad()
        loss = criterion(model(x), y)
        loss.backward()
        adam.step()
        return loss

    return step


def cnn():
    def stage(inputs, outputs):
        conv = nn.Conv2d(inputs, outputs, 3, padding=1)
        return conv, nn.BatchNorm2d(outputs), nn.ReLU(), nn.MaxPool2d(2)

    x = torch.randn(16, 1, 28, 28)
    return training(x, *stage(1, 16), *stage(16, 32), nn.Flatten(), nn.Linear(1568, 10))


def transformer():
    def block():
        return nn.TransformerEncoderLayer(64, 4, dim_feedforward=128, batch_first=True)

    x = torch.randint(100, (8, 32))
    return training(x, nn.Embedding(100, 64), block(), block(), nn.Flatten(), nn.Linear(2048, 10))


def main(result):
    torch.set_num_threads(1)
    inference = {"generate": generation, "resnet": classification, "pointwise": pointwise}
    for name, count in map(str.split, sys.stdin):
        if count == "0":
            torch.manual_seed(0)
            work = (inference | {"cnn": cnn, "transformer": transformer})[name]()
        start = time.perf_counter_ns()
        with torch.inference_mode(name in inference):
            for _ in range(int(count) or 1):
                work()
            if count == "0":
                save_file({"result": work()}, result)
        print(time.perf_counter_ns() - start, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
