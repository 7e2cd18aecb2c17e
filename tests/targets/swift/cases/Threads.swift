import Torch
import XCTest

private func records(_ x: Tensor) async throws -> Bool {
  await Task.yield()  // invites a move to another thread
  return try (x * 2).requiresGrad
}

final class ThreadTests: Cases {
  func testModesDoNotLeakBetweenWorkers() async throws {
    let x = try ones([2, 2]).setRequiresGrad()
    try await workers(16) { worker in
      let role = worker % 4
      func work() async throws {
        for _ in 0..<200 {
          try await equal(records(x), role < 2)
          let y = try x.mm(x)
          try equal(y.dtype == .bfloat16, role == 1)
          try equal(y.isInference(), role == 3)
        }
      }
      switch role {
      case 0: try await work()
      case 1: try await withAutocast(.cpu, dtype: .bfloat16, work)
      case 2: try await withNoGrad(work)
      default: try await withInferenceMode(true, work)
      }
    }
  }

  func testATaskKeepsTheModesThatItBeganWith() async throws {
    let x = try ones([1]).setRequiresGrad()
    let (ended, end) = AsyncStream.makeStream(of: Void.self)
    let (entered, enter) = AsyncStream.makeStream(of: Void.self)
    let child = try await withNoGrad {
      try await equal(Task { try await records(x) }.value, false)
      let child = Task {
        try await withAutocast(.cpu, dtype: .bfloat16) {
          enter.finish()
          for await _ in ended {}
          return try await [records(x), isAutocastEnabled(.cpu)]
        }
      }
      for await _ in entered {}
      return child
    }
    end.finish()
    try await equal(child.value, [false, true])
    try await equal(records(x), true)
  }
}
