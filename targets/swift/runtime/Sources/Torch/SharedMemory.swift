// Memory that a tensor and the program, or another library, both use.

extension Tensor {
  /// Makes a CPU tensor over row-major elements, with no copy. `owner` is kept alive for as long as
  /// libtorch uses the memory, which must last as long as `owner` does. An Array's memory does not.
  public convenience init<Element: TensorElement>(
    sharing elements: UnsafeMutableBufferPointer<Element>, shape: [Int]? = nil,
    owner: some AnyObject & Sendable
  ) throws {
    let made = try naming("Tensor.init") {
      try Internal.fromBuffer(
        data: UnsafeRawBufferPointer(elements), owner: Loan(owner), dtype: Element.dtype,
        shape: shape ?? [elements.count])
    }
    self.init(owning: made.disown())
  }

  /// Makes a CPU tensor over row-major elements, with no copy. `deallocator` runs once, on any
  /// thread, after libtorch has finished with the memory. It also runs if this throws.
  public convenience init<Element: TensorElement>(
    sharing elements: UnsafeMutableBufferPointer<Element>, shape: [Int]? = nil,
    deallocator: @escaping @Sendable (UnsafeMutableBufferPointer<Element>) -> Void
  ) throws {
    try self.init(sharing: elements, shape: shape, owner: Deallocator { deallocator(elements) })
  }

  /// Lends the elements of a contiguous CPU tensor to a block, with no copy. `Element` must match
  /// the dtype. The pointer must not outlive the block.
  public func withUnsafeBufferPointer<Element: TensorElement, Result>(
    of _: Element.Type = Element.self, _ body: (UnsafeBufferPointer<Element>) throws -> Result
  ) throws -> Result {
    try borrow(for: "withUnsafeBufferPointer") { try body(UnsafeBufferPointer($0)) }
  }

  /// Lends the elements of a contiguous CPU tensor to a block that may write to them. Autograd does
  /// not see the writes.
  public func withUnsafeMutableBufferPointer<Element: TensorElement, Result>(
    of _: Element.Type = Element.self,
    _ body: (UnsafeMutableBufferPointer<Element>) throws -> Result
  ) throws -> Result {
    try borrow(for: "withUnsafeMutableBufferPointer", body)
  }

  private func borrow<Element: TensorElement, Result>(
    for name: String, _ body: (UnsafeMutableBufferPointer<Element>) throws -> Result
  ) throws -> Result {
    let (address, count, borrow) = try naming(name) {
      try Internal.borrowData(self, dtype: Element.dtype)
    }
    defer { borrow.free() }
    return try body(.init(start: UnsafeMutablePointer(bitPattern: address), count: count))
  }

  /// Returns a `DLManagedTensor *` over the same memory. Whoever takes it calls its deleter, once.
  public func toDLPack() throws -> UnsafeMutableRawPointer {
    try naming("toDLPack") { try UnsafeMutableRawPointer(bitPattern: Internal.toDlpack(self))! }
  }

  /// Takes over a `DLManagedTensor *`, with no copy.
  public convenience init(dlpack pointer: UnsafeMutableRawPointer) throws {
    let made = try naming("Tensor.init") { try Internal.fromDlpack(Int(bitPattern: pointer)) }
    self.init(owning: made.disown())
  }
}

/// Only its `deinit` touches the closure.
private final class Deallocator: @unchecked Sendable {
  private let body: () -> Void

  init(_ body: @escaping () -> Void) { self.body = body }

  deinit { body() }
}
