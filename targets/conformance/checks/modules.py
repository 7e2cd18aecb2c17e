"""What a module does with its members, against a model that Python builds in the same way."""

import torch
from cases.layer import DEVICE, IS_CURRENT
from torch import nn


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(5, 3)
        self.body = nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1d(3))
        self.body.append(self.body[0])
        self.head = nn.Linear(3, 5)
        self.head.weight = self.embed.weight
        self.scale = nn.Parameter(torch.ones(3))
        self.offset = nn.Parameter(torch.zeros(3), requires_grad=False)
        self.register_buffer("steps", torch.tensor([1, 2]))
        self.register_buffer("cache", torch.ones(2), persistent=False)


class Ours:
    """A module of the binding, whose methods are calls."""

    def __init__(self, b, ref):
        self.b, self.ref = b, ref

    def __getattr__(self, method):
        return lambda *args, **kwargs: self.b.call(f"nn.module_{method}", self.ref, *args, **kwargs)


def make_both(b):
    torch.manual_seed(0)
    b.manual_seed(0)
    model = Ours(b, b.call("nn.new_module", "Model"))
    model.add("embed", b.call("nn.Embedding", 5, 3))
    shared = b.call("nn.Linear", 3, 3)
    body = model.add("body", b.call("nn.Sequential", [shared, b.call("nn.BatchNorm1d", 3)]))
    Ours(b, body).append(shared)
    model.add("head", b.call("nn.Linear", 3, 5))
    model.tie("head.weight", "embed.weight")
    model.add_parameter("scale", torch.ones(3))
    model.add_parameter("offset", torch.zeros(3), requires_grad=False)
    model.add_buffer("steps", torch.tensor([1, 2]))
    model.add_buffer("cache", torch.ones(2), persistent=False)
    model.to_device(DEVICE)
    return model, Model().to(DEVICE)


def compare(b, ours, theirs, label):
    def objects(pairs):
        return [(name, None) for name, _ in pairs]

    for recurse in (True, False):
        for method in ("parameters", "named_parameters", "buffers", "named_buffers"):
            wanted = list(getattr(theirs, method)(recurse=recurse))
            b.expect(getattr(ours, method)(recurse), wanted, f"{label}: {method}")
    b.expect(ours.state_dict(), dict(theirs.state_dict()), f"{label}: state_dict")
    b.expect(ours.named_children(), objects(theirs.named_children()), f"{label}: children")
    b.expect(ours.named_modules(), objects(theirs.named_modules()), f"{label}: modules")
    if IS_CURRENT:
        b.expect(ours.to_text(), repr(theirs), f"{label}: printed form")
    for name, parameter in theirs.named_parameters():
        flag = b.requires_grad(ours.parameter(name))
        b.expect(flag, parameter.requires_grad, f"{label}: {name} requires a gradient")
    for name, module in list(theirs.named_modules())[1:]:
        flag = Ours(b, ours.child(name)).training()
        b.expect(flag, module.training, f"{label}: {name} is training")


def check_lookups(b, ours, theirs):
    body = Ours(b, ours.child_at(1))
    b.expect(body.child_count(), 3, "child_count")
    b.expect(body.children(), [None, None], "a shared child is listed once")
    b.expect(Ours(b, body.child_at(-2)).class_name(), "BatchNorm1d", "child_at")
    b.expect(ours.buffer("body.1.running_var"), theirs.body[1].running_var, "buffer")
    with b.fails("no module 'body.7'; that place has 0, 1, 2"):
        ours.child("body.7")
    with b.fails("inside itself"):
        body.add("outer", ours.ref)
    with b.fails("with forward,"):
        body.forward_loss(torch.ones(1), torch.ones(1))


def check_moves(b, ours, theirs):
    scale = ours.parameter("scale")
    b.backward(scale, torch.ones(3, device=DEVICE))
    ours.to_dtype(torch.float64)
    compare(b, ours, theirs.double(), "in float64")
    b.expect(scale, theirs.scale, "a parameter keeps its identity")
    b.expect(b.grad(scale), torch.ones_like(theirs.scale), "its gradient follows")
    ours.zero_grad(set_to_none=False)
    b.expect(b.grad(scale), torch.zeros_like(theirs.scale), "zero_grad with zeros")
    ours.zero_grad()
    b.expect(b.grad(scale), None, "zero_grad")


def check_loading(b, ours, theirs):
    state = {key: tensor + 1 for key, tensor in theirs.state_dict().items()}
    bad = state | {"extra": torch.ones(1), "scale": torch.ones(4)}
    del bad["head.bias"]
    for words in ("missing keys: head.bias", "unexpected keys: extra", "scale has the shape [4]"):
        with b.fails(words):
            ours.load_state_dict(bad)
    compare(b, ours, theirs, "after a failed load")
    del bad["scale"]
    keys = theirs.load_state_dict(bad, strict=False)
    b.expect(ours.load_state_dict(bad, strict=False), list(keys), "a lenient load")
    compare(b, ours, theirs, "after a lenient load")
    theirs.load_state_dict(state)
    torch.save(theirs.state_dict(), b.folder / "model.pth")
    ours.load(str(b.folder / "model.pth"))
    compare(b, ours, theirs, "after loading Python's file")
    with b.fails("absent.pth"):
        ours.load(str(b.folder / "absent.pth"))


def test_modules(b):
    ours, theirs = make_both(b)
    compare(b, ours, theirs, "at first")
    check_lookups(b, ours, theirs)
    check_moves(b, ours, theirs)
    check_loading(b, ours, theirs)

    ours.eval()
    Ours(b, ours.child("head")).train()
    Ours(b, ours.child("body")).freeze()
    theirs.eval().head.train()
    theirs.body.requires_grad_(False)
    twin = Ours(b, ours.deep_copy())
    compare(b, twin, theirs, "a copy, partly frozen and in evaluation")
    b.call("nn.init_zeros", twin.parameter("head.weight"))
    b.expect(twin.parameter("embed.weight"), theirs.embed.weight * 0 + 0, "the copy's tie")
    compare(b, ours, theirs, "after its copy changed")

    ours.unfreeze()
    ours.train(False)
    ours.set_child("body.1", b.call("nn.ReLU"))
    ours.set_parameter("head.weight", torch.ones(7, 3))
    ours.set_buffer("steps", torch.tensor([9]))
    theirs.requires_grad_().eval()
    theirs.body[1], theirs.head.weight = nn.ReLU(), nn.Parameter(torch.ones(7, 3))
    theirs.steps = torch.tensor([9])
    compare(b, ours, theirs, "with members replaced")


def test_a_freed_layer(b):
    layer = b.call("nn.Linear", 2, 2)
    b.act("free", object=layer)
    with b.fails("freed", "Handle"):
        b.call("nn.module_forward", layer, torch.ones(2))
