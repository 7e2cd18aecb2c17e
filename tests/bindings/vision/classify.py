"""The twin of examples/go/classify. usage: python classify.py FOLDER EPOCHS"""

import math
import sys
from pathlib import Path

import torch
from torch import nn
from torchvision import datasets
from torchvision.transforms import v2

CURVE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -{2} {0} {2}" width="600" height="300" preserveAspectRatio="none"><polyline points="{1}" fill="none" stroke="teal" vector-effect="non-scaling-stroke"/></svg>'  # noqa: E501

torch.manual_seed(0)
crop = [v2.ToImage(), v2.RandomResizedCrop(64, scale=(0.5, 1)), v2.RandomHorizontalFlip()]
augment = v2.Compose([*crop, v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.5], [0.25])])
images = datasets.ImageFolder(sys.argv[1], augment)
loader = torch.utils.data.DataLoader(images, batch_size=16, shuffle=True)

model = nn.Sequential()
for a, b in [(3, 16), (16, 32), (32, 64)]:
    model.append(nn.Sequential(nn.Conv2d(a, b, 3, stride=2), nn.BatchNorm2d(b), nn.ReLU()))
head = nn.Linear(64, len(images.classes))
model.append(nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), head))
adam = torch.optim.AdamW(model.parameters(), lr=0.003)

points = []
for epoch in range(int(sys.argv[2])):
    right = seen = 0
    for x, labels in loader:
        scores = model(x)
        loss = nn.functional.cross_entropy(scores, labels)
        adam.zero_grad()
        loss.backward()
        adam.step()
        right, seen = right + (scores.argmax(1) == labels).sum().item(), seen + len(x)
        points.append(f"{len(points)},-{loss.item():.3f}")
        progress = f"{seen}/{len(images)} images, loss {loss.item():.3f}"
        print(f"\repoch {epoch + 1}: {progress}, {100 * right // seen}% right ", end="")
    print()
torch.save(model.state_dict(), "classifier.pt")
Path("loss.svg").write_text(
    CURVE.format(len(points), " ".join(points), 1.5 * math.log(len(images.classes)))
)
