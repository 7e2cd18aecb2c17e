// Runs a causal attention block whose weights, and input, PyTorch saved.
//
//     swift run attention WEIGHTS

import Foundation
import Torch

let (width, heads) = (16, 4)

struct Attention: NN.Layer {
  let norm, qkv, out: NN.Module

  func callAsFunction(_ x: Tensor) throws -> Tensor {
    let parts = try qkv(norm(x)).unflatten(dim: -1, sizes: [3, heads, -1]).permute(2, 0, 3, 1, 4)
    let mixed = try scaledDotProductAttention(parts[0], parts[1], parts[2], isCausal: true)
    return try x + out(mixed.transpose(1, 2).reshapeAs(x))
  }
}

func fail(_ message: String) -> Never {
  FileHandle.standardError.write(Data("\(message)\n".utf8))
  exit(1)
}

guard CommandLine.arguments.count == 2 else { fail("usage: attention WEIGHTS") }
let weights = try loadTensors(CommandLine.arguments[1])
guard let input = weights["input"] else { fail("the file has no tensor named input") }

let attention = try Attention(
  norm: NN.LayerNorm([width]), qkv: NN.Linear(width, 3 * width), out: NN.Linear(width, width))
try attention.loadStateDict(weights.filter { $0.key != "input" })
try attention.eval()
print(try withInferenceMode { try attention(input).toText(precision: 8) })
