"""Models that pass between each language and Python's torch.export."""

import torch
from binding import NotOffered
from cases.layer import DEVICE

HAS_EXPORT = torch.__version__ >= (2, 9)


def rows(count):
    return torch.randn(count, 3, device=DEVICE)


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(3, 2, device=DEVICE)

    def forward(self, x, *, times):
        return {"y": self.layer(x) * times, "rows": x.shape[0]}


def test_a_model_from_python(b):
    if not HAS_EXPORT:
        raise NotOffered("torch.export, by this PyTorch")
    net, path, x = Net(), str(b.folder / "net.pt2"), rows(5)
    shapes = {"x": {0: torch.export.Dim.DYNAMIC}, "times": torch.export.Dim.DYNAMIC}
    torch.export.save(
        torch.export.export(net, (rows(4),), {"times": 2}, dynamic_shapes=shapes), path
    )
    model = b.load_exported_model(path, device=DEVICE)
    b.expect(b.exported_model_run_with_keywords(model, [x], {"times": 7}), net(x, times=7))
    b.expect(
        [each[:3] for each in b.fetch(b.exported_model_outputs(model))],
        [("y", torch.float32, [-1, 2]), ("rows", torch.int64, [])],
    )
    b.expect(b.exported_model_named_parameters(model), [*net.named_parameters()])
    with b.fails("the input 'x' has the shape [5, 2]", "Value"):
        b.exported_model_run_with_keywords(model, [x[:, :2]], {"times": 7})
    b.exported_model_load_state_dict(model, dict((other := Net()).state_dict()))
    b.exported_model_save(model, path)
    b.expect(torch.export.load(path).module()(x, times=3), other(x, times=3))


def test_a_function_is_recorded(b):
    weight, path, x = b.put(rows(3)), str(b.folder / "function.pt2"), rows(9)

    def function(inputs):
        return [b.view(b.mm(inputs[0], weight), [3 * b.shape(inputs[0])[0]]), b.neg(inputs[0])]

    b.exported_model_save(b.export_model(function, [[rows(2)], [rows(4)]]), path)
    wanted = [(x @ b.fetch(weight).to(DEVICE)).flatten(), -x]
    b.expect(b.exported_model_run(b.load_exported_model(path, device=DEVICE), [x]), wanted)
    if HAS_EXPORT:
        b.expect(torch.export.load(path).module()(x), wanted)
    with b.fails("aten::item: it reads a tensor's value", "Value"):
        b.export_model(lambda inputs: [b.call("mul.Scalar", x, b.item(b.sum(inputs[0])))], [[x]])
