// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//     swift run lstm ../../text.txt [STEPS]

import Foundation
import Torch

let (hidden, window, batch) = (64, 32, 16)
let (rate, beta1, beta2) = (0.01, 0.9, 0.999)

/// A tensor, and the two running averages that Adam keeps for it.
struct Parameter {
  let value, mean, square: Tensor

  init(_ shape: Int...) throws {
    value = try (randn(shape) * 0.1).setRequiresGrad()
    (mean, square) = try (zeros(shape), zeros(shape))
  }

  func update(step: Int) throws {
    guard let grad = try value.grad() else { return }
    try mean.lerpInPlace(grad, 1 - beta1)
    try square.lerpInPlace(grad.square(), 1 - beta2)
    let mean = try mean / (1 - pow(beta1, Double(step)))
    let square = try square / (1 - pow(beta2, Double(step)))
    try value.subInPlace(rate * mean / (square.sqrt() + 1e-8)).clearGrad()
  }
}

struct Model {
  let embedding, input, recurrent, output: Parameter

  /// Maps [batch, time] characters to [batch, time, alphabet] scores, and moves the state on.
  func scores(_ characters: Tensor, state: inout [Tensor]) throws -> Tensor {
    let (y, h, c) = try embedding.value[characters].lstm(
      state, [input.value, recurrent.value], hasBiases: false, numLayers: 1, dropout: 0,
      train: true, bidirectional: false, batchFirst: true)
    state = [h, c]
    return try y.linear(output.value)
  }

  func firstState(batch: Int) throws -> [Tensor] {
    Array(repeating: try zeros([1, batch, hidden]), count: 2)
  }

  func train(on text: Tensor, steps: Int) throws {
    let windows = try text.unfold(dimension: 0, size: window + 1, step: 1)
    for step in stride(from: 1, through: steps, by: 1) {
      let rows = try windows[randint(high: windows.shape[0], size: [batch])]
      var state = try firstState(batch: batch)
      let scores = try scores(rows[.all, ..<window], state: &state)
      let loss = try scores.transpose(dim0: 1, dim1: 2).crossEntropyLoss(rows[.all, 1...])
      try loss.backward()
      try withNoGrad {
        for parameter in [embedding, input, recurrent, output] { try parameter.update(step: step) }
      }
      if step == 1 || step % 50 == 0 {
        print("step \(step) loss", String(format: "%.4f", try loss.toValue(of: Float.self)))
      }
    }
  }

  func sample(from first: Tensor, alphabet: [Character]) throws -> String {
    try withNoGrad {
      var (text, character, state) = try ("", first.view([1, 1]), firstState(batch: 1))
      for _ in 0..<200 {
        text.append(alphabet[try character.toValue(of: Int.self)])
        let scores = try scores(character, state: &state)[0]
        character = try (scores * 2).softmax(dim: -1).multinomial(numSamples: 1)
      }
      return text
    }
  }
}

let arguments = CommandLine.arguments
guard arguments.count > 1, let steps = arguments.count > 2 ? Int(arguments[2]) : 300 else {
  FileHandle.standardError.write(Data("usage: lstm TEXT_FILE [STEPS]\n".utf8))
  exit(1)
}
let characters = try String(contentsOfFile: arguments[1], encoding: .utf8)
let alphabet = Set(characters).sorted()
let text = try Tensor(characters.compactMap { alphabet.firstIndex(of: $0) })

try manualSeed(0)
let model = try Model(
  embedding: Parameter(alphabet.count, hidden), input: Parameter(4 * hidden, hidden),
  recurrent: Parameter(4 * hidden, hidden), output: Parameter(alphabet.count, hidden))
try model.train(on: text, steps: steps)
print("sample:\n\(try model.sample(from: text[0], alphabet: alphabet))")
