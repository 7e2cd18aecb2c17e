import Synchronization
import Torch
import XCTest

private func records(_ x: Tensor) async throws -> Bool {
  await Task.yield()  // invites a move to another thread
  return try (x * 2).requiresGrad
}

final class ThreadTests: Cases {
  func testEachWorkerGetsItsOwnErrors() async throws {
    let x = try Tensor([10, 20])
    try await workers(64) { worker in
      for _ in 0..<50 {
        try fails(.index, "index \(100 + worker) ") { try x.select(dim: 0, index: 100 + worker) }
        try holds(x + worker, [2], [10 + worker, 20 + worker])
        await Task.yield()
      }
    }
  }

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

  func testModesNestAndEndOnAnyExit() throws {
    let x = try ones([1])
    try withNoGrad {
      withNoGrad {}
      try equal(isGradEnabled(), false)
      try equal(withGrad { try isGradEnabled() }, true)
      try fails(.index, "") { try withGrad { try x[9] } }
      try equal(isGradEnabled(), false)
    }
    try fails(.index, "") { try withInferenceMode { try x[9] } }
    try equal([isGradEnabled(), isInferenceModeEnabled()], [true, false])
    try withAutocast(.cpu, dtype: .bfloat16) {
      try equal(withAutocast(.cpu, dtype: nil) { try isAutocastEnabled(.cpu) }, false)
      try equal(isAutocastEnabled(.cpu), true)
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

  func testAFreeRacesWithUses() async throws {
    for _ in 0..<200 {
      let x = try ones([1000])
      try await workers(4) { worker in
        do {
          for round in 0... {
            if worker < 2 && round == 3 { x.free() }
            try equal(x.sum().item(), 1000.0)
            await Task.yield()
          }
        } catch let error as TorchError {
          try equal(error.kind, .handle)
        }
      }
    }
  }

  func testALongCallDoesNotStallTheOthers() async throws {
    let big = try ones([2000, 2000])
    let started = Atomic(false)
    let done = Atomic(false)
    Thread.detachNewThread {
      started.store(true, ordering: .relaxed)
      _ = try? big.mm(big)
      done.store(true, ordering: .relaxed)
    }
    var rounds = 0
    while !done.load(ordering: .relaxed) {
      _ = try big[0, 0] + 1
      if started.load(ordering: .relaxed) { rounds += 1 }
      try await Task.sleep(for: .milliseconds(1))
    }
    big.free()  // the thread may let go of it only during a later case
    try require(rounds > 5, "only \(rounds) rounds ran during the call")
  }

  func testTheThreadCountReachesEveryWorker() async throws {
    for count in [2, 1] {
      try setNumThreads(count)
      try await workers(8) { _ in try equal(numThreads(), count) }
    }
  }
}
