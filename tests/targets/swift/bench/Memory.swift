// The works of tests/benchmarks/memory_works.py, with no free.

import Foundation
import Synchronization
import Torch

private let (workers, width) = (4, 1024)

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

func serve(requests: Int) throws -> Double {
  let model = try loadScriptModule(CommandLine.arguments[2])
  @Sendable func work() throws -> Double {
    try withNoGrad {
      try (0..<requests).reduce(0) { sum, n in
        try sum + number(model.run([.tensor(ones([8, 3, 128, 128]) * n)]).tensor!.mean())
      }
    }
  }
  // Threads, since tasks would run no more at once than there are cores.
  let total = Mutex(0.0)
  let finished = DispatchSemaphore(value: 0)
  for _ in 0..<workers {
    Thread.detachNewThread {
      let sum = (try? work()) ?? .nan
      total.withLock { $0 += sum }
      finished.signal()
    }
  }
  for _ in 0..<workers { finished.wait() }
  return total.withLock { $0 }
}

func generate(tokens: Int) throws -> Double {
  try manualSeed(0)
  let toKey = try randn([width, width]) * 0.03
  let toValue = try randn([width, width]) * 0.03
  var x = try randn([1, width])
  var (keys, values) = (x, x)
  for _ in 0..<tokens {
    keys = try cat([keys, x.linear(toKey)])
    values = try cat([values, x.linear(toValue)])
    x = try (x.scaledDotProductAttention(keys, values) + randn([1, width])).tanh()
  }
  return try number(x.square().mean())
}

func memory() -> [String: (Int) throws -> Double] {
  [
    "train": train, "serve": serve, "generate": generate,
    "budget": { _ in Double(try memoryBudget()) }, "handles": { _ in Double(try liveHandles()) },
  ]
}
