"""The subtypes that the IR declares are those that the shim's table of classes has."""

import pytest
import torch
from support import ShimError, shim
from test_nn import do, make

CASTS = {
    row["results"][0]["subtype"]: name
    for name, row in shim.functions.items()
    if row["kernel"] == "cast_layer"
}
CLASSES = {row["class_name"]: row for name, row in shim.functions.items() if name[:3] == "nn."}
ARGUMENTS = {
    "int": lambda: 4,
    "float": lambda: 0.5,
    "int_list": lambda: [2],
    "module": lambda: make("TransformerDecoderLayer", 4, 2),
}


def fits(cast, layer):
    try:
        return bool(shim.call(cast, layer))
    except ShimError:
        return False


@pytest.mark.parametrize("name", [name for name in CLASSES if name and "Loss" in name])
def test_every_loss_has_a_subtype(name):
    assert CLASSES[name]["results"][0]["subtype"]


@pytest.mark.parametrize(
    "name", [name for name, row in CLASSES.items() if name and row["results"][0]["subtype"]]
)
def test_a_layer_passes_only_its_own_cast(name):
    row = CLASSES[name]
    required = [each for each in row["parameters"] if not each["default"]]
    layer = make(name, *(ARGUMENTS[each["type"]]() for each in required))
    passed = [subtype for subtype, cast in CASTS.items() if fits(cast, layer)]
    assert passed == [row["results"][0]["subtype"]]
    with pytest.raises(ShimError, match="is run with"):
        do(shim.call("nn.as_module", layer), "forward", torch.ones(1))


def test_the_keys_of_fields():
    fields = "QProj qProj LMHead conv1 Bn1 Conv1x1 layer_Norm ABC éA".split()
    keys = "q_proj q_proj lm_head conv1 bn1 conv1x1 layer_norm abc é_a".split()
    assert [shim.call("field_key", field) for field in fields] == keys
