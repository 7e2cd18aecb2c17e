"""Records real calls, with what PyTorch gives for each.

usage: python -m samples.record OPERATORS RECORDING UNRUN [SHARE SHARES]

OPERATORS has one schema a line. UNRUN gets the names of those that had no successful call.
A file beside it, with the ending .json, says which of the others had effects.
SHARE counts from 0, and chooses a part of the samples.
"""

import fnmatch
import json
import sys
import warnings
from pathlib import Path

import torch
from encoding import DEVICE, LARGEST_STORAGE, Unsupported, duplicate, encode
from torch.utils._pytree import tree_map_only

from .collect import collect

# By atenbind's ErrorKind, the most specific first.
ERROR_KINDS = [
    (torch.linalg.LinAlgError, 5),
    (NotImplementedError, 4),
    (TypeError, 3),
    (IndexError, 2),
    (ValueError, 1),
    (RuntimeError, 0),
]

# With cuDNN, their out variants corrupt Python's heap.
NO_OUT_VARIANT_ON_DEVICE = {
    "cudnn_batch_norm",
    "cudnn_batch_norm_backward",
    "_batch_norm_with_update",
}

UNUSED_GENERATOR = torch.Generator().manual_seed(0).get_state()


def read_exceptions():
    lines = Path(__file__).with_name("exceptions.txt").read_text().splitlines()
    return [line.split()[0] for line in lines if line and not line.startswith("#")]


def name_of(func):
    return func.name().removeprefix("aten::")


def as_declared(func, given):
    """Python takes a number for a tensor and one int for a list. A typed binding does not."""
    declared = {}
    for argument in func._schema.arguments:
        if argument.name in given:
            value, kind = given[argument.name], str(argument.type)
            if kind in ("Tensor", "Optional[Tensor]") and isinstance(value, int | float | complex):
                value = torch.tensor(value)
            elif "List[" in kind and isinstance(value, int):
                value = [value] * (argument.N or 1)
            elif kind == "Tensor" and value is None or kind == "List[Tensor]" and None in value:
                raise Unsupported
            declared[argument.name] = value
    return declared


def run(func, given):
    """Returns the error's kind and first line, and the results."""
    (torch.default_generator if DEVICE == "cpu" else torch).manual_seed(0)
    try:
        returned = func(**given)
    except Exception as error:
        kinds = [kind for error_type, kind in ERROR_KINDS if isinstance(error, error_type)]
        if not kinds or "Expected a value of type" in str(error):  # it never left Python
            raise Unsupported from error
        return (
            kinds[0],
            str(error).partition("\n")[0].replace("torch.", "\0").partition("\0")[0][:40],
            [],
        )
    count = len(func._schema.returns)
    return -1, "", [returned] if count == 1 else list(returned or [])


def out_variants(func, given, results):
    """The samples seldom use `out=`, so each call is also made that way, into zeroed tensors."""

    def inputs(schema):
        return [
            (argument.name, str(argument.type))
            for argument in schema.arguments
            if not argument.is_out
        ]

    packet = func.overloadpacket
    if DEVICE != "cpu" and name_of(func) in NO_OUT_VARIANT_ON_DEVICE:
        return
    for other in (getattr(packet, overload) for overload in packet.overloads()):
        outs = [argument.name for argument in other._schema.arguments if argument.is_out]
        if (
            other is not func
            and outs
            and len(outs) == len(results)
            and inputs(other._schema) == inputs(func._schema)
        ):
            if None not in results:
                yield (
                    other,
                    given | dict(zip(outs, tree_map_only(torch.Tensor, torch.zeros_like, results))),
                )


def as_recorded(value):
    """Sequences are lists, and no tensor is large or has a graph."""
    if isinstance(value, list | tuple):
        return [as_recorded(item) for item in value]
    if isinstance(value, torch.Tensor) and value.layout == torch.strided and not value.is_nested:
        if max(value.untyped_storage().nbytes(), value.numel()) > LARGEST_STORAGE:
            raise Unsupported
        return value.detach()
    return value


def is_repeatable(func, given):
    """Some kernels add with atomics, in an order that changes from run to run."""

    def outcome(warn_only):
        torch.use_deterministic_algorithms(True, warn_only=warn_only)
        values = duplicate(list(given.values()), {})
        kind, _, results = run(func, dict(zip(given, values)))
        return encode(tree_map_only(torch.Tensor, torch.clone, [kind, results, values]))

    try:  # the first fails if libtorch knows that the kernel does
        return outcome(False) == outcome(True)
    finally:
        torch.use_deterministic_algorithms(True, warn_only=True)


class Effects:
    """What the successful calls did besides giving results."""

    def __init__(self):
        self.ran, self.impure = set(), set()

    def run(self, func, given):
        before = encode(list(given.values()))
        outcome = run(func, given)
        if outcome[0] < 0:
            self.ran.add(name_of(func))
            has_drawn = not torch.get_rng_state().equal(UNUSED_GENERATOR)
            if has_drawn or func._schema.is_mutable or encode(list(given.values())) != before:
                self.impure.add(name_of(func))
        return outcome

    def write(self, path):
        path.write_text(json.dumps({"ran": self.ran, "impure": self.impure}, default=sorted))


class Recorder:
    def __init__(self, operators, file):
        self.operators, self.file = operators, file
        self.exceptions = read_exceptions()
        self.succeeded, self.effects = set(), Effects()

    def record(self, func, given):
        """Returns the results, or None if there were none to record."""
        name = name_of(func)
        if name not in self.operators:
            return None
        try:
            given = as_declared(func, given)
            values = duplicate(list(given.values()), {})
            call = encode([name, list(given), values])
            kind, message, results = self.effects.run(func, dict(zip(given, values)))
            results = as_recorded(results)
            with_values = not any(fnmatch.fnmatchcase(name, pattern) for pattern in self.exceptions)
            if DEVICE != "cpu":
                with_values = with_values and is_repeatable(func, given)
            self.file.write(
                call
                + encode(
                    [kind, message, results, as_recorded(values) if kind < 0 else [], with_values]
                )
            )
        except Unsupported:
            return None
        if kind >= 0:
            return None
        self.succeeded.add(name)
        return results


def main(operators_path, recording_path, unrun_path, *share):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    operators = {line.partition("(")[0] for line in Path(operators_path).read_text().splitlines()}
    calls = collect(*map(int, share))
    torch.use_deterministic_algorithms(DEVICE != "cpu", warn_only=True)
    with open(recording_path, "wb") as file:
        recorder = Recorder(operators, file)
        for func, given in calls:
            if results := recorder.record(func, given):
                for other, arguments in out_variants(func, given, results):
                    recorder.record(other, arguments)
    recorder.effects.write(Path(unrun_path).with_suffix(".json"))
    Path(unrun_path).write_text(
        "".join(f"{name}\n" for name in sorted(operators - recorder.succeeded))
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
