"""Prints the operators that warn of their removal when PyTorch's samples call them, as JSON."""

import contextlib
import itertools
import json
import warnings

import torch
from samples.collect import samples


def warns(function, op, sample):
    """Some warn only when they are given `out`."""
    with warnings.catch_warnings(record=True) as caught, contextlib.suppress(Exception):
        warnings.simplefilter("always")
        result = function(sample.input, *sample.args, **sample.kwargs)
        if op.supports_out:
            function(sample.input, *sample.args, **sample.kwargs, out=result)
    return any("deprecated" in str(warning.message) for warning in caught)


def main():
    torch.set_warn_always(True)
    warned, quiet = set(), set()
    for op in samples.op_db:
        if torch.float32 in op.supported_dtypes("cpu"):
            for named in (op, *op.aliases):
                for sample in itertools.islice(op.sample_inputs("cpu", torch.float32), 3):
                    name = named.name.removeprefix("nn.functional.").replace(".", "_")
                    (warned if warns(named.op, op, sample) else quiet).add(name)
    print(json.dumps({"always": warned - quiet, "never": quiet - warned}, default=sorted))


main()
