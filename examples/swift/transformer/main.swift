// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//     swift run transformer model.pt2

import Foundation
import Torch

let (digits, longest, width) = (10, 16, 32)

struct Model: NN.Layer {
  let embed, place, block, head: NN.Module

  init() throws {
    (embed, place) = try (NN.Embedding(digits, width), NN.Embedding(longest, width))
    block = try NN.TransformerEncoderLayer(width, 4, dimFeedforward: 64, batchFirst: true)
    head = try NN.Linear(width, digits)
  }

  /// Maps [batch, length] digits to [batch, length, digits] scores.
  func callAsFunction(_ rows: Tensor) throws -> Tensor {
    let length = rows.shape[1]
    let x = try embed(rows) + place(arange(length))
    return try head(block.forwardEncoder(x, mask: NN.causalMask(length)))
  }

  func train() throws {
    let adam = try Optim.Adam(parameters(), lr: 0.01)
    for _ in 0..<150 {
      let rows = try randint(high: digits, size: [32, longest])
      let largest = try rows.cummax(dim: 1).values
      try adam.zeroGrad()
      try self(rows).transpose(1, 2).crossEntropyLoss(largest).backward()
      try adam.step()
    }
    try eval()
  }
}

guard CommandLine.arguments.count == 2 else {
  FileHandle.standardError.write(Data("usage: transformer MODEL.pt2\n".utf8))
  exit(1)
}
try manualSeed(0)
let model = try Model()
try model.train()

// The batch size and the length differ between the examples, so both are dynamic.
let examples = try [[2, 5], [3, 8]].map { [try randint(high: digits, size: $0)] }
let module = try model.module  // which gives the weights their fields' names
let exported = try exportModel(examples) { try [module($0[0])] }
try exported.save(path: CommandLine.arguments[1])
print(try model(Tensor([[3, 1, 4, 1]])).toArray(of: Float.self))
