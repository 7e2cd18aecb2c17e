// Grad mode, inference mode and autocast. They belong to a task, or outside any task to a thread.

internal import CTorch
import Synchronization

/// A block that changes the modes. A task that was started inside it may outlive it, so it has its
/// effect only while it is open.
final class ModeBlock: Sendable {
  private static let innermost = TaskLocal<ModeBlock?>(wrappedValue: nil)

  /// While no block is open anywhere, a call need not look for its task's.
  private static let openCount = Atomic(0)

  @inline(__always)
  static var currentModes: atb_modes {
    openCount.load(ordering: .relaxed) == 0 ? 0 : modesOfTask
  }

  @inline(never)
  private static var modesOfTask: atb_modes { innermost.get()?.modes ?? 0 }

  private let outer: ModeBlock?
  private let change: @Sendable (atb_modes) -> atb_modes
  private let isOpen = Atomic(true)
  /// The modes outside and inside this block when it began. They differ later only for a task that
  /// outlives an outer block.
  private let atStart: (outside: atb_modes, inside: atb_modes)

  private var modes: atb_modes {
    let outside = outer?.modes ?? 0
    guard isOpen.load(ordering: .relaxed) else { return outside }
    return outside == atStart.outside ? atStart.inside : change(outside)
  }

  init(_ change: @escaping @Sendable (atb_modes) -> atb_modes) {
    var outer = Self.innermost.get()
    while let block = outer, !block.isOpen.load(ordering: .relaxed) { outer = block.outer }
    self.outer = outer
    self.change = change
    let outside = outer?.modes ?? 0
    atStart = (outside, change(outside))
  }

  static func grad(_ enabled: Bool) -> ModeBlock {
    ModeBlock { atb_modes_with_grad($0, enabled) }
  }

  static func inference(_ enabled: Bool) -> ModeBlock {
    ModeBlock { atb_modes_with_inference($0, enabled) }
  }

  static func autocast(_ deviceType: DeviceType, _ dtype: ScalarType?) throws -> ModeBlock {
    try requireLibtorch()
    // The shim would take this one for "off".
    guard dtype?.rawValue != -1 else { throw TorchError(.value, "-1 is not a ScalarType") }
    let (device, dtype) = (Int64(deviceType.rawValue), Int64(dtype?.rawValue ?? -1))
    var trial = currentModes
    if let error = atb_modes_set_autocast(&trial, device, dtype) { throw TorchError(error) }
    return ModeBlock { modes in
      var modes = modes
      if let error = atb_modes_set_autocast(&modes, device, dtype) { atb_error_free(error) }
      return modes
    }
  }

  private func close() {
    isOpen.store(false, ordering: .relaxed)
    Self.openCount.subtract(1, ordering: .relaxed)
  }

  func run<Result>(_ body: () throws -> Result) rethrows -> Result {
    Self.openCount.add(1, ordering: .relaxed)
    defer { close() }
    return try Self.innermost.withValue(self, operation: body)
  }

  func run<Result>(
    isolation: isolated (any Actor)?, _ body: () async throws -> Result
  ) async rethrows -> Result {
    Self.openCount.add(1, ordering: .relaxed)
    defer { close() }
    return try await Self.innermost.withValue(self, operation: body, isolation: isolation)
  }
}

/// Runs a block whose operators autograd does not record.
@discardableResult
public func withNoGrad<Result>(_ body: () throws -> Result) rethrows -> Result {
  try ModeBlock.grad(false).run(body)
}

/// Runs a block whose operators autograd does not record.
@discardableResult
public func withNoGrad<Result>(
  isolation: isolated (any Actor)? = #isolation, _ body: () async throws -> Result
) async rethrows -> Result {
  try await ModeBlock.grad(false).run(isolation: isolation, body)
}

/// Runs a block whose operators autograd records, even inside `withNoGrad`.
public func withGrad<Result>(_ body: () throws -> Result) rethrows -> Result {
  try ModeBlock.grad(true).run(body)
}

/// Runs a block whose operators autograd records, even inside `withNoGrad`.
public func withGrad<Result>(
  isolation: isolated (any Actor)? = #isolation, _ body: () async throws -> Result
) async rethrows -> Result {
  try await ModeBlock.grad(true).run(isolation: isolation, body)
}

/// Runs a block in inference mode, or out of it.
public func withInferenceMode<Result>(
  _ enabled: Bool = true, _ body: () throws -> Result
) rethrows -> Result {
  try ModeBlock.inference(enabled).run(body)
}

/// Runs a block in inference mode, or out of it.
public func withInferenceMode<Result>(
  _ enabled: Bool = true, isolation: isolated (any Actor)? = #isolation,
  _ body: () async throws -> Result
) async rethrows -> Result {
  try await ModeBlock.inference(enabled).run(isolation: isolation, body)
}

/// Runs a block with autocast to a dtype on a kind of device, or without it if that is nil.
public func withAutocast<Result>(
  _ deviceType: DeviceType, dtype: ScalarType?, _ body: () throws -> Result
) throws -> Result {
  try naming("withAutocast") { try ModeBlock.autocast(deviceType, dtype) }.run(body)
}

/// Runs a block with autocast to a dtype on a kind of device, or without it if that is nil.
public func withAutocast<Result>(
  _ deviceType: DeviceType, dtype: ScalarType?, isolation: isolated (any Actor)? = #isolation,
  _ body: () async throws -> Result
) async throws -> Result {
  let block = try naming("withAutocast") { try ModeBlock.autocast(deviceType, dtype) }
  return try await block.run(isolation: isolation, body)
}
