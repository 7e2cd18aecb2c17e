// Grad mode, inference mode and autocast. They belong to a task, or outside any task to a thread.

internal import CTorch
import Synchronization

/// A block that changes the modes. A task that was started inside it keeps them to its own end.
final class ModeBlock: Sendable {
  private static let innermost = TaskLocal<ModeBlock?>(wrappedValue: nil)

  /// While no block or task holds one, a call need not look for its task's.
  private static let liveCount = Atomic(0)

  @inline(__always)
  static var currentModes: atb_modes {
    liveCount.load(ordering: .relaxed) == 0 ? 0 : modesOfTask
  }

  @inline(never)
  private static var modesOfTask: atb_modes { innermost.get()?.modes ?? 0 }

  private let modes: atb_modes

  init(_ modes: atb_modes) {
    self.modes = modes
    Self.liveCount.add(1, ordering: .relaxed)
  }

  deinit { Self.liveCount.subtract(1, ordering: .relaxed) }

  static func grad(_ enabled: Bool) -> ModeBlock {
    ModeBlock(atb_modes_with_grad(currentModes, enabled))
  }

  static func inference(_ enabled: Bool) -> ModeBlock {
    ModeBlock(atb_modes_with_inference(currentModes, enabled))
  }

  static func autocast(_ deviceType: DeviceType, _ dtype: ScalarType?) throws -> ModeBlock {
    try requireLibtorch()
    // The shim would take this one for "off".
    guard dtype?.rawValue != -1 else { throw TorchError(.value, "-1 is not a ScalarType") }
    let (device, dtype) = (Int64(deviceType.rawValue), Int64(dtype?.rawValue ?? -1))
    var modes = currentModes
    if let error = atb_modes_set_autocast(&modes, device, dtype) { throw TorchError(error) }
    return ModeBlock(modes)
  }

  func run<Result>(_ body: () throws -> Result) rethrows -> Result {
    atb_modes_hold(modes)
    defer { atb_modes_release(modes) }
    return try Self.innermost.withValue(self, operation: body)
  }

  func run<Result>(
    isolation: isolated (any Actor)?, _ body: () async throws -> Result
  ) async rethrows -> Result {
    atb_modes_hold(modes)
    defer { atb_modes_release(modes) }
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
