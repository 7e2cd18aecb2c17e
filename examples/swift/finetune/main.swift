// Fine-tunes ResNet-18 on the "images" and "labels" of a file. A second run resumes from the
// checkpoint, and ends with the same bits as one that was never stopped.
//
//     swift run finetune WEIGHTS DATA CHECKPOINT EPOCHS

import Foundation
import Torch

func conv(_ input: Int, _ output: Int, size: Int, stride: Int) throws -> NN.Module {
  try NN.Conv2d(
    inChannels: input, outChannels: output, kernelSize: [size], stride: [stride],
    padding: .int(size / 2), bias: false)
}

/// Fills a module with a residual block's layers, and returns its forward function.
func block(in module: NN.Module, _ input: Int, _ output: Int) throws -> (Tensor) throws -> Tensor {
  let stride = input == output ? 1 : 2
  let conv1 = try module.add("conv1", conv(input, output, size: 3, stride: stride))
  let bn1 = try module.add("bn1", NN.BatchNorm2d(output))
  let conv2 = try module.add("conv2", conv(output, output, size: 3, stride: 1))
  let bn2 = try module.add("bn2", NN.BatchNorm2d(output))
  var shortcut = try NN.Identity()
  if stride != 1 {
    let layers = try [conv(input, output, size: 1, stride: stride), NN.BatchNorm2d(output)]
    shortcut = try module.add("downsample", NN.Sequential(layers))
  }
  return { x in try relu(bn2(conv2(relu(bn1(conv1(x))))) + shortcut(x)) }
}

/// The same for all of ResNet-18 but its head, under torchvision's names.
func backbone(in model: NN.Module) throws -> (Tensor) throws -> Tensor {
  let conv1 = try model.add("conv1", conv(3, 64, size: 7, stride: 2))
  let bn1 = try model.add("bn1", NN.BatchNorm2d(64))
  let blocks = try [64, 128, 256, 512].enumerated().flatMap { index, width in
    let layer = try model.add("layer\(index + 1)", NN.ModuleList())
    return try [max(64, width / 2), width].map {
      try block(in: layer.append(NN.Module()), $0, width)
    }
  }
  return { x in
    let x = try relu(bn1(conv1(x))).maxPool2d(kernelSize: [3], stride: [2], padding: [1])
    return try blocks.reduce(x) { try $1($0) }.adaptiveAvgPool2d(outputSize: [1, 1]).flatten(
      startDim: 1)
  }
}

let arguments = CommandLine.arguments
guard arguments.count == 5, let epochs = Int(arguments[4]) else {
  FileHandle.standardError.write(Data("usage: finetune WEIGHTS DATA CHECKPOINT EPOCHS\n".utf8))
  exit(1)
}
let (data, path) = try (Value(loadTensors(arguments[2])), arguments[3])
let (images, labels): (Tensor, Tensor) = try (data.get("images"), data.get("labels"))

let model = try NN.Module()
let features = try backbone(in: model)
try model.add("fc", NN.Linear(inFeatures: 512, outFeatures: 1000))
try model.load(arguments[1])
try manualSeed(0)
let classes = try labels.max().toValue(of: Int.self) + 1
let head = try model.setChild("fc", NN.Linear(inFeatures: 512, outFeatures: classes))
let sgd = try Optim.SGD(model.parameters(), lr: 0.001, momentum: 0.9)

var done = 0
if FileManager.default.fileExists(atPath: path) {
  let saved = try loadCheckpoint(path)
  try model.loadStateDict(saved.get("model"))
  try sgd.loadStateDict(saved.get("optimizer"))
  done = try saved.get("epoch")
  print("resuming after epoch \(done)")
}

let count = try labels.shape[0]
for epoch in stride(from: done + 1, through: epochs, by: 1) {
  try manualSeed(epoch)
  let order = try randperm(count)
  for batch in 0..<count / 8 {
    let rows = try order[8 * batch..<8 * batch + 8]
    try sgd.zeroGrad()
    let loss = try head(features(images[rows])).crossEntropyLoss(labels[rows])
    try loss.backward()
    try sgd.step()
    let shown = String(format: "%.4f", try loss.toValue(of: Float.self))
    print("epoch \(epoch) batch \(batch + 1)/\(count / 8) loss \(shown)")
  }
  try saveCheckpoint(
    path: path,
    ["model": Value(model.stateDict()), "optimizer": sgd.stateDict(), "epoch": .int(epoch)])
}
