// Trains a small model through a published package, as ../go/main.go does.

import Foundation
import Torch

let version: String
do {
  version = try libtorchVersion()
} catch let failure as TorchError where failure.kind == .load {
  print(failure.message)
  exit(3)
}
let x = try Tensor([0, 0, 0, 1, 1, 0, 1, 1] as [Float], shape: [4, 2])
let y = try Tensor([0, 1, 1, 0] as [Float], shape: [4, 1])
let hidden = try Tensor([1, -0.5, 0.5, 1, 0.25, -1] as [Float], shape: [2, 3]).setRequiresGrad()
let output = try Tensor([0.5, -0.5, 0.25] as [Float], shape: [3, 1]).setRequiresGrad()
var last: Float = 0
for _ in 0..<100 {
  let loss = try x.matmul(hidden).tanh().matmul(output).mseLoss(y)
  try loss.backward()
  try withNoGrad {
    for weight in [hidden, output] { try weight.subInPlace(weight.grad()! * 0.25).clearGrad() }
  }
  last = try loss.toValue(of: Float.self)
}
print("libtorch \(version), loss", String(format: "%.4f", last))
