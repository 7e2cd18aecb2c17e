"""Published models after `optimize`, as a ratio to eager PyTorch. usage: optimized.py PROGRAM...

PEERS chooses among `compiled` and `onnx`, which take minutes to start.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch
from feature_works import write_files
from features import started
from published import NAMES, load
from turns import Turn, chosen, compare, print_header, print_ratios, print_row
from usage import Conversation

TURNS = 7


class Row(NamedTuple):
    model: str
    batch: int = 1
    threads: int = 1
    precision: tuple[str, ...] = ()


ROWS = {name: Row(name) for name in NAMES}
for name in ("resnet", "minilm"):
    ROWS[f"{name}_batch_16"] = Row(name, batch=16)
    ROWS[f"{name}_2_threads"] = Row(name, threads=2)
    ROWS[f"{name}_bfloat16"] = Row(name, precision=("bfloat16",))
ROWS["smollm_int8"] = Row("smollm", precision=("int8",))


def measure(row, paths, peers):
    model, sample = load(row.model, row.batch)
    wanted = write_files(Path.cwd(), 4, model, sample)
    is_exact = wanted.dtype == torch.float32 and not row.precision
    limits = {"rtol": 0, "atol": float(wanted.abs().max()) * (1e-4 if is_exact else 0.1)}
    os.environ["TORCHINDUCTOR_FREEZING"] = "1"  # as an option of compile, it comes too late
    script = Path(__file__).with_name("published.py")
    python = Conversation([sys.executable, script, *map(str, row[:3])])
    words = [4, 1, row.threads, *row.precision]
    programs = {path.name: started(path, wanted, *words, **limits) for path in paths}
    python.ask("eager", 1)
    rounds = max(1, int(60e6 / python.ask("eager", 1)))
    rivals = {name: Turn(python, name, rounds, row.threads) for name in peers if is_exact}
    for name, program in programs.items():
        rivals[name] = Turn(program, "run_optimized", rounds, row.threads)
    result = compare(Turn(python, "eager", rounds, row.threads), rivals, TURNS, all_threads=True)
    for program in [python, *programs.values()]:
        program.finish()
    return result


def main(paths):
    peers = os.environ.get("PEERS", "compiled onnx").split()
    columns = [*(path.name for path in paths), *peers]
    print_header("Optimised", "Eager", *columns)
    for name in chosen([*ROWS]):
        if "bfloat16" in name and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
            print_row(name, "skipped: this processor has no bfloat16")
            continue
        try:
            print_ratios(name, *measure(ROWS[name], paths, peers), columns)
        except OSError as error:
            print_row(name, f"skipped: the model hub did not answer ({type(error).__name__})")


if __name__ == "__main__":
    given = [Path(path).absolute() for path in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(given)
