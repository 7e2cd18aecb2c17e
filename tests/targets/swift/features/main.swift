// Times the rounds of tests/benchmarks/features.toml. README.md, beside it, has the arguments.

import Foundation
import Torch

func square(_ x: Tensor) throws -> Tensor {
  try applyFunction([x]) { context, inputs in
    try context.saveForBackward(inputs)
    return try [inputs[0].square()]
  } backward: { context, gradients in
    try [context.savedTensors()[0] * gradients[0] * 2]
  }[0]
}

func gradients(of layers: NN.Module, at row: Tensor) throws -> [Tensor] {
  try Autodiff.grad(layers.parameters()) { try [layers.functionalCall($0, row).sum()] }
}

/// It is marked as throwing so that every round can follow a `try`.
func drop<T>(_: T) throws {}

struct Residual: NN.Layer {
  let inner: NN.Module
  func callAsFunction(_ x: Tensor) throws -> Tensor { try inner(x) + x }
}

func serve(n: Int, precision: String?) throws {
  let (x, y) = try (randn(n, n), randn(n, n))
  let (leaf, hooked) = try (randn(n, n).setRequiresGrad(), randn(n, n).setRequiresGrad())
  _ = try hooked.registerHook { try $0.neg() }
  let host = try x.toArray(of: Float.self)
  let layers = try NN.Sequential([
    NN.Linear(inFeatures: n, outFeatures: n), NN.ReLU(), NN.Linear(inFeatures: n, outFeatures: n),
  ])
  let own = Residual(inner: layers)
  let adam = try Optim.Adam(layers.parameters())
  let rows = try Datasets.TensorDataset([x, y])
  let loader = try Datasets.DataLoader(rows, batchSize: 32, shuffle: true)
  let (script, model) = try (loadScriptModule("script.pt"), loadExportedModel("model.pt2"))
  let frozen = try model.optimize(precision: precision)
  guard case .tensor(let sample) = try loadCheckpoint("sample.pt") else {
    fatalError("the sample is no tensor")
  }
  try saveCheckpoint(path: "result.pt", Value(frozen.run([sample])[0]))

  var works: [Substring: () throws -> Void] = [:]
  // WORKS
  while let words = readLine()?.split(separator: " ") {
    let (work, start) = (works[words[0]]!, DispatchTime.now().uptimeNanoseconds)
    for _ in 0..<Int(words[1])! { try work() }
    print(DispatchTime.now().uptimeNanoseconds - start)
    fflush(nil)
  }
}

let arguments = CommandLine.arguments
try setNumThreads(Int(arguments[3])!)
try serve(n: Int(arguments[1])!, precision: arguments.dropFirst(4).first)
