import Torch
import XCTest

final class CallbackTests: Cases {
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

  // It changes a local variable, so it compiles only if the block need not escape.
  func testTheProfilersBlock() throws {
    var product: Tensor?
    let report = try profile { product = try ones([2, 2]).mm(ones([2, 2])) }
    try holds(product?[0], [2], [2, 2] as [Float])
    try require(report.table().contains("aten::mm"), "the profile lacks the operator")
  }
}
