"""Fits a parabola to noisy points, with autograd and updates written by hand."""

import torch

torch.manual_seed(0)
x = torch.linspace(-1, 1, 50)
y = 2 * x**2 - 3 * x + 1 + 0.05 * torch.randn(50)

powers = torch.stack([x**2, x, torch.ones_like(x)], dim=1)
weights = torch.zeros(3, requires_grad=True)

for step in range(1, 201):
    loss = ((powers @ weights - y) ** 2).mean()
    loss.backward()
    with torch.no_grad():
        weights -= 0.5 * weights.grad
    weights.grad = None
    if step % 50 == 0:
        print(f"step {step} loss {loss.item():.4f}")

a, b, c = weights.tolist()
print(f"y = {a:.2f} x^2 {b:+.2f} x {c:+.2f}")
