// Fine-tunes ResNet-18 on the "images" and "labels" of a file. A second run resumes from the
// checkpoint, and ends with the same bits as one that was never stopped.
//
//     swift run finetune WEIGHTS DATA CHECKPOINT EPOCHS

import Foundation
import Torch

func conv(_ input: Int, _ output: Int, size: Int, stride: Int) throws -> NN.Module {
  try NN.Conv2d(
    input, output, kernelSize: size, stride: stride, padding: .int(size / 2), bias: false)
}

struct Block: NN.Layer {
  let conv1, bn1, conv2, bn2: NN.Module
  var downsample: NN.Module?

  init(_ input: Int, _ output: Int) throws {
    (conv1, bn1) = try (
      conv(input, output, size: 3, stride: output / input), NN.BatchNorm2d(output)
    )
    (conv2, bn2) = try (conv(output, output, size: 3, stride: 1), NN.BatchNorm2d(output))
    if input != output {
      let layers = try [conv(input, output, size: 1, stride: 2), NN.BatchNorm2d(output)]
      downsample = try NN.Sequential(layers)
    }
  }

  func callAsFunction(_ x: Tensor) throws -> Tensor {
    try relu(bn2(conv2(relu(bn1(conv1(x))))) + (downsample?(x) ?? x))
  }
}

struct ResNet18: NN.Layer {
  let conv1, bn1: NN.Module
  let layer1, layer2, layer3, layer4: [Block]
  var fc: NN.Module

  init() throws {
    (conv1, bn1) = try (conv(3, 64, size: 7, stride: 2), NN.BatchNorm2d(64))
    layer1 = try [Block(64, 64), Block(64, 64)]
    layer2 = try [Block(64, 128), Block(128, 128)]
    layer3 = try [Block(128, 256), Block(256, 256)]
    layer4 = try [Block(256, 512), Block(512, 512)]
    fc = try NN.Linear(512, 1000)
  }

  func callAsFunction(_ x: Tensor) throws -> Tensor {
    var x = try relu(bn1(conv1(x))).maxPool2d(kernelSize: 3, stride: 2, padding: 1)
    for block in layer1 + layer2 + layer3 + layer4 { x = try block(x) }
    return try fc(x.adaptiveAvgPool2d(outputSize: 1).flatten(startDim: 1))
  }
}

let arguments = CommandLine.arguments
guard arguments.count == 5, let epochs = Int(arguments[4]) else {
  FileHandle.standardError.write(Data("usage: finetune WEIGHTS DATA CHECKPOINT EPOCHS\n".utf8))
  exit(1)
}
let (data, path) = try (Value(loadTensors(arguments[2])), arguments[3])
let (images, labels): (Tensor, Tensor) = try (data.get("images"), data.get("labels"))

var model = try ResNet18()
try model.load(arguments[1])
try manualSeed(0)
model.fc = try NN.Linear(512, Int(labels.max()) + 1)
let sgd = try Optim.SGD(model.parameters(), lr: 0.001, momentum: 0.9)

var done = 0
if FileManager.default.fileExists(atPath: path) {
  let saved = try loadCheckpoint(path)
  try model.loadStateDict(saved.get("model"))
  try sgd.loadStateDict(saved.get("optimizer"))
  done = try saved.get("epoch")
  print("resuming after epoch \(done)")
}

let count = labels.shape[0]
for epoch in stride(from: done + 1, through: epochs, by: 1) {
  try manualSeed(epoch)
  let order = try randperm(count)
  for batch in 0..<count / 8 {
    let rows = try order[8 * batch..<8 * batch + 8]
    try sgd.zeroGrad()
    let loss = try model(images[rows]).crossEntropyLoss(labels[rows])
    try loss.backward()
    try sgd.step()
    let shown = String(format: "%.4f", try Float(loss))
    print("epoch \(epoch) batch \(batch + 1)/\(count / 8) loss \(shown)")
  }
  try saveCheckpoint(
    path: path,
    ["model": Value(model.stateDict()), "optimizer": sgd.stateDict(), "epoch": .int(epoch)])
}
