"""Published models, each as a function of one tensor, and the ways in which Python runs them.

usage: python published.py MODEL BATCH THREADS
"""

import os
import sys
from functools import cache

import torch
import transformers
from feature_works import answer
from torch import nn

NAMES = {
    "resnet": "microsoft/resnet-50",
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "vit": "facebook/dinov2-small",
    "distilbert": "distilbert/distilbert-base-uncased",
    "smollm": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
LENGTH = 64


def pretrained(kind, name):
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    model = kind.from_pretrained(NAMES[name], cache_dir=os.environ["HUB_CACHE"])
    return model.eval().requires_grad_(False)


class Images(nn.Module):
    def __init__(self, name):
        super().__init__()
        self.model = pretrained(transformers.AutoModel, name)

    def sample(self, batch):
        return torch.randn(batch, 3, 224, 224)

    def forward(self, images):
        return self.model(images).pooler_output


class Texts(Images):
    def sample(self, batch):
        return torch.randint(1000, 20000, (batch, LENGTH))

    def forward(self, tokens):
        return self.model(tokens, tokens != 0).last_hidden_state


class NextToken(nn.Module):
    """One step of generating, after LENGTH tokens."""

    def __init__(self, name):
        super().__init__()
        self.model = pretrained(transformers.AutoModelForCausalLM, name)
        layers = self.model(torch.randint(1000, 20000, (1, LENGTH))).past_key_values.layers
        self.past = [(layer.keys, layer.values) for layer in layers]

    def sample(self, batch):
        return torch.randint(1000, 20000, (batch, 1))

    def forward(self, token):
        return self.model(token, past_key_values=transformers.DynamicCache(self.past)).logits


def load(name, batch):
    torch.manual_seed(0)
    model = {"resnet": Images, "vit": Images, "smollm": NextToken}.get(name, Texts)(name).eval()
    return model, model.sample(batch)


def main(name, batch, threads):
    torch.set_num_threads(threads)
    model, sample = load(name, batch)

    @cache
    def compiled():
        return torch.compile(model)

    @cache
    def onnx():
        import onnxruntime

        torch.onnx.export(model, (sample,), "model.onnx", input_names=["x"], verbose=False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession("model.onnx", options)
        return lambda x: session.run(None, {"x": x.numpy()})

    def work(make):
        return lambda rounds: [make()(sample) is None for _ in rounds]

    with torch.no_grad():
        answer({"eager": work(lambda: model), "compiled": work(compiled), "onnx": work(onnx)})


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
