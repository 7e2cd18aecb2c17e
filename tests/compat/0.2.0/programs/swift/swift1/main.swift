import Torch

let x = try tensor([[1.0, 2.0], [3.0, 4.0]]).setRequiresGrad()
let sums = try (x * x + 1).sum(dim: [1], keepdim: true)
try sums.sum().backward()
print(try sums.shape, try x.grad()![.all, -1])
print(try (x .> 2).view(-1).toList(of: [Bool].self))

do {
  print(try x.select(dim: 0, index: 9))
} catch let error as TorchError {
  print(error.kind)
}
