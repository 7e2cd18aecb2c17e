// How layers, optimisers and checkpoints are spelled. The conformance kit checks their numbers.

import Torch
import XCTest

private func network() throws -> NN.Module {
  let model = try NN.Module()
  try model.add("second", NN.Linear(inFeatures: 2, outFeatures: 2))
  try model.add("first", NN.Linear(inFeatures: 2, outFeatures: 1, bias: false))
  return model
}

final class TrainingTests: Cases {
  func testAModuleIsCalledAndPrinted() throws {
    let model = try NN.Sequential([NN.Flatten(startDim: 0), NN.ReLU()])
    try holds(model(Tensor([-1.0, 2.0], shape: [2, 1])), [2], [0, 2] as [Float])
    try require("\(model)".contains("(1): ReLU()"), "\(model)")
    model.free()
    try require("\(model)".hasPrefix("Module(invalid"), "\(model)")
  }

  func testAStateKeepsItsOrder() throws {
    let model = try network()
    var state = try model.stateDict()
    try equal(state.keys, ["second.weight", "second.bias", "first.weight"])
    try equal(model.namedParameters().map(\.0), state.keys)
    state["second.bias"] = nil
    state["extra"] = try ones([1])
    try equal(state["first.weight"]?.shape, [1, 2])
    let report = try model.loadStateDict(state, strict: false)
    try equal([report.missingKeys, report.unexpectedKeys], [["second.bias"], ["extra"]])
  }

  func testADict() throws {
    var dict: Dict = ["b": 1, "a": 2, "b": 3]
    try equal("\(dict)", #"["b": 3, "a": 2]"#)
    try require(dict != Dict(["b": 3, "a": 2] as [String: Int]), "the order does not count")
    dict["b"] = nil
    dict["b"] = 4
    try equal(dict.mapValues { $0 * 2 }, ["a": 4, "b": 8])
    // Swift takes these two keys for one.
    let read: Dict<String, Int> = try (["\u{e9}": 1, "e\u{301}": 2] as Value).get()
    try equal(read.values, [1, 2])
  }

  func testACheckpointIsBuiltAndTakenApart() throws {
    let (model, path) = try (network(), NSTemporaryDirectory() + "/checkpoint.pth")
    let sgd = try Optim.SGD(model.parameters(), lr: 0.5)
    try saveCheckpoint(
      path: path,
      [
        "model": Value(model.stateDict()), "optimizer": sgd.stateDict(), "epoch": 3,
        "best": Value([nil, 0.25]),
      ])
    let saved = try loadCheckpoint(path)
    try equal(saved.get("epoch"), 3)
    try equal(saved.get("best", as: [Double?].self), [nil, 0.25])
    try equal(saved.get("optimizer", "param_groups", 0, "lr"), 0.5)
    let other = try network()
    try other.loadStateDict(saved.get("model"))
    let weight: Tensor = try saved.get("model", "first.weight")
    try require(other.parameter("first.weight").equal(weight), "another weight")
    try fails(.index, #"value["best"] has no 2"#) { try saved.get("best", 2, as: Double.self) }
    try fails(.type, #"value["epoch"] is an integer"#) { try saved.get("epoch", as: String.self) }
    try fails(.type, "a list") { try saved.get("best", as: [Double].self) }
  }

  func testASchedulerKeepsItsClosure() throws {
    let released = Counter()
    let sgd = try Optim.SGD([leaf(1)], lr: 1)
    var schedule: LRScheduler.Scheduler? = try LRScheduler.LambdaLR(sgd) {
      [witness = Witness(released)] epoch in
      guard epoch < 2 else { throw Own(code: epoch) }
      return withExtendedLifetime(witness) { 1 / Double(epoch + 1) }
    }
    try sgd.step()
    try schedule?.step()
    try equal(sgd.lr(), 0.5)
    try throwsOwn(2) { try schedule!.step() }
    schedule = nil
    try settle()
    try equal(released.value, 1)
  }

  func testAnOptimisersClosureNeedNotEscape() throws {
    let x = try leaf(0)
    let lbfgs = try Optim.LBFGS([x])
    var calls = 0
    try lbfgs.stepWithClosure {
      calls += 1
      try lbfgs.zeroGrad()
      let loss = try (x - 3).square().sum()
      try loss.backward()
      return loss
    }
    try require(calls > 1, "\(calls) calls")
    try assertClose(x, doubles(3))
  }
}
