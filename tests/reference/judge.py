"""Judges what a binding produced, given on standard input, against PyTorch's own results.

usage: python judge.py lstm|attention|serve|safetensors FIXTURES
"""

import re
import sys
from pathlib import Path

NUMBER = r"-?\d+\.\d*(?:e[-+]?\d+)?"


def numbers(path):
    return [float(word) for word in path.read_text().split()]


def lstm(output, _fixtures):
    progress, _, sample = output.decode().partition("sample:\n")
    losses = [float(loss) for loss in re.findall(rf"step \d+ loss ({NUMBER})", progress)]
    assert len(losses) > 2 and losses[-1] < losses[0] / 5, losses
    text = (Path(__file__).parents[2] / "examples/text.txt").read_text()
    known = [word for word in sample.split() if word in text.split()]
    assert len(known) > 20, f"the sample is not like the text: {sample!r}"


def attention(output, fixtures):
    got = [float(word) for word in re.findall(NUMBER, output.decode())]
    want = numbers(fixtures / "attention.txt")
    worst = max(abs(a - b) for a, b in zip(got, want, strict=True))
    assert worst <= 1e-6, f"a value is off by {worst}"


def serve(output, fixtures):
    answers = re.findall(r"^worker (\d+): (.*)$", output.decode(), re.MULTILINE)
    assert sorted(int(worker) for worker, _ in answers) == list(range(32)), answers
    scores = numbers(fixtures / "served.txt")
    for worker, answer in ((int(worker), answer) for worker, answer in answers):
        if worker % 4 == 3:  # its request had a size that no other had
            assert answer.startswith("error:") and str(100 + worker) in answer, (worker, answer)
        else:
            assert abs(float(answer) - scores[worker]) < 1e-5, (worker, answer, scores[worker])


def safetensors(output, fixtures):
    from safetensors import deserialize

    assert dict(deserialize(output)) == dict(
        deserialize((fixtures / "good.safetensors").read_bytes())
    )
    assert b'"__metadata__":{"format":"pt"}' in output


if __name__ == "__main__":
    judges = {judge.__name__: judge for judge in (lstm, attention, serve, safetensors)}
    judges[sys.argv[1]](sys.stdin.buffer.read(), Path(sys.argv[2]))
