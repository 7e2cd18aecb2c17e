// Cases that need a process to themselves: the way that it ends.

import Torch
import XCTest

private let ownStatus: Int32 = 7

/// Starts threads, and waits until each has called the function that it is given.
private func threads(_ count: Int, _ body: @escaping @Sendable (() -> Void) throws -> Void) {
  let arrived = DispatchSemaphore(value: 0)
  for _ in 0..<count {
    Thread.detachNewThread {
      do { try body { arrived.signal() } } catch { fatalError("\(error)") }
    }
  }
  for _ in 0..<count { arrived.wait() }
}

/// Returns while four workers are in operators. The main thread never calls the shim.
private func leaveDuring(_ prepare: @escaping @Sendable () throws -> () throws -> Any) {
  threads(4) { started in
    let step = try prepare()
    started()
    while true { _ = try step() }
  }
  usleep(50_000)
}

/// Only a child runs a body, and its main thread does not call the shim before that.
final class IsolatedTests: XCTestCase {
  private let variable = "CASE_IS_ALONE"

  /// Runs the calling case again in processes of its own, two at a time.
  private func alone(times: Int = 1, function: String = #function, _ body: () throws -> Void) throws
  {
    if ProcessInfo.processInfo.environment[variable] != nil {
      try body()
      exit(ownStatus)
    }
    let name = "\(String(reflecting: Self.self))/\(function.dropLast(2))"
    for done in stride(from: 0, to: times, by: 2) { try runChildren(min(2, times - done), name) }
  }

  /// The time limit only turns a hang into a failure.
  private func runChildren(_ count: Int, _ name: String) throws {
    let ended = DispatchSemaphore(value: 0)
    let children = try (0..<count).map { _ in
      let child = Process()
      child.executableURL = Bundle.main.executableURL
      child.arguments = [name]
      child.environment = ProcessInfo.processInfo.environment.merging([variable: "1"]) { $1 }
      child.standardOutput = Pipe()
      child.terminationHandler = { _ in ended.signal() }
      try child.run()
      return child
    }
    for _ in children where ended.wait(timeout: .now() + 180) == .timedOut {
      for child in children where child.isRunning { kill(child.processIdentifier, SIGKILL) }
      try require(false, "it hangs")
    }
    for child in children
    where child.terminationReason != .exit || child.terminationStatus != ownStatus {
      let output = (child.standardOutput as! Pipe).fileHandleForReading.availableData
      try require(
        false, "status \(child.terminationStatus): \(String(decoding: output, as: UTF8.self))")
    }
  }

  override func setUpWithError() throws {
    #if !os(Linux)
      throw XCTSkip("these run the test bundle as a program")
    #endif
  }

  func testExitDuringShortOperators() throws {
    try alone(times: 10) {
      leaveDuring {
        let x = try ones([64, 64])
        return { try x.mm(x) }
      }
    }
  }

  func testExitDuringAModel() throws {
    let path = try fixture("mlp.pt")
    try alone(times: 10) {
      leaveDuring {
        let model = try loadScriptModule(path)
        let step = { try model.run([.tensor(ones([1, 8]))]) }
        _ = try step()
        return step
      }
    }
  }

  // It takes hours, and no memory.
  func testExitDuringALongOperator() throws {
    try alone(times: 10) {
      leaveDuring {
        let x = try ones([1]).expand([1 << 48])
        return { try x.sum() }
      }
    }
  }

  func testExitDuringCallbacks() throws {
    try alone(times: 4) {
      leaveDuring {
        let x = try leaf(3)
        return { try customSquare(x) { usleep(1000) }.backward() }
      }
    }
  }
}
