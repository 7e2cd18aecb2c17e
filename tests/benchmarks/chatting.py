"""The example chat, against transformers on SmolLM2. usage: python chatting.py PROGRAM"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import huggingface_hub
import torch
import transformers
from published import NAMES, pretrained
from turns import print_header, print_row

TURNS, TOKENS, PROMPT = 5, 64, "Tell me a long story about a lighthouse and its keeper."
FIRST_TOKEN = """
import sys, transformers
words = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
model = transformers.AutoModelForCausalLM.from_pretrained(sys.argv[1])
turns = [{"role": "system", "content": "You are a helpful assistant."}]
turns += [{"role": "user", "content": sys.argv[2]}]
given = words.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")
print(words.decode(model.generate(**given, max_new_tokens=1)[0, -1]), flush=True)
"""


def seconds_to_first_byte(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.read(1), command
        return time.perf_counter() - start


def replay(model, trace):
    """Transformers on the same tokens: the seconds and logits of each step."""
    cache, start = transformers.DynamicCache(), 0
    for end in trace["ends"]:
        before = time.perf_counter()
        tokens = torch.tensor([trace["tokens"][start:end]])
        logits = model(tokens, past_key_values=cache, logits_to_keep=1).logits[0, -1].float()
        logits.argmax().item()
        start = end
        yield time.perf_counter() - before, logits


def perplexity(logits, trace):
    tokens = [trace["tokens"][end] for end in trace["ends"] if end < len(trace["tokens"])]
    scores = torch.stack([*logits][: len(tokens)])
    return float(torch.nn.functional.cross_entropy(scores, torch.tensor(tokens)).exp())


def token_row(model, chat, label, flags, path):
    """The texts are drawn from the model at full temperature, so perplexity has much to tell."""
    theirs, ratios, perplexities = [], [], []
    for seed in range(TURNS):
        options = [
            "-wait",
            "-temperature=1",
            f"-seed={seed}",
            f"-tokens={TOKENS}",
            f"-trace={path}",
        ]
        subprocess.run(chat(*options, *flags), check=True, stdout=subprocess.DEVNULL)
        trace = torch.load(path)
        seconds, logits = zip(*replay(model, trace))
        theirs.append(statistics.median(seconds[1:]))
        ratios.append(statistics.median(trace["seconds"][1:]) / theirs[-1])
        perplexities.append(perplexity(logits, trace) / perplexity(trace["logits"], trace))
    change = statistics.geometric_mean(perplexities) - 1
    taken, ratio = statistics.median(theirs) * 1e3, statistics.median(ratios)
    print_row(label, f"{taken:.1f} ms", f"{ratio:.2f}x", f"{change:+.1%}")


def main(program, scratch):
    try:
        model = pretrained(transformers.AutoModelForCausalLM, "smollm")
        wanted = {
            "allow_patterns": ["*.json", "*.safetensors"],
            "cache_dir": os.environ["HUB_CACHE"],
        }
        folder = huggingface_hub.snapshot_download(NAMES["smollm"], **wanted)
    except OSError as error:
        return print(f"skipped chat: the model hub did not answer ({type(error).__name__})")

    def chat(*flags):
        return [program, *flags, folder, PROMPT]

    print_header(
        "The example chat", "transformers", "Go", "Their perplexity on our text, against ours"
    )
    python = [sys.executable, "-c", FIRST_TOKEN, folder, PROMPT]
    times = [[*map(seconds_to_first_byte, (python, chat("-tokens=1")))] for _ in range(TURNS)]
    theirs, ours = map(statistics.median, zip(*times))
    print_row("From start to the first token", f"{theirs:.2f} s", f"{ours / theirs:.2f}x", "")
    token_row(model, chat, "A token, in bfloat16", [], scratch / "trace.pt")
    token_row(model, chat, "A token, in int8", ["-precision=int8"], scratch / "trace.pt")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(sys.argv[1], Path(made))
