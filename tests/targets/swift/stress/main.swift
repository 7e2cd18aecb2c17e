// usage: stress SEED FOLDER. tests/bindings/test_stress.py describes it.

import Synchronization
import Torch

let width = 128

struct Chooser {
  var state: Int

  /// It also yields, after which the task may be on another thread.
  mutating func choose(_ count: Int) async -> Int {
    await Task.yield()
    state = (state * 48271 + 1) % 2_147_483_647
    return state % count
  }
}

func newVersion(_ version: Double) throws -> NN.Module {
  let model = try NN.Sequential([
    NN.Embedding(numEmbeddings: 1, embeddingDim: width),
    NN.Linear(inFeatures: width, outFeatures: width, bias: false),
  ])
  for weight in try model.parameters() { try NN.initConstant(weight, val: version) }
  return model
}

func require(_ x: Tensor, isOneOf multiples: [Double], times unit: Int) throws {
  let ends = try [x.min(), x.max()].map { try $0.to(dtype: .float64).toValue(of: Double.self) }
  precondition(
    ends[0] == ends[1] && multiples.contains(ends[0] / Double(unit)), "versions are mixed: \(ends)")
}

func promptly(_ write: () throws -> Void) rethrows {
  let waited = try ContinuousClock().measure(write)
  precondition(waited < .seconds(20), "a writer has waited too long")
}

final class Stress: Sendable {
  let seed = Int(CommandLine.arguments[1])!
  let untrained: NN.Module
  let served: NN.Module
  let versions: [NN.Module]
  let batch: Tensor
  let tokens: Tensor
  let isOver = Atomic(false)

  init() throws {
    try manualSeed(seed)
    untrained = try NN.Sequential((0..<5).map { _ in try NN.Linear(inFeatures: 8, outFeatures: 8) })
    batch = try randn(4, 8)
    tokens = try randint(high: 1, size: [width])
    served = try newVersion(1)
    versions = try [1, 2, 3].map(newVersion)
    for (number, version) in versions.enumerated() { try version.save(file("version", number)) }
  }

  func file(_ name: String, _ number: Int) -> String {
    "\(CommandLine.arguments[2])/\(name)\(number).pt"
  }

  func ask(_ model: NN.Module) async throws {
    let answer = try await withNoGrad {
      await Task.yield()
      return try model(tokens)
    }
    let hasGraph = answer.requiresGrad
    precondition(!hasGraph, "an answer has a graph")
    try require(answer, isOneOf: [1, 4, 9], times: width)
  }

  func hook(_ chooser: inout Chooser) async throws {
    let table = try served.parameter("0.weight")
    let added = try table.registerHook { $0 }
    let loss = try served(tokens).sum()
    _ = await chooser.choose(1)
    do {
      try require(autogradGrad([loss], [table])[0], isOneOf: [1, 2, 3], times: width * width)
    } catch let error as TorchError where error.kind == .runtime {}
    try added.remove()
  }

  func reload(_ chooser: inout Chooser) async throws {
    let version = await chooser.choose(3)
    if await chooser.choose(2) == 0 {
      try promptly { try served.load(file("version", version)) }
    } else {
      try promptly { _ = try served.loadStateDict(versions[version].stateDict()) }
    }
  }

  func move(_ chooser: inout Chooser) async throws {
    let dtype: ScalarType = await chooser.choose(2) == 0 ? .float32 : .float64
    try promptly { try served.toDtype(dtype) }
  }

  func save() async throws {
    let other = try served.deepCopy()
    try await ask(other)
    try served.save(file("saved", 0))
    try other.load(file("saved", 0))
    try await ask(other)
  }

  func train(_ number: Int, _ chooser: inout Chooser) async throws {
    let model = try untrained.deepCopy()
    let adam = try Optim.Adam(model.parameters())
    let schedule = try LRScheduler.ExponentialLR(adam, gamma: 0.95)
    for _ in 0..<40 {
      try adam.zeroGrad()
      let trunk = try model.childAt(0)(batch)
      var branches: [Tensor] = []
      for branch in try model.children().dropFirst() {
        _ = await chooser.choose(1)
        branches.append(try branch(trunk))
      }
      try stack(branches).square().sum().backward()
      try adam.step()
      try schedule.step()
    }
    try model.save(file("trained", number))
  }

  // ARC leaves nothing to collect.
  func work(_ number: Int) async throws {
    var chooser = Chooser(state: 100 * seed + number)
    guard number >= 2 else { return try await train(number, &chooser) }
    for _ in 0..<60 {
      switch number {
      case 2, 3: try await hook(&chooser)
      case 4: try await reload(&chooser)
      case 5: try await move(&chooser)
      default: try await save()
      }
    }
  }

  func run() async throws {
    let workers = (0..<7).map { number in Task { try await self.work(number) } }
    let servers = (0..<3).map { _ in
      Task { while !self.isOver.load(ordering: .relaxed) { try await self.ask(self.served) } }
    }
    for worker in workers { try await worker.value }
    isOver.store(true, ordering: .relaxed)
    for server in servers { try await server.value }
  }
}

try await Stress().run()
