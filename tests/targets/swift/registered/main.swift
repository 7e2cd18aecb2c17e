// usage: registered IN OUT. Runs a quantized linear layer through its packed-parameter class.

import Torch

let given = try Value(loadTensors(CommandLine.arguments[1]))
let packed = try quantizedLinearPrepack(given.get("weight"), b: given.get("bias"))
let y = try quantizedLinear(given.get("x"), packed, yScaleI: 0.05, yZeroPointI: 64)
let (weight, bias) = try quantizedLinearUnpack(packed)
try saveCheckpoint(
  path: CommandLine.arguments[2], ["y": Value(y), "weight": Value(weight), "bias": bias.torchValue])
