"""What a module does with its members, against a model that Python builds in the same way."""

import sys
from pathlib import Path

import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).parents[1] / "nn"))
from cases import DEVICE, IS_CURRENT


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
    """A module of the plan, whose methods are steps."""

    def __init__(self, plan, ref):
        self.plan, self.ref = plan, ref

    def __getattr__(self, method):
        return lambda *args, **kwargs: self.plan.call(
            f"nn.module_{method}", self.ref, *args, **kwargs
        )


def make_both(plan):
    torch.manual_seed(0)
    plan.call("manual_seed", 0)
    model = Ours(plan, plan.call("nn.new_module", "Model"))
    model.add("embed", plan.call("nn.Embedding", 5, 3))
    shared = plan.call("nn.Linear", 3, 3)
    body = model.add("body", plan.call("nn.Sequential", [shared, plan.call("nn.BatchNorm1d", 3)]))
    Ours(plan, body).append(shared)
    model.add("head", plan.call("nn.Linear", 3, 5))
    model.tie("head.weight", "embed.weight")
    model.add_parameter("scale", torch.ones(3))
    model.add_parameter("offset", torch.zeros(3), requires_grad=False)
    model.add_buffer("steps", torch.tensor([1, 2]))
    model.add_buffer("cache", torch.ones(2), persistent=False)
    model.to_device(DEVICE)
    return model, Model().to(DEVICE)


def compare(plan, ours, theirs, label):
    def objects(pairs):
        return [(name, None) for name, _ in pairs]

    for recurse in (True, False):
        for method in ("parameters", "named_parameters", "buffers", "named_buffers"):
            wanted = list(getattr(theirs, method)(recurse=recurse))
            plan.expect(getattr(ours, method)(recurse), wanted, f"{label}: {method}")
    plan.expect(ours.state_dict(), dict(theirs.state_dict()), f"{label}: state_dict")
    plan.expect(ours.named_children(), objects(theirs.named_children()), f"{label}: children")
    plan.expect(ours.named_modules(), objects(theirs.named_modules()), f"{label}: modules")
    if IS_CURRENT:
        plan.expect(ours.to_text(), repr(theirs), f"{label}: printed form")
    for name, parameter in theirs.named_parameters():
        flag = plan.call("requires_grad", ours.parameter(name))
        plan.expect(flag, parameter.requires_grad, f"{label}: {name} requires a gradient")
    for name, module in list(theirs.named_modules())[1:]:
        flag = Ours(plan, ours.child(name)).training()
        plan.expect(flag, module.training, f"{label}: {name} is training")


def check_lookups(plan, ours, theirs):
    body = Ours(plan, ours.child_at(1))
    plan.expect(body.child_count(), 3, "child_count")
    plan.expect(body.children(), [None, None], "a shared child is listed once")
    plan.expect(Ours(plan, body.child_at(-2)).class_name(), "BatchNorm1d", "child_at")
    plan.expect(ours.buffer("body.1.running_var"), theirs.body[1].running_var, "buffer")
    plan.expect_error(ours.child("body.7"), "no module 'body.7'; that place has 0, 1, 2", "child")
    plan.expect_error(body.add("outer", ours.ref), "inside itself", "a cycle")
    plan.expect_error(body.forward_loss(torch.ones(1), torch.ones(1)), "with forward,", "method")


def check_moves(plan, ours, theirs):
    scale = ours.parameter("scale")
    plan.call("backward", scale, torch.ones(3, device=DEVICE))
    ours.to_dtype(torch.float64)
    compare(plan, ours, theirs.double(), "in float64")
    plan.expect(scale, theirs.scale, "a parameter keeps its identity")
    plan.expect(plan.call("grad", scale), torch.ones_like(theirs.scale), "its gradient follows")
    ours.zero_grad(set_to_none=False)
    plan.expect(plan.call("grad", scale), torch.zeros_like(theirs.scale), "zero_grad with zeros")
    ours.zero_grad()
    plan.expect(plan.call("grad", scale), None, "zero_grad")


def check_loading(plan, ours, theirs):
    state = {key: tensor + 1 for key, tensor in theirs.state_dict().items()}
    bad = state | {"extra": torch.ones(1), "scale": torch.ones(4)}
    del bad["head.bias"]
    for words in ("missing keys: head.bias", "unexpected keys: extra", "scale has the shape [4]"):
        plan.expect_error(ours.load_state_dict(bad), words, "a state that does not fit")
    compare(plan, ours, theirs, "after a failed load")
    del bad["scale"]
    keys = theirs.load_state_dict(bad, strict=False)
    plan.expect(ours.load_state_dict(bad, strict=False), list(keys), "a lenient load")
    compare(plan, ours, theirs, "after a lenient load")
    theirs.load_state_dict(state)
    torch.save(theirs.state_dict(), plan.folder / "model.pth")
    ours.load(str(plan.folder / "model.pth"))
    compare(plan, ours, theirs, "after loading Python's file")
    plan.expect_error(ours.load(str(plan.folder / "absent.pth")), "absent.pth", "no file")


def build(plan):
    ours, theirs = make_both(plan)
    compare(plan, ours, theirs, "at first")
    check_lookups(plan, ours, theirs)
    check_moves(plan, ours, theirs)
    check_loading(plan, ours, theirs)

    ours.eval()
    Ours(plan, ours.child("head")).train()
    Ours(plan, ours.child("body")).freeze()
    theirs.eval().head.train()
    theirs.body.requires_grad_(False)
    twin = Ours(plan, ours.deep_copy())
    compare(plan, twin, theirs, "a copy, partly frozen and in evaluation")
    plan.call("nn.init_zeros", twin.parameter("head.weight"))
    plan.expect(twin.parameter("embed.weight"), theirs.embed.weight * 0 + 0, "the copy's tie")
    compare(plan, ours, theirs, "after its copy changed")

    ours.unfreeze()
    ours.train(False)
    ours.set_child("body.1", plan.call("nn.ReLU"))
    ours.set_parameter("head.weight", torch.ones(7, 3))
    ours.set_buffer("steps", torch.tensor([9]))
    theirs.requires_grad_().eval()
    theirs.body[1], theirs.head.weight = nn.ReLU(), nn.Parameter(torch.ones(7, 3))
    theirs.steps = torch.tensor([9])
    compare(plan, ours, theirs, "with members replaced")
