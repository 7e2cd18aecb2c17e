// One program that must run unchanged on every release of libtorch.

import Torch

let x = try Tensor([0, 1, 2, 3, 4, 5] as [Float], shape: [2, 3]).setRequiresGrad()
let y = try x.matmul(x.transpose(dim0: 0, dim1: 1))
print(try y.detach())
try withNoGrad { print(try y.sum(dim: [1])) }
try y.sum().backward()
if let grad = try x.grad() { print(grad) }
do {
  print(try x.select(dim: 0, index: 9))
} catch let error as TorchError where error.kind == .index {
  print("caught an index error")
}
