"""Prints the loss that the consumers' training ends with, by PyTorch itself."""

import torch

x = torch.tensor([[0.0, 0], [0, 1], [1, 0], [1, 1]])
y = torch.tensor([[0.0], [1], [1], [0]])
hidden = torch.tensor([[1, -0.5, 0.5], [1, 0.25, -1]], requires_grad=True)
output = torch.tensor([[0.5], [-0.5], [0.25]], requires_grad=True)
for _ in range(100):
    loss = torch.nn.functional.mse_loss((x @ hidden).tanh() @ output, y)
    loss.backward()
    with torch.no_grad():
        for weight in (hidden, output):
            weight -= weight.grad * 0.25
            weight.grad = None
print(f"{loss.item():.4f}")
