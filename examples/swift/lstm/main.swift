// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//     swift run lstm ../../text.txt [STEPS]

import Foundation
import Torch

let (width, window, batch) = (64, 32, 16)

struct Model: NN.Model {
  typealias State = (hidden: Tensor?, cell: Tensor?)

  let embed: NN.Module
  let lstm: NN.LstmModule
  let head: NN.Module

  init(symbols: Int) throws {
    embed = try NN.Embedding(symbols, width)
    lstm = try NN.LSTM(width, width, batchFirst: true)
    head = try NN.Linear(width, symbols)
  }

  /// Maps [batch, time] characters to [batch, time, alphabet] scores, and moves the state on.
  func scores(_ characters: Tensor, state: inout State) throws -> Tensor {
    let (y, h, c) = try lstm(embed(characters), hidden: state.hidden, cell: state.cell)
    state = (h, c)
    return try head(y)
  }

  func train(on text: Tensor, steps: Int) throws {
    let adam = try Optim.Adam(parameters(), lr: 0.01)
    let windows = try text.unfold(dimension: 0, size: window + 1, step: 1)
    for step in stride(from: 1, through: steps, by: 1) {
      let rows = try windows[randint(high: windows.shape[0], size: [batch])]
      var state: State = (nil, nil)
      let scores = try scores(rows[.all, ..<window], state: &state)
      let loss = try scores.transpose(1, 2).crossEntropyLoss(rows[.all, 1...])
      try adam.zeroGrad()
      try loss.backward()
      try adam.step()
      if step == 1 || step % 50 == 0 {
        print("step \(step) loss", String(format: "%.4f", try Float(loss)))
      }
    }
  }

  func sample(from first: Tensor, alphabet: [Character]) throws -> String {
    try withNoGrad {
      var (text, character) = try ("", first.view([1, 1]))
      var state: State = (nil, nil)
      for _ in 0..<200 {
        text.append(alphabet[try Int(character)])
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
let model = try Model(symbols: alphabet.count)
try model.train(on: text, steps: steps)
print("sample:\n\(try model.sample(from: text[0], alphabet: alphabet))")
