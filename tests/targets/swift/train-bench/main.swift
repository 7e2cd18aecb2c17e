// usage: train-bench cnn|transformer STEPS. Prints the seconds that a step took, and the last loss.

import Torch

func cnn() throws -> (NN.Module, Tensor, Tensor) {
  let stages = try [(1, 16), (16, 32)].flatMap { input, output in
    try [
      NN.Conv2d(inChannels: input, outChannels: output, kernelSize: [3], padding: 1),
      NN.BatchNorm2d(output), NN.ReLU(), NN.MaxPool2d([2]),
    ]
  }
  let model = try NN.Sequential(
    stages + [NN.Flatten(), NN.Linear(inFeatures: 1568, outFeatures: 10)])
  return try (model, randn([16, 1, 28, 28]), randint(high: 10, size: [16]))
}

func transformer() throws -> (NN.Module, Tensor, Tensor) {
  func encoder() throws -> NN.Module {
    try NN.TransformerEncoderLayer(dModel: 64, nhead: 4, dimFeedforward: 128, batchFirst: true)
  }
  let model = try NN.Sequential([
    NN.Embedding(numEmbeddings: 100, embeddingDim: 64), encoder(), encoder(), NN.Flatten(),
    NN.Linear(inFeatures: 2048, outFeatures: 10),
  ])
  return try (model, randint(high: 100, size: [8, 32]), randint(high: 10, size: [8]))
}

let steps = Int(CommandLine.arguments[2])!
try manualSeed(0)
let (model, x, y) = try ["cnn": cnn, "transformer": transformer][CommandLine.arguments[1]]!()
let (adam, criterion) = try (Optim.AdamW(model.parameters()), NN.CrossEntropyLoss())

func train(steps: Int) throws -> Float {
  var last: Float = 0
  for step in 1...steps {
    try adam.zeroGrad()
    let loss = try criterion.forwardLoss(model(x), y)
    try loss.backward()
    try adam.step()
    if step == steps { last = try loss.toValue() }
  }
  return last
}

_ = try train(steps: 3)
let start = ContinuousClock.now
let loss = try train(steps: steps)
print(start.duration(to: .now) / .seconds(steps), Double(loss))
