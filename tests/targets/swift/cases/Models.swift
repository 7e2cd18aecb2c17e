// Structs whose properties are layers, and the forms that read as Python does.

import Torch
import XCTest

private struct Scaled: NN.Layer {
  let scale, offset: Tensor

  init() throws { (scale, offset) = try (Tensor([2.0]).setRequiresGrad(), ones(1)) }

  func callAsFunction(_ x: Tensor) throws -> Tensor { try x * scale + offset }
}

private struct Network: NN.Model {
  var lmHead: NN.Module
  let rnn: NN.RnnModule
  let blocks: [Scaled]
  let heads: [String: NN.Module]
  let norm, missing: NN.Module?
  let _cache: Tensor
  let words = ["a"]
}

final class ModelTests: Cases {
  func testAStructsPropertiesAreItsMembers() throws {
    var net = try Network(
      lmHead: NN.PReLU(), rnn: NN.GRU(1, 1, bias: false), blocks: [Scaled()],
      heads: ["b": NN.PReLU(), "a": NN.PReLU()], norm: NN.PReLU(), missing: nil, _cache: ones(1))
    try equal(
      net.stateDict().keys,
      [
        "lm_head.weight", "rnn.weight_ih_l0", "rnn.weight_hh_l0", "blocks.0.scale",
        "blocks.0.offset", "heads.a.weight", "heads.b.weight", "norm.weight",
      ])
    try net.freeze()
    net.lmHead = try NN.Linear(1, 1)
    try equal(net.parameters().count, 8)
    try net.toDtype(.float64)
    try equal([net.blocks[0].scale.dtype, net.blocks[0].offset.dtype], [.float64, .float64])
  }

  func testALayersCallIsItsModulesAndACopyHasItsOwnTensors() throws {
    let layer = try Scaled()
    let model = try NN.Sequential([layer.module, NN.ReLU()])
    let twin = try model.deepCopy()
    try NN.initZeros(layer.scale)
    try equal([Float(model(ones(1))), Float(twin(ones(1)))], [1, 3])
  }

  func testALayerKeepsItsTypeAndOneThatIsFoundByNameIsCast() throws {
    let model = try NN.Module()
    let rnn = try model.add("rnn", NN.GRU(1, 2))
    try equal(rnn(ones(3, 1)).output.shape, [3, 2])
    try equal(NN.asRnn(model.child("rnn"))(ones(3, 1)).lastHidden.shape, [1, 2])
    try fails(.type, "forward_rnn") { try NN.asLstm(model.child("rnn")) }
  }

  func testAssignmentsWriteInPlace() throws {
    var x = try grid()
    let row = try x[1]
    try x += 1
    try x[x .> 5] *= 10
    x[0, ...] = 0
    x[..., 0] = try Tensor([7, 8])
    try holds(x, [2, 3], [7, 0, 0, 8, 5, 60])
    try holds(row, [3], [8, 5, 60])
    try holds(x.view(1, 2, 3)[..., 2], [1, 2], [0, 60])
  }

  func testNumbersStandForSizesAndAreReadBack() throws {
    let image = try ones(1, 1, 4, 4)
    try equal(image.maxPool2d(kernelSize: 2).shape, [1, 1, 2, 2])
    try equal(NN.Conv2d(1, 3, kernelSize: [1, 2], stride: [2, 1])(image).shape, [1, 3, 2, 3])
    try equal([Int(Tensor(-2.5)), Int(image.sum())], [-2, 16])
    try require(Bool(Tensor(0.5)) && Double(Tensor(3)) == 3, "other numbers")
    try equal(fails(.value, "16 elements") { try Float(image) }.operatorName, "Float")
  }

  func testADictionaryMayHaveAnyKeys() throws {
    struct Experts: NN.Model { let byRank: [Int: NN.Module] }
    let keys = try Experts(byRank: [2: NN.PReLU(), 1: NN.PReLU()]).stateDict().keys
    XCTAssertEqual(Array(keys), ["by_rank.1.weight", "by_rank.2.weight"])
  }
}
