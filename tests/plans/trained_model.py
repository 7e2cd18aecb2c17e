"""A model that is trained through the binding and saved loads in Python with strict=True, and gives
there the outputs that it gave in the binding. Both are those of the same training in Python."""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

sys.path.insert(0, str(Path(__file__).parents[1] / "nn"))
from cases import DEVICE, GRADIENT_TOLERANCE

STEPS = 20
TOKENS = (torch.arange(24, device=DEVICE) * 7 % 11).view(4, 6)
LAYERS = {
    "embed": ("Embedding", (11, 8), {}),
    "lstm": ("LSTM", (8, 8), dict(batch_first=True)),
    "block": ("TransformerEncoderLayer", (8, 2, 16), dict(batch_first=True)),
    "conv": ("Conv1d", (6, 6, 3), dict(padding=1)),
    "norm": ("BatchNorm1d", (6,), {}),
    "head": ("Linear", (8, 11), {}),
}


class Model(nn.ModuleDict):
    def __init__(self):
        super().__init__()
        for name, (kind, args, options) in LAYERS.items():
            self[name] = getattr(nn, kind)(*args, **options, device=DEVICE)
        self.head.weight = self.embed.weight

    def forward(self, x):
        for name, layer in self.items():
            x = layer(x)[0] if name == "lstm" else layer(x)
        return x


def outputs_in_python(path):
    model = Model()
    state = load_file(path) if path.suffix == ".safetensors" else torch.load(path)
    model.load_state_dict(state, strict=True)
    return model.eval()(TOKENS)


def train_in_python(targets):
    torch.manual_seed(0)
    model, criterion, losses = Model(), nn.CrossEntropyLoss(), []
    adam = torch.optim.AdamW(model.parameters(), lr=0.01)
    for _ in range(STEPS):
        model.zero_grad()
        losses.append(criterion(model(TOKENS).flatten(0, 1), targets))
        losses[-1].backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        adam.step()
    assert losses[-1] < losses[0] / 2
    return losses, model.eval()(TOKENS)


def build(plan):
    targets, tolerance = TOKENS.roll(1).flatten(), 100 * GRADIENT_TOLERANCE
    losses, outputs = train_in_python(targets)

    plan.call("manual_seed", 0)
    model, layers = plan.call("nn.new_module"), {}
    for name, (kind, args, options) in LAYERS.items():
        layer = plan.call(f"nn.{kind}", *args, **options, device=DEVICE)
        layers[name] = plan.call("nn.module_add", model, name, layer)
    plan.call("nn.module_tie", model, "head.weight", "embed.weight")

    def forward(x):
        for name, layer in layers.items():
            if name == "lstm":
                x = plan.call("nn.module_forward_lstm", layer, x)[0]
            else:
                x = plan.call("nn.module_forward", layer, x)
        return x

    parameters = plan.call("nn.module_parameters", model)
    criterion, adam = (
        plan.call("nn.CrossEntropyLoss"),
        plan.call("optim.AdamW", parameters, lr=0.01),
    )
    for step, wanted in enumerate(losses):
        plan.call("nn.module_zero_grad", model)
        scores = plan.operator("aten::flatten.using_ints", forward(TOKENS), 0, 1)
        loss = plan.call("nn.module_forward_loss", criterion, scores, targets)
        plan.expect(loss, wanted, f"the loss of step {step}", tolerance)
        plan.call("backward", loss)
        plan.call("nn.clip_grad_norm", parameters, 1.0)
        plan.call("optim.optimizer_step", adam)
    plan.call("nn.module_eval", model)
    plan.expect(forward(TOKENS), outputs, "the trained model's outputs", tolerance)
    for name in ("model.pth", "model.safetensors"):
        plan.call("nn.module_save", model, plan.output(name))
        plan.expect_file(name, outputs, f"{name}, loaded strictly in Python", outputs_in_python)
