// TorchScript modules behave as in Python, and every kind of value passes both ways.

import Torch

private func one() throws -> Value { try .tensor(ones([1])) }

private func call(_ name: String, _ inputs: [Value]) throws -> Value {
  try loadScriptModule(fixture("methods.pt")).run(inputs, method: name)
}

@Cases func scripts() -> [Case] {
  Case("a module's hooks") {
    try holds(loadScriptModule(fixture("hooks.pt")).run([one()]).tensor, [1], [112] as [Float])
  }
  Case("a shared weight") {
    try equal(loadScriptModule(fixture("tied.pt")).parameters().names.count, 1)
  }
  Case("a script leaves no mode behind") {
    _ = try call("grad_off", [one()])
    try equal(ones([1]).setRequiresGrad().neg().requiresGrad, true)
  }
  Case("a script object") {
    let model = try loadScriptModule(fixture("methods.pt"))
    guard let boxes = try model.run([one()], method: "boxes").items?[1].scriptObject else {
      return try require(false, "no script object")
    }
    try equal(boxes.attributeNames(), ["corners"])
    try holds(boxes.attribute(name: "corners").tensor, [1], [1] as [Float])
    try holds(model.run([.object(boxes)], method: "unbox").tensor, [1], [1] as [Float])
  }
  Case("a generator as a result") {
    guard case .object(let made as Generator) = try call("generator", [5]) else {
      return try require(false, "no generator")
    }
    try equal(made.seed, 5)
  }
  Case("a dictionary keeps its order") {
    let x = try one()
    for entries: Value in [["user": x, "item": x], ["item": x, "user": x]] {
      guard case .dictionary(let given) = entries,
        case .dictionary(let returned) = try call("echo", [entries])
      else { return try require(false, "no dictionary") }
      try equal(returned.map(\.key), given.map(\.key))
    }
  }
  Case("an error names the argument") {
    try fails(.type, "'k'") { try call("forward", [one(), .none, "two"]) }
  }
  Case("a file of another kind") {
    try fails(.runtime, "torch.save") { try loadScriptModule(fixture("weights.pth")) }
  }
  Case("a batch of one") {
    let model = try loadExportedModel(fixture("batch.pt2"))
    try holds(model.run([ones([1, 4])])[0], [1, 4], [3, 3, 3, 3] as [Float])
  }
}
