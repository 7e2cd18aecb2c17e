// TorchScript modules behave as in Python, and every kind of value passes both ways.

import Torch
import XCTest

private func one() throws -> Value { try .tensor(ones([1])) }

private func call(_ name: String, _ inputs: [Value]) throws -> Value {
  try loadScriptModule(fixture("methods.pt")).run(inputs, method: name)
}

final class ScriptTests: Cases {
  func testAModulesHooks() throws {
    try holds(loadScriptModule(fixture("hooks.pt")).run([one()]).tensor, [1], [112] as [Float])
  }

  func testASharedWeight() throws {
    try equal(loadScriptModule(fixture("tied.pt")).parameters().names.count, 1)
  }

  func testAScriptLeavesNoModeBehind() throws {
    _ = try call("grad_off", [one()])
    try equal(ones([1]).setRequiresGrad().neg().requiresGrad, true)
  }

  func testAScriptObject() throws {
    let model = try loadScriptModule(fixture("methods.pt"))
    guard let boxes = try model.run([one()], method: "boxes").items?[1].scriptObject else {
      return try require(false, "no script object")
    }
    try equal(boxes.attributeNames(), ["corners"])
    try holds(boxes.attribute(name: "corners").tensor, [1], [1] as [Float])
    try holds(model.run([.object(boxes)], method: "unbox").tensor, [1], [1] as [Float])
  }

  func testAGeneratorAsAResult() throws {
    guard case .object(let made as Generator) = try call("generator", [5]) else {
      return try require(false, "no generator")
    }
    try equal(made.seed, 5)
  }

  func testADictionaryKeepsItsOrder() throws {
    let x = try one()
    for entries: Value in [["user": x, "item": x], ["item": x, "user": x]] {
      guard case .dictionary(let given) = entries,
        case .dictionary(let returned) = try call("echo", [entries])
      else { return try require(false, "no dictionary") }
      try equal(returned.map(\.key), given.map(\.key))
    }
  }

  func testAnErrorNamesTheArgument() throws {
    try fails(.type, "'k'") { try call("forward", [one(), .none, "two"]) }
  }

  func testAFileOfAnotherKind() throws {
    try fails(.runtime, "torch.save") { try loadScriptModule(fixture("weights.pth")) }
  }

  func testABatchOfOne() throws {
    let model = try loadExportedModel(fixture("batch.pt2"))
    try holds(model.run([ones([1, 4])])[0], [1, 4], [3, 3, 3, 3] as [Float])
  }
}
