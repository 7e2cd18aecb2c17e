"""Compares examples/go/gpt2 with transformers: its tokens, each step's logits and its text.

usage: python gpt2.py PROGRAM SCRATCH HUB_CACHE

The model is distilgpt2 if the hub answers or the cache has it, and else has random weights.
"""

import os
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import tokenizers
import torch
import transformers

MODEL = "distilbert/distilgpt2"
FILES = ["config.json", "vocab.json", "merges.txt", "model.safetensors"]
DEVICE = os.environ.get("ATB_DEVICE", "cpu")
HERE = Path(__file__).parent
PROMPT = "The quickest way to cross a river is"
AWKWARD = "It's 3,141 we'RE  told:\n\n\tnaïve 名前 🙂\u00a0\u2003 x²\u00ad <|endoftext|>I'll   "
# A child's peak starts at its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def download(cache):
    def fetch(**options):
        paths = [
            huggingface_hub.hf_hub_download(MODEL, f, cache_dir=cache, **options) for f in FILES
        ]
        return Path(paths[0]).parent

    try:
        return fetch(local_files_only=True)
    except OSError:
        return fetch()


def write_random(folder, **sizes):
    """Its weights are in shards, and its tokenizer is learnt from these tests."""
    torch.manual_seed(0)
    config = transformers.GPT2Config(bos_token_id=0, eos_token_id=0, **sizes)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder, max_shard_size="200MB")
    learner = tokenizers.ByteLevelBPETokenizer()
    texts = [path.read_text() for path in sorted(HERE.glob("**/*.py"))]
    learner.train_from_iterator(texts, special_tokens=["<|endoftext|>"], show_progress=False)
    learner.save_model(str(folder))
    return folder


def run(program, folder, prompt, *flags):
    """What it prints, and its peak memory in MB."""
    command = [program, "-device", DEVICE, *map(str, flags), folder, prompt]
    launcher = [sys.executable, "-S", "-c", LAUNCHER]
    output = subprocess.run([*launcher, *command], stdout=subprocess.PIPE, check=True).stdout
    text, _, peak = output.decode(errors="replace").rstrip().rpartition("\n")
    return text, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


class Comparison:
    def __init__(self, program, folder, scratch):
        self.program, self.folder, self.trace = program, folder, scratch / "trace.pt"
        self.model = transformers.GPT2LMHeadModel.from_pretrained(folder).eval()
        self.words = transformers.GPT2Tokenizer.from_pretrained(folder)
        self.steps, self.worst = 0, 0.0

    def check(self, prompt, count, window=1024, temperature=0):
        flags = "-tokens", count, "-window", window, "-temperature", temperature
        text, _ = run(self.program, self.folder, prompt, "-trace", self.trace, *flags)
        trace, given = torch.load(self.trace, "cpu"), self.words.encode(prompt)
        tokens = trace["tokens"]
        assert tokens[: len(given)] == given, f"{tokens} does not start with {given}"
        ended = tokens[-1] == self.words.eos_token_id
        assert len(trace["logits"]) == len(tokens) - len(given) and (
            ended or len(trace["logits"]) == count
        )
        wanted = self.words.decode(
            tokens[: len(tokens) - ended], clean_up_tokenization_spaces=False
        )
        assert text == wanted, f"{text!r} is not {wanted!r}"

        start = max(0, len(given) - window)
        for end, logits in enumerate(trace["logits"], len(given)):
            start = end - (window + 1) // 2 if end - start > window else start
            with torch.no_grad():  # with no cache
                output = self.model(torch.tensor([tokens[start:end]]), logits_to_keep=1)
            wanted = output.logits[0, -1, : len(self.words)]
            torch.testing.assert_close(logits, wanted, rtol=1e-5, atol=1e-4)
            assert tokens[end] in logits.topk(40 if temperature else 1).indices
            self.worst = max(self.worst, float((logits - wanted).abs().max()))
            self.steps += 1
        return text


def check_memory(program, scratch):
    folder = write_random(
        scratch / "small", n_layer=2, n_embd=128, n_head=4, n_positions=128, vocab_size=8192
    )
    # With no draws, a random model never comes to the token that ends a text.
    (_, short), (text, long) = (
        run(program, folder, "a", "-tokens", n, "-temperature", 0) for n in (200, 2000)
    )
    assert len(text) > 2000, "it stopped early"
    assert long < short + 20, f"the peak grew from {short:.0f} MB to {long:.0f} MB"
    print(f"# peak memory: {short:.0f} MB for 200 tokens, {long:.0f} MB for 2,000")


def main(program, scratch, cache):
    transformers.logging.disable_progress_bar()
    scratch = Path(scratch)
    try:
        folder, which = download(cache), MODEL
    except Exception as error:  # the hub's client has many kinds
        folder = write_random(scratch / "random", n_layer=6)
        which = (
            f"random weights in its shape, since {MODEL} could not be had ({type(error).__name__})"
        )
    comparison = Comparison(program, folder, scratch)
    text = comparison.check(PROMPT, 12)
    comparison.check(AWKWARD, 10, window=9, temperature=0.8)
    print(f"# {which}: {comparison.steps} steps, logits within {comparison.worst:.1e}: {text!r}")
    check_memory(program, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
