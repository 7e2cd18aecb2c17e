// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//     swift run transformer model.pt2

import Foundation
import Torch

let (digits, longest, width) = (10, 16, 32)

struct Model {
  let module, embed, place, block, head: NN.Module

  init() throws {
    module = try NN.Module()
    embed = try module.add("embed", NN.Embedding(digits, width))
    place = try module.add("place", NN.Embedding(longest, width))
    block = try module.add(
      "block",
      NN.TransformerEncoderLayer(dModel: width, nhead: 4, dimFeedforward: 64, batchFirst: true))
    head = try module.add("head", NN.Linear(width, digits))
  }

  /// Maps [batch, length] digits to [batch, length, digits] scores.
  func scores(_ rows: Tensor) throws -> Tensor {
    let length = rows.shape[1]
    let x = try embed(rows) + place(arange(length))
    return try head(block.forwardEncoder(x, mask: NN.causalMask(length)))
  }

  func train() throws {
    let adam = try Optim.Adam(module.parameters(), lr: 0.01)
    for _ in 0..<150 {
      let rows = try randint(high: digits, size: [32, longest])
      let largest = try rows.cummax(dim: 1).values
      try adam.zeroGrad()
      try scores(rows).transpose(1, 2).crossEntropyLoss(largest).backward()
      try adam.step()
    }
    try module.eval()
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
let exported = try exportModel(examples) { try $0.map(model.scores) }
try exported.save(path: CommandLine.arguments[1])
print(try model.scores(Tensor([[3, 1, 4, 1]])).toArray(of: Float.self))
