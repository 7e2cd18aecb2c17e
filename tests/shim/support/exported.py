"""Models that pass between Python's torch.export and the shim."""

import copy
import json
import re
import zipfile
from pathlib import Path

import pytest
import torch
from comparing import difference
from torch.utils._pytree import tree_leaves

from support import ShimError, shim


class Model:
    """An ExportedModel, with its methods. Calling it is `run`."""

    def __init__(self, handle):
        self.handle = handle

    def __getattr__(self, method):
        return lambda *words, **named: shim.call(
            f"exported_model_{method}", self.handle, *words, **named
        )

    def __call__(self, *inputs):
        return self.run(list(inputs))

    def frozen(self, precision=None, **options):
        """By rule, so that a test meets the same kernels every time. No pass may have failed."""
        model = Model(self.optimize(precision, **{"timed": False, **options}))
        assert not re.search(r"^ +no (?!weights)", model.optimization_report(), re.M), (
            model.optimization_report()
        )
        return model

    def in_python(self, path="ours.pt2"):
        self.save(path)
        return torch.export.load(path)


class Function(torch.nn.Module):
    """A module whose forward is a function of it and the inputs."""

    def __init__(self, function, **members):
        super().__init__()
        self.function = function
        for name, member in members.items():
            setattr(self, name, member)

    def forward(self, *inputs):
        return self.function(self, *inputs)


def load(path, **options):
    return Model(shim.call("load_exported_model", str(path), **options))


def loaded(program, path="model.pt2", **options):
    torch.export.save(program, path)
    return load(path, **options)


def export(function, *examples):
    """The function takes and returns tensors, and makes its calls through the shim."""
    call = lambda inputs: flat(function(*inputs))  # noqa: E731
    return Model(shim.call("export_model", call, [list(example) for example in examples]))


def same(got, wanted):
    assert not (problem := difference(got, wanted)), problem


def flat(results):
    return [leaf for leaf in tree_leaves(results) if leaf is not None]


def close(got, wanted, tolerance=2e-5):
    """Within a part of the largest value, and laid out in the same way."""
    for ours, theirs in zip(flat(got), flat(wanted), strict=True):
        if not torch.is_tensor(theirs) or not theirs.is_floating_point() or not theirs.numel():
            torch.testing.assert_close(ours, theirs)
            continue
        scale = theirs.detach().nan_to_num(0, 0, 0).abs().max().item()
        margin = scale * max(tolerance, 4 * torch.finfo(theirs.dtype).eps)
        torch.testing.assert_close(ours, theirs, rtol=0, atol=margin, equal_nan=True)
        assert ours.is_contiguous() or not theirs.is_contiguous()


def check_runs(model, module, *calls, can_freeze=True):
    """Each side has its own copy of the inputs, and what it writes to them is compared too. The
    model must give the module's bits, and an optimised copy of it must come close."""
    sides = [(model, same), *([(model.frozen(), close)] if can_freeze else [])]
    for inputs in calls:
        theirs = copy.deepcopy(inputs)
        torch.manual_seed(1)
        wanted = flat(module(*theirs))
        for side, compare in sides:
            ours = copy.deepcopy(inputs)
            torch.manual_seed(1)
            compare([*side.run_with_keywords(list(ours), {}).values()], wanted)
            compare(ours, theirs)


def refused(pattern, kind=None):
    return pytest.raises(ShimError, match=pattern, check=lambda error: kind in (None, error.kind))


def rewritten(path, change, member="models/model.json", to="changed.pt2"):
    """`change` edits a member's JSON in place, or returns its new bytes. False leaves it out."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            data = old.read(name)
            if name.endswith(member):
                value = json.loads(data) if name.endswith(".json") else data
                result = change(value)
                data = result if isinstance(result, bytes | bool) else json.dumps(value)
            if data is not False:
                new.writestr(name, data)
    return Path(to)


def targets_in(program):
    graphs = [m.graph for m in program.graph_module.modules() if hasattr(m, "graph")]
    return {getattr(node.target, "__name__", "") for graph in graphs for node in graph.nodes}
