"""PyTorch's side of the registered operators' tests: its schemas, inputs, and what it computes."""

import sys

import torch


def schemas():
    names = [name.partition(".") for name in torch._C._dispatch_get_all_op_names()]
    found = [torch._C._get_schema(base, overload) for base, _, overload in names if "::" in base]
    for schema in sorted(str(schema) for schema in found if not schema.name.startswith("aten::")):
        print("- func: '{}'".format(schema.replace("'", "''")))


def write_layer(path):
    torch.manual_seed(0)
    x = torch.quantize_per_tensor(torch.rand(3, 8), 0.02, 3, torch.quint8)
    weight = torch.quantize_per_tensor(torch.randn(5, 8), 0.05, 0, torch.qint8)
    torch.save({"x": x, "weight": weight, "bias": torch.randn(5)}, path)


def judge_layer(inputs, results):
    given, got = torch.load(inputs), torch.load(results)
    packed = torch.ops.quantized.linear_prepack(given["weight"], given["bias"])
    weight, bias = torch.ops.quantized.linear_unpack(packed)
    y = torch.ops.quantized.linear(given["x"], packed, 0.05, 64)
    wanted = {"y": y, "weight": weight, "bias": bias}
    assert wanted["y"].int_repr().unique().numel() > 5, "the layer is saturated"
    assert got.keys() == wanted.keys(), got
    for name, tensor in wanted.items():
        assert torch.equal(got[name], tensor), f"{name} is {got[name]}, not {tensor}"


def write_boxes(path):
    torch.manual_seed(0)
    corners = torch.rand(40, 2) * 10
    boxes = torch.cat([corners, corners + 2 + torch.rand(40, 2) * 4], 1)
    regions = torch.cat([torch.zeros(40, 1), boxes], 1)
    torch.save([boxes, torch.rand(40), torch.randn(1, 3, 16, 16), regions], path)


def judge_boxes(inputs, results):
    from torchvision import ops

    boxes, scores, image, regions = torch.load(inputs)
    kept, pooled = torch.load(results)
    assert 1 < len(kept) < len(boxes), kept
    assert torch.equal(kept, ops.nms(boxes, scores, 0.3))
    assert torch.equal(pooled, ops.roi_align(image, regions, (4, 5), 0.5, 2, aligned=True))


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
