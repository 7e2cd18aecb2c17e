import Synchronization
import Torch
import XCTest

final class CallbackTests: Cases {
  func testACustomFunctionHasASecondDerivative() throws {
    let x = try leaf(3)
    let first = try autogradGrad([customSquare(customSquare(x))], [x], createGraph: true)
    try holds(first[0], [1], [108.0])
    try holds(autogradGrad(first, [x])[0], [1], [108.0])
  }

  func testAGradientMayBeAbsent() throws {
    let (x, y) = try (leaf(2), leaf(5))
    try applyFunction([x, y]) { _, inputs in
      try [inputs[0] + inputs[1]]
    } backward: { _, gradients in
      try [nil, gradients[0] * 7]
    }[0].backward()
    try require(x.grad() == nil, "a gradient from nil")
    try holds(y.grad(), [1], [7.0])
  }

  func testAHook() throws {
    let x = try leaf(1)
    let calls = Counter()
    try x.registerHook { _ in
      calls.raise()
      return nil
    }
    let hook = try x.registerHook { try $0 * 10 }
    try (x * 2).backward()
    try holds(x.grad(), [1], [20.0])
    try hook.remove()
    try (x * 2).backward()
    try holds(x.grad(), [1], [22.0])
    try equal(calls.value, 2)
  }

  func testCheckpointingRunsASegmentAgain() throws {
    let x = try leaf(2)
    let calls = Counter()
    let outputs = try checkpoint([x]) { inputs in
      calls.raise()
      return try [inputs[0].pow(3)]
    }
    try equal(calls.value, 1)
    try outputs[0].backward()
    try equal(calls.value, 2)
    try holds(x.grad(), [1], [12.0])
  }

  func testAnErrorComesBackAsItself() throws {
    let x = try leaf(1)
    try throwsOwn(1) {
      try applyFunction([x]) { _, _ in
        throw Own(code: 1)
      } backward: { _, _ in
        []
      }
    }
    try throwsOwn(2) { try customSquare(x) { throw Own(code: 2) }.backward() }
    try throwsOwn(3) {
      try profile { try customSquare(x) { throw Own(code: 3) }.backward() }
    }
    let error = try fails(.index, "index 9") {
      try customSquare(x) { _ = try x.select(dim: 0, index: 9) }.backward()
    }
    try equal(error.operatorName, "select.int")
  }

  func testClosuresAndErrorsAreLetGo() throws {
    struct Holding: Error { let witness: Witness }
    let released = Counter()
    let x = try leaf(1)
    let handles = try liveHandles()
    func tracked() throws -> Tensor {
      try customSquare(x) { [witness = Witness(released)] in withExtendedLifetime(witness) {} }
    }
    var kept = try (0..<200).map { _ in try tracked() }
    try settle()
    try equal(released.value, 0)
    kept.removeAll()
    try settle()
    try equal(released.value, 200)

    _ = try? customSquare(x) { throw Holding(witness: Witness(released)) }.backward()
    try settle()
    try equal(released.value, 201)
    try withExtendedLifetime(x) { try equal(liveHandles(), handles) }
  }

  func testAFailedCallLetsGoOfItsClosure() throws {
    let released = Counter()
    let freed = try leaf(1)
    freed.free()
    try fails(.handle, "freed") {
      try freed.registerHook { [witness = Witness(released)] _ in
        withExtendedLifetime(witness) { nil }
      }
    }
    try settle()
    try equal(released.value, 1)
  }

  func testManyWorkersEachGetTheirOwn() async throws {
    let released = Counter()
    try await workers(16) { worker in
      for _ in 0..<50 {
        let x = try leaf(Double(worker))
        try customSquare(x) { [witness = Witness(released)] in withExtendedLifetime(witness) {} }
          .backward()
        try holds(x.grad(), [1], [Double(2 * worker)])
        try throwsOwn(worker) { try customSquare(x) { throw Own(code: worker) }.backward() }
        await Task.yield()
      }
    }
    try settle()
    try equal(released.value, 16 * 50)
  }

  func testModesInsideACallback() throws {
    let x = try leaf(1)
    try withAutocast(.cpu, dtype: .bfloat16) {
      _ = try applyFunction([x]) { _, inputs in
        try equal([isGradEnabled(), isAutocastEnabled(.cpu)], [false, true])
        try equal(withGrad { try isGradEnabled() }, true)
        return try [inputs[0] + 1]
      } backward: { _, gradients in
        gradients
      }
      try equal([isGradEnabled(), isAutocastEnabled(.cpu)], [true, true])
    }
    for createGraph in [false, true] {
      let y = try customSquare(x) { try equal(isGradEnabled(), createGraph) }
      _ = try autogradGrad([y], [x], createGraph: createGraph)
    }
  }

  func testTheWarningHandler() throws {
    final class Heard: Sendable { let messages = Mutex<[String]>([]) }
    let heard = Heard()
    try setWarningHandler { message in heard.messages.withLock { $0.append(message) } }
    _ = try ones([1]).std()
    try setWarningHandler(nil)
    let messages = heard.messages.withLock { $0 }
    try require(messages.count == 1 && messages[0].contains("degrees of freedom"), "\(messages)")
  }

  // It changes a local variable, so it compiles only if the block need not escape.
  func testTheProfilersBlock() throws {
    var product: Tensor?
    let report = try profile { product = try ones([2, 2]).mm(ones([2, 2])) }
    try holds(product?[0], [2], [2, 2] as [Float])
    try require(report.table().contains("aten::mm"), "the profile lacks the operator")
  }
}
