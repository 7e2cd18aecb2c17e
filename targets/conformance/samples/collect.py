"""Runs PyTorch's own operator, foreach and module samples, and collects the calls that they make."""

import collections
import contextlib
import itertools
import sys
import types
import unittest

import torch
from encoding import DEVICE, Unsupported, duplicate
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

try:
    import expecttest  # noqa: F401
except ImportError:  # the samples import it only for a base class
    sys.modules["expecttest"] = types.SimpleNamespace(TestCase=unittest.TestCase)

from torch.testing._internal import common_methods_invocations as samples
from torch.testing._internal.common_modules import module_db

DTYPES = [torch.float32, torch.float64, torch.bfloat16, torch.complex64, torch.int64, torch.bool]
SAMPLES_PER_DTYPE = 6
CALLS_PER_DTYPE = 3


class Collector(TorchDispatchMode):
    """Keeps a few different calls of each overload for each dtype, as (overload, {name: value})."""

    def __init__(self):
        super().__init__()
        self.calls = []
        self.seen = collections.defaultdict(set)
        self.expect_error = False

    def __torch_dispatch__(self, func, _types, args=(), kwargs=None):
        given = dict(zip((argument.name for argument in func._schema.arguments), args)) | (
            kwargs or {}
        )
        leaves = tree_leaves(list(given.values()))
        dtype = next((leaf.dtype for leaf in leaves if isinstance(leaf, torch.Tensor)), None)
        seen = self.seen[func, dtype, self.expect_error]
        if func.namespace == "aten" and len(seen) < CALLS_PER_DTYPE:
            form = str([leaf.dim() if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves])
            if form not in seen:
                with contextlib.suppress(Unsupported):
                    self.calls.append((func, dict(zip(given, duplicate(list(given.values()), {})))))
                    seen.add(form)
        return func(*args, **(kwargs or {}))


def some(make, *args, **kwargs):
    """The first few samples. A generator that fails for some dtype gives those it had."""
    taken = []
    with contextlib.suppress(Exception):
        taken.extend(itertools.islice(make(*args, **kwargs), SAMPLES_PER_DTYPE))
    return taken


def attempt(collector, function, *args, **kwargs):
    """A sample that raises has still made its calls, and record.py finds the error again."""
    with contextlib.suppress(Exception), collector:
        return function(*args, **kwargs)


def backward(output):
    total = sum(
        leaf.sum().abs() for leaf in tree_leaves(output) if getattr(leaf, "requires_grad", False)
    )
    total.backward()


def run_operator(collector, op):
    for dtype in (dtype for dtype in DTYPES if dtype in op.supported_dtypes(DEVICE)):
        # Inference mode shows a composite operator itself, where autograd shows its parts.
        with torch.inference_mode():
            for sample in some(op.sample_inputs, DEVICE, dtype):
                for variant in filter(None, (op.op, op.inplace_variant)):
                    attempt(collector, variant, sample.input, *sample.args, **sample.kwargs)
    if op.supports_autograd and torch.float32 in op.supported_dtypes(DEVICE):
        for sample in some(op.sample_inputs, DEVICE, torch.float32, requires_grad=True):
            attempt(
                collector,
                backward,
                attempt(collector, op.op, sample.input, *sample.args, **sample.kwargs),
            )
    if DEVICE != "cpu":  # a failed assertion in a kernel ends the device's context
        return
    collector.expect_error = True
    with torch.inference_mode():
        for error in some(op.error_inputs, DEVICE) if op.error_inputs_func else []:
            sample = error.sample_input
            attempt(collector, op.op, sample.input, *sample.args, **sample.kwargs)
    collector.expect_error = False


def run_foreach(collector, op):
    for dtype in (torch.float32, torch.int64):
        for sample in some(op.sample_inputs, DEVICE, dtype, num_input_tensors=[2]):
            keywords = {
                key: value
                for key, value in sample.kwargs.items()
                if key in ("alpha", "ord", "value", "scalars")
            }
            for variant in filter(None, (op.method_variant, op.inplace_variant)):
                attempt(collector, variant, sample.input, *sample.args, **keywords)


def run_module(collector, info):
    arguments = {"device": DEVICE, "dtype": torch.float32, "requires_grad": True, "training": True}
    for sample in some(info.module_inputs_func, info, **arguments):
        if call := sample.forward_input:
            module = attempt(
                collector,
                info.module_cls,
                *sample.constructor_input.args,
                **sample.constructor_input.kwargs,
            )
            attempt(collector, backward, attempt(collector, module, *call.args, **call.kwargs))
            with torch.inference_mode():
                attempt(collector, module, *call.args, **call.kwargs)


def collect(share=0, shares=1):
    foreach = [
        name for name in dir(samples) if name.startswith("foreach_") and name.endswith("_op_db")
    ]
    runs = [(run_operator, op) for op in samples.op_db]
    runs += [(run_foreach, op) for name in foreach for op in getattr(samples, name)]
    runs += [(run_module, info) for info in module_db]
    collector = Collector()
    for run, subject in runs[share::shares]:
        run(collector, subject)
    return collector.calls
