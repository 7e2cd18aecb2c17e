"""A model that is trained through the binding and saved loads in Python with strict=True, and gives
there the outputs that it gave in the binding. Both are those of the same training in Python."""

import torch
from cases.layer import DEVICE, GRADIENT_TOLERANCE
from safetensors.torch import load_file
from torch import nn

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


def test_training(b):
    targets, tolerance = TOKENS.roll(1).flatten(), 100 * GRADIENT_TOLERANCE
    losses, outputs = train_in_python(targets)

    b.manual_seed(0)
    model, layers = b.call("nn.new_module"), {}
    for name, (kind, args, options) in LAYERS.items():
        layer = b.call(f"nn.{kind}", *args, **options, device=DEVICE)
        layers[name] = b.call("nn.module_add", model, name, layer)
    b.call("nn.module_tie", model, "head.weight", "embed.weight")

    def forward(x):
        for name, layer in layers.items():
            if name == "lstm":
                x = b.call("nn.module_forward_lstm", layer, x)[0]
            else:
                x = b.call("nn.module_forward", layer, x)
        return x

    parameters = b.call("nn.module_parameters", model)
    criterion = b.call("nn.CrossEntropyLoss")
    adam = b.call("optim.AdamW", parameters, lr=0.01)
    for step, wanted in enumerate(losses):
        b.call("nn.module_zero_grad", model)
        scores = b.operator("aten::flatten.using_ints", forward(TOKENS), 0, 1)
        loss = b.call("nn.module_forward_loss", criterion, scores, targets)
        b.expect(loss, wanted, f"the loss of step {step}", tolerance)
        b.backward(loss)
        b.call("nn.clip_grad_norm", parameters, 1.0)
        b.call("optim.optimizer_step", adam)
    b.call("nn.module_eval", model)
    b.expect(forward(TOKENS), outputs, "the trained model's outputs", tolerance)
    for name in ("model.pth", "model.safetensors"):
        b.call("nn.module_save", model, str(b.folder / name))
        b.expect(outputs_in_python(b.folder / name), outputs, f"{name}, loaded strictly in Python")
