// Cases that need a process to themselves: bounds on memory, and the way that it ends.

import Foundation
import Torch

let ownStatus: Int32 = 7

private func statusKB(_ key: String) throws -> Int {
  let lines = try String(contentsOfFile: "/proc/self/status", encoding: .utf8).split(
    separator: "\n")
  return Int(lines.first { $0.hasPrefix(key) }!.filter(\.isNumber))!
}

/// The body must raise the peak of resident memory by at most that many megabytes.
private func grows(by limit: Int, _ body: () throws -> Void) throws {
  _ = try ones([1])
  let before = try statusKB("VmRSS")
  try body()
  let growth = try (statusKB("VmHWM") - before) / 1024
  try require(growth <= limit, "memory grew by \(growth) MB")
}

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

@Cases private func bounds() -> [Case] {
  Case("a model's results") {
    let (model, image) = try (loadScriptModule(fixture("cnn.pt")), ones([1, 3, 224, 224]))
    try grows(by: 500) {
      _ = try withNoGrad { try (0..<200).map { _ in try model.run([.tensor(image)]) } }
    }
  }
  Case("many workers") {
    try grows(by: 500) {
      threads(32) { finished in
        for _ in 0..<100 { _ = try ones([1 << 20]) }
        finished()
      }
    }
  }
}

@Cases private func exits() -> [Case] {
  Case("exit during short operators") {
    leaveDuring {
      let x = try ones([64, 64])
      return { try x.mm(x) }
    }
  }
  Case("exit during a model") {
    leaveDuring {
      let model = try loadScriptModule(fixture("mlp.pt"))
      let step = { try model.run([.tensor(ones([1, 8]))]) }
      _ = try step()
      return step
    }
  }
  // It takes hours, and no memory.
  Case("exit during a long operator") {
    leaveDuring {
      let x = try ones([1]).expand([1 << 48])
      return { try x.sum() }
    }
  }
}

func childCase(_ name: String) -> Case? { (bounds() + exits()).first { $0.name == name } }

/// The time limit only turns a hang into a failure.
private func runChildren(_ count: Int, _ name: String) throws {
  let ended = DispatchSemaphore(value: 0)
  let children = try (0..<count).map { _ in
    let child = Process()
    child.executableURL = Bundle.main.executableURL
    child.arguments = [CommandLine.arguments[1], "--alone", name]
    child.terminationHandler = { _ in ended.signal() }
    try child.run()
    return child
  }
  for _ in children where ended.wait(timeout: .now() + 180) == .timedOut {
    for child in children where child.isRunning { kill(child.processIdentifier, SIGKILL) }
    try require(false, "it hangs")
  }
  for child in children {
    try equal(child.terminationReason, .exit)
    try equal(child.terminationStatus, ownStatus)
  }
}

func isolated() -> [Case] {
  let exiting = exits().map { test in
    Case("\(test.name), ten times") { for _ in 0..<5 { try runChildren(2, test.name) } }
  }
  #if os(Linux)
    return exiting + bounds().map { test in Case(test.name) { try runChildren(1, test.name) } }
  #else
    print("# skipped the bounds on memory: they read Linux's /proc")
    return exiting
  #endif
}
