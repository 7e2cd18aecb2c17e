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
}
