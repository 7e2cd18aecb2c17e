"""Whole models, as a ratio to Python's time. usage: models.py inference|training|check PROGRAM...

Each program must give Python's result, bit for bit. `check` stops there.
"""

import sys
import tempfile
from pathlib import Path

import numpy
from safetensors.numpy import load_file
from turns import Turn, chosen, compare, print_header, print_ratios
from usage import Conversation

# The label, the rounds of a turn, and the turns.
TABLES = {
    "inference": {
        "generate": ("Generating 64 tokens", 1, 31),
        "resnet": ("ResNet-18 on one image", 1, 41),
        "pointwise": ("Three pointwise operators on 40 MB", 1, 21),
    },
    "training": {"cnn": ("A small CNN", 10, 41), "transformer": ("A small transformer", 10, 41)},
}
TABLES["check"] = TABLES["inference"] | TABLES["training"]


def check_results(work, python, programs, path):
    def result_of(program):
        path.unlink(missing_ok=True)
        program.ask(work, 0)
        return load_file(path)["result"]

    wanted = result_of(python)
    for name, program in programs.items():
        message = f"{name}'s result of {work} is not Python's"
        numpy.testing.assert_array_equal(result_of(program), wanted, message, strict=True)


def main(result, table, paths):
    python = Conversation([sys.executable, Path(__file__).with_name("model_works.py"), result])
    programs = {path.name: Conversation([path.absolute(), "models", result]) for path in paths}
    print_header(table.title(), "Python", *programs)
    for work in chosen([*TABLES[table]]):
        check_results(work, python, programs, result)
        if table != "check":
            label, rounds, turns = TABLES[table][work]
            rivals = {name: Turn(program, work, rounds) for name, program in programs.items()}
            # After a long call, Go often goes on in another thread than its main one.
            time, ratios = compare(Turn(python, work, rounds), rivals, turns, all_threads=True)
            print_ratios(label, time, ratios, programs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "result.safetensors"), sys.argv[1], map(Path, sys.argv[2:]))
