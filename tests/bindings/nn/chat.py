"""Compares examples/go/chat with transformers: its tokens, each step's logits and its text.

usage: python chat.py PROGRAM SCRATCH HUB_CACHE

A small Llama with random weights always runs, and SmolLM2 if the hub answers or the cache has it.
"""

import subprocess
import sys
from pathlib import Path

import huggingface_hub
import tokenizers
import torch
import transformers
from gpt2 import HERE, LAUNCHER

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MESSAGES = ["Name the capital of France.", "And of naïve 名前, in 1914?"]


def write_random(folder):
    """Its query heads share key heads, and it has no token that ends a text."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 1024}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(eos_token_id=None, **sizes))
    model.save_pretrained(folder)
    learner = tokenizers.ByteLevelBPETokenizer()
    learner.train([str(path) for path in sorted(HERE.glob("*.py"))], 1024, show_progress=False)
    learner.save(str(folder / "tokenizer.json"))
    return model.eval()


def run(program, folder, messages, *flags):
    """What it prints, and its peak memory in MB."""
    command = [sys.executable, "-S", "-c", LAUNCHER, program, *map(str, flags), folder]
    given = "".join(f"{message}\n" for message in messages).encode()
    ended = subprocess.run(command, input=given, capture_output=True)
    assert ended.returncode == 0 and not ended.stderr, ended.stderr
    text, _, peak = ended.stdout.decode(errors="replace").rstrip().rpartition("\n")
    return text, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


@torch.no_grad()
def check_logits(model, trace, tolerance, window=2048):
    """Transformers has no cache here."""
    start = 0
    for end, logits in zip(trace["ends"], trace["logits"], strict=True):
        start = end - (window + 1) // 2 if end - start > window else start
        wanted = model(torch.tensor([trace["tokens"][start:end]])).logits[0, -1]
        error = (logits - wanted).norm() / wanted.norm()
        assert error < tolerance, f"after {end} tokens, the logits are off by {error}"


def check_random(program, folder, path):
    model = write_random(folder)
    for tolerance, flags in [(1e-5, []), (1e-5, ["-wait"]), (0.03, ["-wait", "-precision=int8"])]:
        run(program, folder, MESSAGES[:1], "-tokens=60", "-window=32", "-trace", path, *flags)
        assert len(torch.load(path)["logits"]) == 60
        check_logits(model, torch.load(path), tolerance, window=32)
    (_, short), (_, long) = (
        run(program, folder, ["a"], "-wait", "-window=128", "-tokens", n) for n in (300, 3000)
    )
    assert long < short + 20, f"the peak grew from {short:.0f} MB to {long:.0f} MB"
    print(f"# peak memory: {short:.0f} MB for 300 tokens, {long:.0f} MB for 3,000")


def check_lora(program, folder, path):
    """Its first loss is transformers', and so are its logits once the adapters are merged there."""
    model, lesson, adapters = write_random(folder), folder / "lesson.txt", folder.parent / "lora.pt"
    lesson.write_text(" ".join(MESSAGES))
    text, _ = run(program, folder, [], "-teach", lesson, "-lora", adapters)
    losses = [float(line.split()[-1]) for line in text.splitlines()]
    words = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = torch.tensor([words.encode(lesson.read_text()).ids])
    assert abs(losses[0] - model(tokens, labels=tokens).loss.item()) < 1e-3
    assert len(losses) == 30 and losses[-1] < losses[0] - 0.3, losses
    state = torch.load(adapters)
    for index, layer in enumerate(model.model.layers):
        for name in ("q_proj", "v_proj"):
            down, up = (state[f"{index}.{name}.lora_{half}.weight"] for half in "AB")
            getattr(layer.self_attn, name).weight.data += 2 * up @ down
    for flags in ([], ["-wait"]):
        run(program, folder, MESSAGES[:1], "-tokens=9", "-lora", adapters, "-trace", path, *flags)
        check_logits(model, torch.load(path), 1e-5)


def check_published(program, folder, path):
    text, _ = run(program, folder, MESSAGES, "-wait", "-tokens=9", "-temperature=0", "-trace", path)
    assert "Paris" in text, text
    turns = [("system", "You are a helpful assistant."), ("user", MESSAGES[0])]
    turns = [{"role": role, "content": content} for role, content in turns]
    words = transformers.AutoTokenizer.from_pretrained(folder)
    given = words.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]
    trace = torch.load(path)
    assert trace["tokens"][: trace["ends"][0]] == given
    assert MESSAGES[1] in words.decode(trace["tokens"])
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    check_logits(model, trace, 0.1)  # bfloat16 has three digits
    print(f"# {MODEL}: {text!r}")


def main(program, scratch, cache):
    transformers.logging.disable_progress_bar()
    path = Path(scratch, "trace.pt")
    check_random(program, Path(scratch, "random"), path)
    check_lora(program, Path(scratch, "taught"), path)
    try:
        wanted = ["*.json", "*.safetensors"]
        folder = huggingface_hub.snapshot_download(MODEL, allow_patterns=wanted, cache_dir=cache)
    except Exception as error:  # the hub's client has many kinds
        print(f"skipped: the model hub gave no {MODEL} ({type(error).__name__})")
    else:
        check_published(program, folder, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
