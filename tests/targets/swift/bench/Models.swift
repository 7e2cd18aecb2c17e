// The works of tests/benchmarks/model_works.py.

import Torch

typealias Round = () throws -> Tensor

enum Size {
  static let (vocabulary, width, heads, layers, tokens) = (512, 128, 4, 4, 64)
}

func linear(_ inputs: Int, _ outputs: Int) throws -> NN.Module {
  try NN.Linear(inFeatures: inputs, outFeatures: outputs)
}

struct DecoderBlock {
  let attentionNorm, mlpNorm, qkv, projection, mlp: NN.Module

  init(width: Int) throws {
    attentionNorm = try NN.LayerNorm([width])
    mlpNorm = try NN.LayerNorm([width])
    qkv = try linear(width, 3 * width)
    projection = try linear(width, width)
    mlp = try NN.Sequential([linear(width, 4 * width), NN.GELU(), linear(4 * width, width)])
  }

  func callAsFunction(_ x: Tensor, cache: inout (keys: Tensor, values: Tensor)) throws -> Tensor {
    let parts = try qkv(attentionNorm(x)).view([1, 3 * Size.heads, 1, -1]).chunk(chunks: 3, dim: 1)
    cache = try (cat([cache.keys, parts[1]], dim: 2), cat([cache.values, parts[2]], dim: 2))
    let mixed = try parts[0].scaledDotProductAttention(cache.keys, cache.values)
    let x = try x + projection(mixed.reshape([1, Size.width]))
    return try x + mlp(mlpNorm(x))
  }
}

func generation() throws -> Round {
  let words = try NN.Embedding(numEmbeddings: Size.vocabulary, embeddingDim: Size.width)
  let places = try NN.Embedding(numEmbeddings: Size.tokens, embeddingDim: Size.width)
  let blocks = try (0..<Size.layers).map { _ in try DecoderBlock(width: Size.width) }
  let head = try NN.Sequential([NN.LayerNorm([Size.width]), linear(Size.width, Size.vocabulary)])
  let shape = [1, Size.heads, 0, Size.width / Size.heads]
  return {
    var caches = try blocks.map { _ in try (keys: zeros(shape), values: zeros(shape)) }
    var (token, scores) = try (Int64(0), zeros([0]))
    for place in 0..<Int64(Size.tokens) {
      var x = try words(Tensor([token])) + places(Tensor([place]))
      for (layer, block) in blocks.enumerated() { x = try block(x, cache: &caches[layer]) }
      scores = try head(x)
      token = try scores.argmax().toValue()
    }
    return scores
  }
}

func convolution(_ inputs: Int, _ outputs: Int, size: Int, stride: Int) throws -> NN.Module {
  let layer = try NN.Conv2d(
    inChannels: inputs, outChannels: outputs, kernelSize: [size], stride: [stride],
    padding: .int(size / 2), bias: false)
  return try NN.Sequential([layer, NN.BatchNorm2d(outputs)])
}

func residualBlock(_ inputs: Int, _ outputs: Int) throws -> (Tensor) throws -> Tensor {
  let stride = outputs / inputs
  let path = try NN.Sequential([
    convolution(inputs, outputs, size: 3, stride: stride), NN.ReLU(inplace: true),
    convolution(outputs, outputs, size: 3, stride: 1),
  ])
  let shortcut =
    try stride == 1 ? NN.Identity() : convolution(inputs, outputs, size: 1, stride: stride)
  try path.eval()
  try shortcut.eval()
  return { x in try path(x).addInPlace(shortcut(x)).reluInPlace() }
}

func classification() throws -> Round {
  let stem = try NN.Sequential([
    convolution(3, 64, size: 7, stride: 2), NN.ReLU(inplace: true),
    NN.MaxPool2d([3], stride: [2], padding: [1]),
  ])
  try stem.eval()
  let widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
  let blocks = try zip(widths, widths.dropFirst()).map(residualBlock)
  let head = try NN.Sequential([NN.AdaptiveAvgPool2d([1]), NN.Flatten(), linear(512, 1000)])
  let image = try randn([1, 3, 224, 224])
  return { try head(blocks.reduce(stem(image)) { try $1($0) }) }
}

func pointwise() throws -> Round {
  let x = try randn([10_000_000])
  return { try (x * 2 + x).relu() }
}

func training(_ x: Tensor, _ layers: [NN.Module]) throws -> Round {
  let (model, y) = try (NN.Sequential(layers), randint(high: 10, size: [x.shape[0]]))
  let (adam, criterion) = try (Optim.AdamW(model.parameters()), NN.CrossEntropyLoss())
  return {
    try adam.zeroGrad()
    let loss = try criterion.forwardLoss(model(x), y)
    try loss.backward()
    try adam.step()
    return loss
  }
}

func cnn() throws -> Round {
  let x = try randn([16, 1, 28, 28])
  let stages = try [(1, 16), (16, 32)].flatMap { input, output in
    try [
      NN.Conv2d(inChannels: input, outChannels: output, kernelSize: [3], padding: 1),
      NN.BatchNorm2d(output), NN.ReLU(), NN.MaxPool2d([2]),
    ]
  }
  return try training(x, stages + [NN.Flatten(), linear(1568, 10)])
}

func transformer() throws -> Round {
  func encoder() throws -> NN.Module {
    try NN.TransformerEncoderLayer(dModel: 64, nhead: 4, dimFeedforward: 128, batchFirst: true)
  }
  let x = try randint(high: 100, size: [8, 32])
  let words = try NN.Embedding(numEmbeddings: 100, embeddingDim: 64)
  return try training(x, [words, encoder(), encoder(), NN.Flatten(), linear(2048, 10)])
}

func rounds(_ make: @escaping () throws -> Round, isInference: Bool = true) -> Work {
  var round: Round!
  return { count in
    if count == 0 {
      try manualSeed(0)
      round = try make()
    }
    try withInferenceMode(isInference) {
      for _ in 0..<max(count, 1) { _ = try round() }
      if count == 0 {
        try saveSafetensors(path: CommandLine.arguments[2], tensors: ["result": round()])
      }
    }
  }
}

func models() -> [String: Work] {
  [
    "generate": rounds(generation), "resnet": rounds(classification),
    "pointwise": rounds(pointwise),
    "cnn": rounds(cnn, isInference: false), "transformer": rounds(transformer, isInference: false),
  ]
}
