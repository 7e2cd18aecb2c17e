// What the shim keeps of Swift's: closures, errors, and the owners of shared memory.

internal import CTorch

/// Keeps a value alive for the shim. Its token is a reference, which the shim gives back in a queue,
/// since libtorch lets go of things on any thread and under its own locks.
package class Loan {
  let value: Any

  init(_ value: Any = ()) { self.value = value }

  fileprivate static func reference(_ token: UInt64) -> Unmanaged<Loan> {
    .fromOpaque(UnsafeRawPointer(bitPattern: UInt(token))!)
  }

  /// Dropping one can release a tensor that held the next.
  @inline(never)
  static func dropReturned() {
    withUnsafeTemporaryAllocation(of: UInt64.self, capacity: 64) { tokens in
      while case let count = atb_take_returned(trampoline, tokens.baseAddress, Int64(tokens.count)),
        count > 0
      {
        for token in tokens.prefix(Int(count)) { reference(token).release() }
      }
    }
  }
}

/// A closure, with the calls that fetch its arguments and deliver its results.
final class Callback: Loan {
  private let body: @Sendable () throws -> Void

  init(running body: @escaping @Sendable () throws -> Void) {
    self.body = body
    super.init()
  }

  fileprivate func run(in modes: atb_modes) {
    ModeBlock(modes).run {
      do {
        try body()
      } catch {
        // If even this fails, the shim finds that there was no reply.
        try? Internal.callbackFail(error: Loan(error), message: "\(error)")
      }
    }
  }

  /// What to throw for the shim's error: a callback's own, if that is what it came from.
  @inline(never)
  static func cause(of error: UnsafeMutablePointer<atb_error>) -> any Error {
    let token = atb_error_cause(error, trampoline)
    guard token != 0, let cause = reference(token).takeUnretainedValue().value as? any Error else {
      return TorchError(error)
    }
    atb_error_free(error)
    dropReturned()
    return cause
  }
}

/// ARC owns every handle, so the scope is not used.
private let trampoline: atb_trampoline = { token, _, modes in
  (Loan.reference(token).takeUnretainedValue() as? Callback)?.run(in: modes)
}

extension atb_value {
  init(lending loan: Loan) {
    // With no libtorch the call will not be made, and a token would never come back.
    guard (try? requireLibtorch()) != nil else {
      self.init(ATB_NONE, 0)
      return
    }
    self.init(
      ATB_LOAN, Unmanaged.passRetained(loan).toOpaque(),
      count: unsafeBitCast(trampoline, to: Int.self))
  }
}

/// Only the thread that lends the block runs it.
private final class LentBlock<Argument, Result>: @unchecked Sendable {
  var body: ((Argument) throws -> Result)?
}

/// Lets a call have a block that must not escape. The token may come back later than the call does,
/// so it names only a box, which is emptied in time.
@discardableResult
func lending<Argument, Result, Returned>(
  _ body: (Argument) throws -> Result,
  to call: (@escaping @Sendable (Argument) throws -> Result) throws -> Returned
) throws -> Returned {
  try withoutActuallyEscaping(body) { body in
    let block = LentBlock<Argument, Result>()
    block.body = body
    defer { block.body = nil }
    return try call {
      guard let body = block.body else { throw TorchError(.runtime, "the block's call has ended") }
      return try body($0)
    }
  }
}

@discardableResult
func lending<Result, Returned>(
  _ body: () throws -> Result,
  to call: (@escaping @Sendable () throws -> Result) throws -> Returned
) throws -> Returned {
  try lending({ (_: Void) in try body() }, to: { block in try call { try block(()) } })
}
