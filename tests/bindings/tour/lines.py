"""Everyday lines of PyTorch. tests/targets/LANG/lines has the same ones, in the same order.

A line is a paragraph of code that ends in a call of `report` with its name. docs/coming-from-pytorch.md
shows the paragraph without that call, under the comments here. Other paragraphs are not shown.
"""

import torch
import torch.nn.functional as F
from torch import nn


def report(name, value):
    print(f"{name}: {value.detach() if isinstance(value, torch.Tensor) else value!s}")


## Making tensors

# From a literal
x = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
report("literal", x)

# Of integers
labels = torch.tensor([2, 0])
report("integers", labels)

# Of one number
single = torch.tensor(1.5, dtype=torch.float64)
report("number", single)

# Zeros
zeros = torch.zeros(2, 3)
report("zeros", zeros)

# With a dtype
ones = torch.ones(3, dtype=torch.int64)
report("ones", ones)

# The first integers
upto = torch.arange(4)
report("count", upto)

# A range
steps = torch.arange(0, 10, 2)
report("arange", steps)

# Random, with a seed
torch.manual_seed(0)
noise = torch.randn(2, 3)
report("randn", noise)

## Shapes, dtypes and devices

# The shape
shape = x.shape
report("shape", list(shape))

# Another dtype
doubles = x.to(torch.float64)
report("to_dtype", doubles)

# As floats
floats = labels.float()
report("float", floats)

# A GPU, if there is one
device = "cuda" if torch.cuda.is_available() else "cpu"
moved = x.to(device)
report("to_device", moved.cpu())

# Flattened
flat = x.view(-1)
report("view", flat)

# Reshaped
tall = x.reshape(3, 2)
report("reshape", tall)

# Transposed
turned = x.transpose(0, 1)
report("transpose", turned)

# A matrix transposed
swapped = x.T
report("t", swapped)

# With a new dimension
batch = x.unsqueeze(0)
report("unsqueeze", batch)

# Concatenated
joined = torch.cat([x, zeros], dim=1)
report("cat", joined)

## Indexing

# A row
first = x[0]
report("row", first)

# A column
last = x[:, -1]
report("column", last)

# A slice
right = x[:, 1:]
report("slice", right)

# All but the last column
left = x[:, :-1]
report("until", left)

# With the other dimensions left out
top = batch[0, ...]
report("ellipsis", top)

# A comparison with a number
mask = x > 2
report("compare", mask)

# By a mask
large = x[mask]
report("mask", large)

# Assignment
zeros[0, 1] = 5
report("assign", zeros)

# Assignment of a tensor
zeros[1] = first
report("assign_row", zeros)

## Arithmetic

# With numbers
scaled = x * 2 + 1
report("numbers", scaled)

# With tensors
squares = x * x - x
report("tensors", squares)

# Elementary functions
waves = x.sin().abs().sqrt().exp()
report("functions", waves)

# A number to the power of a tensor
powers = 2.0**x
report("power", powers)

# In place
zeros += x
report("in_place", zeros)

# A matrix product
gram = x @ turned
report("matmul", gram)

# A layer as a formula
active = torch.relu(x @ turned - 20)
report("formula", active)

# A sum
total = x.sum()
report("sum", total)

# A sum along a dimension
across = x.sum(dim=1)
report("sum_dim", across)

# The sum of a list
both = sum([x, squares])
report("sum_list", both)

# A mean along a dimension
means = x.mean(dim=1, keepdim=True)
report("mean", means)

# The largest, and where they are
values, indices = x.max(dim=1)
report("max", values * indices)

# Softmax
probabilities = F.softmax(x, dim=-1)
report("softmax", probabilities)

# None for an argument
normal = F.batch_norm(x, None, None, training=True)
report("none", normal)

## Reading values

# One number
number = total.item()
report("item", number)

# Nested lists
lists = x.tolist()
report("tolist", lists)

# Row by row
sums = [row.sum().item() for row in x]
report("rows", sums)

# Nearly equal?
close = torch.allclose(x, x + 1e-7)
report("allclose", close)

# The same in a test, with a failure that says what differs
torch.testing.assert_close(x.sqrt().square(), x)
report("assert_close", "passed")

## Gradients

# A tensor that needs one
w = torch.ones(3, requires_grad=True)
report("requires_grad", w.requires_grad)

# Backward
(x @ w).sum().backward()
gradient = w.grad
report("backward", gradient)

# Without recording
with torch.no_grad():
    w -= 0.1 * gradient
report("no_grad", w)

## Training

# A model
model = nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 3))
logits = model(x)
report("model", logits)

# A layer with a size
conv = nn.Conv1d(2, 1, kernel_size=3)
report("conv", conv(x))

# A recurrent layer, whose results the compiler checks
outputs, (h, c) = nn.LSTM(3, 2)(x)
report("lstm", outputs + h + c)

# A loss
loss = F.cross_entropy(logits, labels)
report("cross_entropy", loss)

# A loss as a layer
same = nn.CrossEntropyLoss()(logits, labels)
report("criterion", same)

# A step of an optimiser
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
optimizer.zero_grad()
loss.backward()
optimizer.step()
report("step", model(x))

# Predictions
model.eval()
predicted = model(x).argmax(dim=1)
report("predict", predicted)

# Saving weights
torch.save(model.state_dict(), "model.pt")
report("save", "written")

twin = nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 3))

# Loading them
twin.load_state_dict(torch.load("model.pt"))
report("load", twin(x))


# A model whose fields are its layers
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.q_proj, self.out = nn.Linear(3, 4), nn.Linear(4, 1)
        # part of fields

    def forward(self, x):
        return self.out(self.q_proj(x).relu())
        # part of fields


net = Net()
report("fields", net(x))

# Its keys, in order
keys = list(net.state_dict())
report("keys", keys)

# Its gradients
net(x).sum().backward()
slopes = net.out.weight.grad
report("gradients", slopes)
