import Torch
import XCTest

private func residentMB() throws -> Int {
  let (process, output) = (Process(), Pipe())
  process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
  process.arguments = ["ps", "-o", "rss=", "-p", "\(getpid())"]
  process.standardOutput = output
  try process.run()
  let text = String(decoding: output.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
  return Int(text.filter(\.isNumber))! / 1024
}

private func requireGrowth(from start: Int, under limit: Int, line: Int = #line) throws {
  let now = try residentMB()
  try require(now - start < limit, "grew from \(start) to \(now) MB", line: line)
}

final class MemoryTests: Cases {
  func testInPlaceThenFree() throws {
    let before = try liveHandles()
    let x = try ones([3])
    try require(x.addInPlace(1) === x, "an in-place operator made a new handle")
    x.free()
    try equal(liveHandles(), before)
  }

  func testTheLastReferenceReleases() throws {
    let before = try liveHandles()
    var parts = try (ones([4]) + 1).unbind()
    try equal(liveHandles(), before + 4)
    try fails(.runtime, "") { try cat(parts + [ones([2, 2])]) }
    parts.removeLast(3)
    try equal(liveHandles(), before + 1)
    try equal(parts.removeLast().item(), 2.0)
    try equal(liveHandles(), before)
  }

  func testViewsAreNotCopies() throws {
    let before = try liveBytes()
    let x = try zeros([1000])
    try withExtendedLifetime([x, x.view([10, 100]), x.detach()]) {
      try equal(liveBytes(), before + 4000)
    }
  }

  // This follows tests/reference/make_fixtures.py.
  func testAThousandTrainingSteps() throws {
    try manualSeed(0)
    let (x, y) = try (randn([64, 8]), randn([64, 1]))
    let weights = try [randn([8, 16]).mul(0.1), zeros([16]), randn([16, 1]).mul(0.1), zeros([1])]
    for weight in weights { try weight.setRequiresGrad() }
    let losses = try numbers(in: "losses.txt")
    try equal(losses.count, 1000)
    let before = try [liveHandles(), liveBytes()]
    var resident = 0
    for (step, want) in losses.enumerated() {
      let hidden = try x.matmul(weights[0]).add(weights[1]).relu()
      let loss = try hidden.matmul(weights[2]).add(weights[3]).mseLoss(y)
      try loss.backward()
      try withNoGrad {
        for weight in weights { try weight.subInPlace(weight.grad()!, alpha: 0.05).clearGrad() }
      }
      try near(loss, want, 1e-5)
      if step == 100 { resident = try residentMB() }
    }
    try withExtendedLifetime((x, y, weights)) { try equal([liveHandles(), liveBytes()], before) }
    try requireGrowth(from: resident, under: 8)
  }

  func testAMillionCallsHalfOfThemFailing() throws {
    let (x, wrong, freed) = try (ones([2]), ones([3]), ones([2]))
    freed.free()
    var start = 0
    for round in 0..<500_000 {
      _ = try round % 2 == 0 ? x.add(x) : cat([x, x])
      let sum = try? round % 10 == 0 ? x.add(wrong) : cat([x, freed])
      try require(sum == nil, "no error")
      if round == 100_000 { start = try residentMB() }
    }
    try requireGrowth(from: start, under: 16)
  }

  func testLargeTensorsNeverFreed() throws {
    let heap = [UInt8](repeating: 1, count: 100 << 20)
    let (start, bytes) = try (residentMB(), liveBytes())
    for round in 0..<20_000 {
      _ = try ones([1 << 20]).view([1024, 1024])
      if round % 200 == 0 { try requireGrowth(from: start, under: 1024) }
    }
    try equal(liveBytes(), bytes)
    withExtendedLifetime(heap) {}
  }
}
