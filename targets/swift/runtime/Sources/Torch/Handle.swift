internal import CTorch
import Synchronization

/// A tensor or another object of libtorch. It is released with the last reference to it.
public class Handle: @unchecked Sendable {
  // It changes only in `disown`, before any other code has seen the object.
  @exclusivity(unchecked) private(set) var handle: atb_handle
  /// The shim ignores a second release, but it is quicker not to ask.
  private let isFreed = Atomic(false)

  required init(owning handle: atb_handle) { self.handle = handle }

  deinit {
    if !isFreed.load(ordering: .relaxed) { atb_free(handle) }
  }

  /// Gives the handle to an initialiser, which cannot return an object that exists already.
  internal func disown() -> atb_handle {
    defer { handle = 0 }
    return handle
  }

  /// Whether this stands for a result that the operator did not compute. As an argument it is None.
  public var isAbsent: Bool { handle == 0 }

  /// Releases the object now, whoever else refers to it. Using it afterwards is an error.
  public func free() {
    isFreed.store(true, ordering: .relaxed)
    atb_free(handle)
  }
}
