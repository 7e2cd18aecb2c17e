"""One call of each overload in PyTorch's own samples, as a node that each side writes."""

import collections
import contextlib
import functools

import torch
from comparing import difference
from encoding import duplicate
from samples.collect import collect
from samples.record import name_of, read_exceptions
from support import ShimError, shim
from support.exported import Function, export, flat, loaded
from torch.utils._pytree import tree_flatten, tree_unflatten


class Sample:
    def __init__(self, func, given):
        self.func, (self.leaves, self.tree) = func, tree_flatten(given)
        self.tensors = [leaf.detach() for leaf in self.leaves if torch.is_tensor(leaf)]
        self.wanted = self.run(self.in_python)

    def arguments(self, tensors):
        given = iter(tensors)
        leaves = [next(given) if torch.is_tensor(leaf) else leaf for leaf in self.leaves]
        return tree_unflatten(leaves, self.tree)

    def in_python(self, *tensors):
        return flat(self.func(**self.arguments(tensors))) or list(tensors)

    def in_shim(self, *tensors):
        given = self.arguments(tensors)
        values = [PLAIN.get(v, v) if isinstance(v, ENUMS) else v for v in given.values()]
        return flat(shim.call("call_operator", self.func.name(), values, [*given])) or list(tensors)

    def run(self, function):
        torch.manual_seed(0)
        return flat(function(*(x.clone() for x in self.tensors)))


ENUMS = torch.layout | torch.memory_format
PLAIN = {torch.strided: 0, torch.contiguous_format: 0, torch.preserve_format: 1}
PLAIN |= {torch.channels_last: 2, torch.channels_last_3d: 3}


def is_dense(x):
    return not torch.is_tensor(x) or (
        x.layout == torch.strided and not x.is_quantized and not x.is_nested and not x.is_meta
    )


@functools.cache
def samples():
    """Those with dense tensors, whose results are the same each time."""
    import fnmatch

    found, unsteady = {}, read_exceptions()
    for func, given in collect():
        if func not in found and not any(fnmatch.fnmatch(name_of(func), each) for each in unsteady):
            with contextlib.suppress(Exception):
                sample = Sample(func, dict(zip(given, duplicate([*given.values()], {}))))
                if all(map(is_dense, sample.leaves + sample.wanted)) and not difference(
                    sample.run(sample.in_python), sample.wanted
                ):
                    found[func] = sample
    return found.values()


def report(outcomes, least):
    print("#", ", ".join(f"{len(names)} {outcome}" for outcome, names in outcomes.items()))
    assert not outcomes["wrong"], "\n".join(outcomes["wrong"])
    assert len(outcomes["have Python's bits"]) >= least


def test_from_python():
    outcomes = collections.defaultdict(list)
    for sample in samples():
        try:
            module = Function(lambda self, *tensors, sample=sample: sample.in_python(*tensors))
            torch.export.save(
                torch.export.export(module, tuple(x.clone() for x in sample.tensors)), "theirs.pt2"
            )
            program = torch.export.load("theirs.pt2")
            wanted = sample.run(program.module())
        except Exception:
            outcomes["are not exported by Python"].append(sample.func)
            continue
        try:
            model = loaded(program)
            problem = difference(
                sample.run(lambda *x, model=model: model.run_with_keywords(list(x), {})), wanted
            )
        except ShimError as error:
            problem = str(error)
        outcomes["wrong" if problem else "have Python's bits"].append(
            f"{sample.func}: {problem:.300}" if problem else sample.func
        )
    report(outcomes, 900)


def test_to_python():
    outcomes = collections.defaultdict(list)
    for sample in samples():
        if not all(map(torch.is_tensor, sample.wanted)):
            continue
        try:
            model = export(sample.in_shim, sample.tensors)
            runs = model, model.in_python().module()
            problem = difference([sample.run(run) for run in runs], [sample.wanted] * 2)
        except Exception as error:
            problem = repr(error)
        outcomes["wrong" if problem else "have Python's bits"].append(
            f"{sample.func}: {problem:.300}" if problem else sample.func
        )
    report(outcomes, 900)
