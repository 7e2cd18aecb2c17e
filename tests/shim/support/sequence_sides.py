"""A model, its optimiser and its scheduler, as ours and as Python's, with the same methods."""

import copy

import safetensors.torch
import torch
from torch import nn

from support import shim

WIDTH = 3
LAYERS = [
    ("Embedding", WIDTH, WIDTH),
    ("Linear", WIDTH, WIDTH),
    ("BatchNorm1d", WIDTH),
    ("Linear", WIDTH, WIDTH),
]
WEIGHTS = ["0.weight", "1.weight", "3.weight"]  # of one shape, so that any two can be tied
OPTIMISERS = {
    "SGD": {"lr": 0.1, "momentum": 0.9},
    "AdamW": {"lr": 0.05},
    "Adagrad": {"lr": 0.1},
    "RMSprop": {"lr": 0.02},
}
SCHEDULERS = {
    "StepLR": {"step_size": 2},
    "MultiStepLR": {"milestones": [1, 3]},
    "LinearLR": {"start_factor": 0.01},
    "CosineAnnealingLR": {"T_max": 7},
}
TOKENS = torch.tensor([0, 2, 1, 2])


class Side:
    """The part that is the same. `table` is a tensor of the caller's, which a model may share."""

    def __init__(self, folder):
        self.folder, self.optimiser, self.scheduler = folder, None, None
        self.table = torch.tensor([1.001])
        self.build(seed=0, is_meta=False)

    def named(self, names):
        return [self.parameter(name) for name in names]

    def set_weight(self, name, seed, is_computed):
        torch.manual_seed(seed)
        weight = torch.randn(WIDTH, WIDTH, dtype=self.parameter(name).dtype)
        self.assign(name, weight.requires_grad_() * 2 if is_computed else weight)

    def view(self):
        return {
            "state": self.state(),
            "parameters": [(name, p.requires_grad, p.grad) for name, p in self.parameters()],
            "optimiser": self.optimiser and self.optimiser_state(),
            "rates": self.scheduler and self.rates(),
            "table": self.table,
        }


def method(prefix, target):
    """Makes methods that are one call on an attribute."""

    def make(name):
        return lambda self, *given: shim.call(f"{prefix}_{name}", getattr(self, target), *given)

    return make


on_model = method("nn.module", "model")
on_optimiser = method("optim.optimizer", "optimiser")
on_scheduler = method("lr_scheduler.scheduler", "scheduler")


class Ours(Side):
    parameter, parameters = on_model("parameter"), on_model("named_parameters")
    state, tie, move = on_model("state_dict"), on_model("tie"), on_model("to_dtype")
    assign, set_training = on_model("set_parameter"), on_model("train")
    optimiser_state, rates = on_optimiser("state_dict"), on_scheduler("last_lr")

    def build(self, seed, is_meta):
        torch.manual_seed(seed)
        place = {"device": "meta"} if is_meta else {}
        layers = [shim.call(f"nn.{name}", *sizes, **place) for name, *sizes in LAYERS]
        self.model = shim.call("nn.Sequential", layers)
        shim.call("nn.module_add_buffer", self.model, "table", self.table, False)

    def share(self, name, source):
        self.assign(name, self.parameter(source))

    def set_frozen(self, child, is_frozen):
        layer = shim.call("nn.module_child", self.model, child)
        shim.call("nn.module_freeze" if is_frozen else "nn.module_unfreeze", layer)

    def replace(self, child, seed, dtype):
        torch.manual_seed(seed)
        layer = shim.call("nn.Linear", WIDTH, WIDTH, dtype=dtype)
        shim.call("nn.module_set_child", self.model, child, layer)

    def copy(self):
        self.model = shim.call("nn.module_deep_copy", self.model)

    def make_optimiser(self, kind, names):
        self.optimiser = shim.call(f"optim.{kind}", self.named(names), **OPTIMISERS[kind])

    def add_group(self, names):
        on_optimiser("add_param_group")(self, self.named(names), {"lr": 0.03})

    def make_scheduler(self, kind):
        self.scheduler = shim.call(f"lr_scheduler.{kind}", self.optimiser, **SCHEDULERS[kind])

    def train(self, autocast):
        shim.call("nn.module_zero_grad", self.model)
        with shim.modes(autocast=autocast and ("cpu", autocast)):
            output = shim.call("nn.module_forward", self.model, TOKENS)
        shim.call("backward", output.square().mean())
        on_optimiser("step")(self)

    def advance(self):
        on_scheduler("step")(self)

    def save_model(self, name):
        on_model("save")(self, str(self.folder / name))

    def load_model(self, path):
        on_model("load")(self, str(path))

    def save_training(self):
        state = {"optimiser": self.optimiser_state(), "scheduler": on_scheduler("state_dict")(self)}
        shim.call("save_checkpoint", str(self.folder / "training.pt"), state)

    def load_training(self, part, path):
        on_part = on_optimiser if part == "optimiser" else on_scheduler
        on_part("load_state_dict")(self, shim.call("load_checkpoint", str(path))[part])


class Pythons(Side):
    def build(self, seed, is_meta):
        """Python's load fills no model that is on meta, so this one is on the CPU."""
        torch.manual_seed(seed)
        self.model = nn.Sequential(*(getattr(nn, name)(*sizes) for name, *sizes in LAYERS))
        self.model.register_buffer("table", self.table, persistent=False)

    def parameter(self, name):
        return self.model.get_parameter(name)

    def parameters(self):
        return list(self.model.named_parameters())

    def state(self):
        return dict(self.model.state_dict())

    def optimiser_state(self):
        return self.optimiser.state_dict()

    def rates(self):
        return self.scheduler.get_last_lr()

    def assign(self, name, tensor):
        child, member = name.split(".")
        is_new = tensor.is_leaf and not isinstance(tensor, nn.Parameter)
        setattr(self.model[int(child)], member, nn.Parameter(tensor) if is_new else tensor)

    def tie(self, name, source):
        self.assign(name, self.parameter(source))

    share = tie

    def move(self, dtype):
        self.model.to(dtype)

    def set_training(self, mode):
        self.model.train(mode)

    def set_frozen(self, child, is_frozen):
        self.model[int(child)].requires_grad_(not is_frozen)

    def replace(self, child, seed, dtype):
        torch.manual_seed(seed)
        self.model[int(child)] = nn.Linear(WIDTH, WIDTH, dtype=dtype)

    def copy(self):
        self.model = copy.deepcopy(self.model)

    def make_optimiser(self, kind, names):
        self.optimiser = getattr(torch.optim, kind)(self.named(names), **OPTIMISERS[kind])

    def add_group(self, names):
        self.optimiser.add_param_group({"params": self.named(names), "lr": 0.03})

    def make_scheduler(self, kind):
        self.scheduler = getattr(torch.optim.lr_scheduler, kind)(self.optimiser, **SCHEDULERS[kind])

    def train(self, autocast):
        self.model.zero_grad()
        with torch.autocast("cpu", autocast, enabled=bool(autocast)):
            output = self.model(TOKENS)
        output.square().mean().backward()
        if isinstance(self.optimiser, torch.optim.AdamW):
            self.convert_state()
        self.optimiser.step()

    def convert_state(self):
        """After a move Python's Adam fails, where ours converts its state."""
        for parameter, state in self.optimiser.state.items():
            for name in state.keys() - {"step"} if parameter.grad is not None else ():
                state[name] = state[name].to(parameter.dtype)

    def advance(self):
        """A step of ours that fails changes nothing, where Python's has counted the epoch."""
        before = self.scheduler.state_dict()
        try:
            self.scheduler.step()
        except ValueError:
            self.scheduler.load_state_dict(before)
            raise

    def save_model(self, name):
        if name.endswith(".pt"):
            torch.save(self.model.state_dict(), self.folder / name)
        else:
            safetensors.torch.save_model(self.model, self.folder / name)

    def load_model(self, path):
        if path.suffix == ".pt":
            self.model.load_state_dict(torch.load(path))
        else:
            safetensors.torch.load_model(self.model, path, strict=False)

    def save_training(self):
        state = {"optimiser": self.optimiser.state_dict(), "scheduler": self.scheduler.state_dict()}
        torch.save(state, self.folder / "training.pt")

    def load_training(self, part, path):
        getattr(self, part).load_state_dict(torch.load(path)[part])
