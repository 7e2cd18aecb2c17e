// The works of tests/benchmarks/memory_works.py, with no free.

import Foundation
import Torch

enum Size {
  static let (workers, width) = (4, 1024)
}

func number(_ x: Tensor) throws -> Double { Double(try x.toValue(of: Float.self)) }

func train(steps: Int) throws -> Double {
  try manualSeed(0)
  let first = try (randn([16, 3, 3, 3]) * 0.1).setRequiresGrad()
  let second = try (randn([16, 16, 3, 3]) * 0.1).setRequiresGrad()
  var last = 0.0
  for _ in 0..<steps {
    let loss = try randn([32, 3, 64, 64]).conv2d(first).relu().conv2d(second).square().mean()
    try loss.backward()
    try withNoGrad {
      for weight in [first, second] { try weight.subInPlace(weight.grad()! * 0.01).clearGrad() }
    }
    last = try number(loss)
  }
  return last
}

func serve(path: String, requests: Int) async throws -> Double {
  let model = try loadScriptModule(path)
  @Sendable func work() throws -> Double {
    try withNoGrad {
      try (0..<requests).reduce(0) { sum, n in
        try sum + number(model.run([.tensor(ones([8, 3, 128, 128]) * n)]).tensor!.mean())
      }
    }
  }
  // Threads, since tasks would run no more at once than there are cores.
  return try await withThrowingTaskGroup(of: Double.self) { group in
    for _ in 0..<Size.workers {
      group.addTask {
        try await withCheckedThrowingContinuation { answer in
          Thread.detachNewThread { answer.resume(with: Result(catching: work)) }
        }
      }
    }
    return try await group.reduce(0, +)
  }
}

func generate(tokens: Int) throws -> Double {
  try manualSeed(0)
  let toKey = try randn([Size.width, Size.width]) * 0.03
  let toValue = try randn([Size.width, Size.width]) * 0.03
  var x = try randn([1, Size.width])
  var (keys, values) = (x, x)
  for _ in 0..<tokens {
    keys = try cat([keys, x.linear(toKey)])
    values = try cat([values, x.linear(toValue)])
    x = try (x.scaledDotProductAttention(keys, values) + randn([1, Size.width])).tanh()
  }
  return try number(x.square().mean())
}

while let words = readLine()?.split(separator: " "), let count = Int(words[1]) {
  let answer =
    switch words[0] {
    case "train": try train(steps: count)
    case "serve": try await serve(path: CommandLine.arguments[1], requests: count)
    case "generate": try generate(tokens: count)
    case "budget": Double(try memoryBudget())
    case "handles": Double(try liveHandles())
    default: fatalError("no such work: \(words[0])")
    }
  FileHandle.standardOutput.write(Data("\(answer)\n".utf8))
}
