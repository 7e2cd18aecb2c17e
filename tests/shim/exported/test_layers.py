"""Every layer, in both directions, at another batch size than the example's."""

import copy

import pytest
import torch
from cases import compound_layers, simple_layers
from checks.layers import built, flattened, make_in_binding, make_in_python, run_in_python
from support import shim
from support.exported import Function, export, flat, loaded, same
from torch.export import Dim

torch.manual_seed(0)
FAMILIES = simple_layers.FAMILIES + compound_layers.FAMILIES
CASES = [case for family in FAMILIES for case in family() if case.inputs]
NAMES = sorted({case.name for case in CASES})
# Python's own export refuses these, since they read their inputs' values.
NOT_IN_PYTHON = {"AdaptiveLogSoftmaxWithLoss", "CTCLoss", "GaussianNLLLoss"}


class Call:
    """A case's arguments, with its tensors as the inputs."""

    def __init__(self, case):
        self.case, self.values = case, [*case.inputs, *case.options.values()]
        self.tensors = [value for value in self.values if torch.is_tensor(value)]

    def run(self, function, tensors):
        given, count = iter(tensors), len(self.case.inputs)
        values = [next(given) if torch.is_tensor(value) else value for value in self.values]
        return function(values[:count], dict(zip(self.case.options, values[count:])))

    def in_python(self, module, *tensors):
        method = self.case.method
        return flattened(self.run(lambda *both: run_in_python(module, method, *both), tensors))

    def in_shim(self, layer, *tensors):
        name = f"nn.module_{self.case.method}"
        return self.run(lambda inputs, named: shim.call(name, layer, *inputs, **named), tensors)

    def batches(self, module):
        """Inputs with 2, 3 and 5 times the batch, or three times the same if it has no batch."""
        is_by_time = getattr(module, "batch_first", None) is False and self.tensors[0].dim() == 3
        for dim in (
            []
            if "lengths" in self.case.options
            else range(is_by_time, min(2, self.tensors[0].dim()))
        ):
            size = self.tensors[0].shape[dim]

            def grown(x, times, dim=dim, size=size):
                return torch.cat([x] * times, dim) if x.shape[dim : dim + 1] == (size,) else x

            batches = [[grown(x, times) for x in self.tensors] for times in (2, 3, 5)]
            try:
                self.in_python(copy.deepcopy(module), *copy.deepcopy(batches[2]))
                return batches
            except (AssertionError, IndexError, RuntimeError, ValueError):
                continue
        return [self.tensors] * 3


def seeded(function, inputs):
    torch.manual_seed(2)
    return flat(function(*copy.deepcopy(inputs)))


def pair(case):
    torch.manual_seed(1)
    theirs = built(case, make_in_python).eval()
    torch.manual_seed(1)
    ours = built(case, lambda name, arguments: make_in_binding(shim, name, arguments))
    shim.call("nn.module_eval", ours)
    return ours, theirs


def cases_of(name):
    return [case for case in CASES if case.name == name]


@pytest.mark.parametrize("name", sorted(set(NAMES) - NOT_IN_PYTHON))
def test_from_python(name):
    call = Call(cases_of(name)[0])
    if name == "TransformerDecoder":  # Python would look at the mask
        call = Call(copy.copy(call.case).on(*call.case.inputs[:2], by=call.case.method))
    module = pair(call.case)[1]
    example, other, new = call.batches(module)
    if name == "FractionalMaxPool3d":  # Python's export fixes its batch size
        example = other = new
    shapes = [
        {d: Dim.AUTO for d in range(x.dim()) if x.shape[d] != y.shape[d]}
        for x, y in zip(example, other)
    ]
    whole = Function(lambda self, *tensors: call.in_python(self.layer, *tensors), layer=module)
    program = torch.export.export(
        whole, tuple(copy.deepcopy(example)), dynamic_shapes=(tuple(shapes),)
    )
    same(seeded(loaded(program), new), seeded(whole, new))


@pytest.mark.parametrize("name", NAMES)
def test_to_python(name):
    for call in map(Call, cases_of(name)):
        ours, theirs = pair(call.case)
        *examples, new = call.batches(theirs)
        model = export(lambda *tensors: call.in_shim(ours, *tensors), *examples)
        module = model.in_python().module()
        wanted = seeded(lambda *tensors: call.in_python(theirs, *tensors), new)
        same(seeded(module, new), wanted)
        same(seeded(model, new), wanted)
