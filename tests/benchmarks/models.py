"""Whole models in inference, as a ratio to Python's time. The variable ROWS chooses among the works.

usage: python models.py PROGRAM...

model_works.py describes the programs. Each must give Python's result, bit for bit, both before it
is timed and after.
"""

import sys
import tempfile
from pathlib import Path

import numpy
from safetensors.numpy import load_file
from turns import Turn, chosen, compare, print_header, print_ratios
from usage import Conversation

# The label and the turns. A turn is one round.
ROWS = {
    "generate": ("Generating 64 tokens", 31),
    "resnet": ("ResNet-18 on one image", 41),
    "pointwise": ("Three pointwise operators on 40 MB", 21),
}


def check_results(work, python, programs, path):
    def result_of(program):
        path.unlink(missing_ok=True)
        program.ask(work, 0)
        return load_file(path)["result"]

    wanted = result_of(python)
    for name, program in programs.items():
        message = f"{name}'s result of {work} is not Python's"
        numpy.testing.assert_array_equal(result_of(program), wanted, message, strict=True)


def main(result, paths):
    works = chosen(list(ROWS))
    python = Conversation([sys.executable, Path(__file__).with_name("model_works.py"), result])
    programs = {path.name: Conversation([path.absolute(), result]) for path in paths}
    print_header("Inference", "Python", *programs)
    for work in works:
        label, turns = ROWS[work]
        rivals = {name: Turn(program, work, 1) for name, program in programs.items()}
        check_results(work, python, programs, result)
        # After a long call, Go often goes on in another thread than its main one.
        time, ratios = compare(Turn(python, work, 1), rivals, turns, all_threads=True)
        check_results(work, python, programs, result)
        print_ratios(label, time, ratios, programs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "result.safetensors"), map(Path, sys.argv[1:]))
