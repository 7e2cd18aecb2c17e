"""Finds three clusters of points with k-means."""

import torch

torch.manual_seed(2)
truth = torch.tensor([[0.0, 0.0], [4.0, 4.0], [-4.0, 3.0]])
points = (truth.unsqueeze(1) + 0.5 * torch.randn(3, 40, 2)).view(-1, 2)
centres = torch.tensor([[1.0, -1.0], [2.0, 2.0], [-1.0, 2.0]])

for rounds in range(1, 21):
    distances = torch.cdist(points, centres)
    nearest = distances.argmin(dim=1)
    moved = torch.stack([points[nearest == k].mean(dim=0) for k in range(3)])
    if torch.allclose(moved, centres):
        print(f"settled in round {rounds}")
        break
    centres = moved

for k, centre in enumerate(centres):
    x, y = centre.tolist()
    print(f"cluster {k}: {(nearest == k).sum().item()} points around ({x:.2f}, {y:.2f})")

far = distances.amin(dim=1) > 1
print(f"{far.sum().item()} points are further than 1 from their centre")
torch.testing.assert_close(centres, truth, rtol=0, atol=0.25)
