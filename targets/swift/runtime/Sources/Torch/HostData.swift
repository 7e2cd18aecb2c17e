internal import CTorch

/// A Swift type whose memory is that of one of libtorch's element types.
public protocol TensorElement: BitwiseCopyable {
  /// The dtype of a tensor that holds such elements.
  static var dtype: ScalarType { get }
}

/// An element of the dtype `bfloat16`: the upper half of a Float.
public struct BFloat16: Hashable, Sendable, BitwiseCopyable {
  /// The sign, the exponent and the seven upper bits of the fraction.
  public var bitPattern: UInt16

  /// Makes the number that has these bits.
  public init(bitPattern: UInt16) { self.bitPattern = bitPattern }
}

/// Asks for the memory only if it is so much that the system may refuse it. An optimiser would
/// drop the request, and assume that it succeeds.
@_optimize(none)
private func canAllocate(_ bytes: Int) -> Bool {
  guard bytes >= 1 << 30 else { return true }
  guard let memory = malloc(bytes) else { return false }
  free(memory)
  return true
}

/// An Array that cannot allocate traps.
func requireRoom<Item>(for count: Int, of _: Item.Type) throws {
  let (bytes, overflows) = count.multipliedReportingOverflow(by: MemoryLayout<Item>.stride)
  guard !overflows, canAllocate(bytes) else {
    throw TorchError(.outOfMemory, "cannot allocate an array of \(count) elements")
  }
}

extension Tensor {
  /// Copies row-major elements into a new CPU tensor. With no shape it has one dimension.
  @_disfavoredOverload
  public convenience init<Element: TensorElement>(_ elements: [Element], shape: [Int]? = nil) throws
  {
    try self.init(copying: elements, shape: shape)
  }

  convenience init<Element: TensorElement>(copying elements: [Element], shape: [Int]?) throws {
    let made = try naming("Tensor.init") {
      try elements.withUnsafeBytes {
        try Internal.fromHost(data: $0, dtype: Element.dtype, shape: shape ?? [elements.count])
      }
    }
    self.init(owning: made.disown())
  }

  /// Makes a tensor with no dimensions.
  @_disfavoredOverload
  public convenience init(_ element: some TensorElement) throws {
    try self.init([element], shape: [])
  }

  /// Copies the elements out in row-major order. `Element` must match the dtype.
  public func toArray<Element: TensorElement>(of _: Element.Type = Element.self) throws -> [Element]
  {
    try naming("toArray") { try elements(count: Internal.hostLength(self, dtype: Element.dtype)) }
  }

  private func elements<Element: TensorElement>(count length: Int) throws -> [Element] {
    try requireRoom(for: length, of: Element.self)
    return try Array(unsafeUninitializedCapacity: length) { buffer, count in
      try Internal.copyToHost(self, dtype: Element.dtype, buffer: UnsafeRawBufferPointer(buffer))
      count = length
    }
  }

  /// Copies the elements to the start of an array. `Element` must match the dtype.
  public func copyElements<Element: TensorElement>(into array: inout [Element]) throws {
    try naming("copyElements") {
      try array.withUnsafeMutableBytes {
        try Internal.copyToHost(self, dtype: Element.dtype, buffer: UnsafeRawBufferPointer($0))
      }
    }
  }

  /// Returns the only element. `Element` must match the dtype.
  public func toValue<Element: TensorElement>(of _: Element.Type = Element.self) throws -> Element {
    try naming("toValue") {
      let length = try Internal.hostLength(self, dtype: Element.dtype)
      guard length == 1 else {
        throw TorchError(.value, "the tensor has \(length) elements, not one")
      }
      return try elements(count: 1)[0]
    }
  }
}

extension Double {
  /// Reads a tensor of one element and of any real dtype, as Python's `float` does.
  public init(_ tensor: Tensor) throws {
    self = try naming("Double") { try Internal.onlyReal(tensor) }
  }
}

extension Float {
  /// Reads a tensor of one element and of any real dtype.
  public init(_ tensor: Tensor) throws {
    self.init(try naming("Float") { try Internal.onlyReal(tensor) })
  }
}

extension Int {
  /// Reads a tensor of one element, and drops a fraction, as Python's `int` does.
  public init(_ tensor: Tensor) throws {
    self = try naming("Int") { try Internal.onlyInteger(tensor) }
  }
}

extension Bool {
  /// Tells whether the one element of a tensor is other than zero.
  public init(_ tensor: Tensor) throws {
    self = try naming("Bool") { try Internal.onlyTruth(tensor) }
  }
}

extension Tensor: CustomStringConvertible {
  /// The tensor, much as Python prints it.
  public var description: String {
    do {
      return isAbsent ? "tensor(absent)" : try toText()
    } catch {
      return "tensor(invalid: \(error))"
    }
  }
}
