internal import CTorch

/// What every function of this package throws, unless it passes on the error of a callback.
public struct TorchError: Error, CustomStringConvertible {
  private final class Native: @unchecked Sendable {
    let pointer: UnsafeMutablePointer<atb_error>

    init(_ pointer: UnsafeMutablePointer<atb_error>) { self.pointer = pointer }

    deinit { atb_error_free(pointer) }
  }

  /// What sort of failure it is.
  public let kind: ErrorKind
  /// The operator that failed, such as `add.Tensor`.
  public let operatorName: String
  /// What went wrong, with no backtrace.
  public let message: String
  private let native: Native?

  init(_ error: UnsafeMutablePointer<atb_error>) {
    kind = ErrorKind(rawValue: Int(error.pointee.kind))
    operatorName = String(cString: error.pointee.function)
    message = String(cString: error.pointee.message)
    if error.pointee.has_backtrace != 0 {
      native = Native(error)
    } else {
      native = nil
      atb_error_free(error)
    }
  }

  fileprivate init(_ error: TorchError, named name: String) {
    (kind, operatorName, message, native) = (error.kind, name, error.message, error.native)
  }

  init(_ kind: ErrorKind, _ message: String) {
    self.kind = kind
    self.message = message
    operatorName = ""
    native = nil
  }

  /// The C++ backtrace, which may be empty. The first reading is slow.
  public var backtrace: String {
    guard let native else { return "" }
    return withExtendedLifetime(native) { String(cString: atb_error_backtrace(native.pointer)) }
  }

  /// The operator's name and the message.
  public var description: String { operatorName.isEmpty ? message : "\(operatorName): \(message)" }
}

/// Gives a block's errors the name that the caller knows, in place of an internal function's.
@inline(__always)
func naming<Result>(_ name: String, _ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch let error as TorchError {
    throw TorchError(error, named: name)
  }
}

/// For a call that only a mistake in the program can fail, where Swift or the signature has no `throws`.
func orStop<Result>(_ body: () throws -> Result) -> Result {
  do {
    return try body()
  } catch {
    fatalError("\(error)")
  }
}
