import Torch

let x = try Tensor([1, 2, 3, 4] as [Float], shape: [2, 2]).setRequiresGrad()
let rows = try (x * x).sum(dim: [1], keepdim: true)
try rows.sum().backward()
print(try rows.shape, try x.grad()![.all, -1])

do {
  print(try x.select(dim: 0, index: 9))
} catch let error as TorchError {
  print(error.kind)
}
