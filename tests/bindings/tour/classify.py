"""Trains a small network to tell whether a point's two coordinates have the same sign."""

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(1)
points = torch.randn(200, 2)
labels = (points[:, 0] * points[:, 1] > 0).long()
train_x, test_x = points[:160], points[160:]
train_y, test_y = labels[:160], labels[160:]

model = nn.Sequential(nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 2))
optimizer = torch.optim.Adam(model.parameters(), lr=0.05)

for epoch in range(1, 61):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(train_x), train_y)
    loss.backward()
    optimizer.step()
    if epoch % 20 == 0:
        print(f"epoch {epoch} loss {loss.item():.3f}")

model.eval()
with torch.no_grad():
    accuracy = (model(test_x).argmax(dim=1) == test_y).float().mean().item()
print(f"accuracy {accuracy:.3f}")
