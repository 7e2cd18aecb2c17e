/// What may stand in a tensor's subscript: an Int, a Bool, a range, a tensor, an array of Ints, or
/// one of `.all`, `.slice`, `.newAxis` and `.ellipsis`. They mean what they do in Python.
public protocol TensorIndex {
  /// The index, as the shim takes it.
  var indexValue: Value { get }
}

/// Any of those, an array of Bools, or an array of arrays of Ints or Bools, to any depth. It is
/// a second protocol so that a bare `[]` is still an array of Ints.
public protocol GeneralIndex {
  /// The index, as the shim takes it.
  var indexValue: Value { get }
}

/// What an array may hold to be an index.
public protocol IndexListItem: GeneralIndex {}

/// An index that Swift has no literal for.
public struct SpecialIndex: TensorIndex, GeneralIndex, Sendable {
  /// The index, as the shim takes it.
  public let indexValue: Value
}

extension TensorIndex where Self == SpecialIndex {
  /// Python's `:`.
  public static var all: Self { .slice() }
  /// Python's `None`.
  public static var newAxis: Self { Self(indexValue: .none) }
  /// Python's `...`.
  public static var ellipsis: Self { Self(indexValue: "...") }

  /// Python's `start:stop:step`. Unlike a range, it may run from `1` to `-1`.
  public static func slice(from start: Int? = nil, to stop: Int? = nil, by step: Int? = nil) -> Self
  {
    Self(indexValue: .tuple([start, stop, step].map { $0.map(Value.int) ?? Value.none }))
  }
}

extension GeneralIndex where Self == SpecialIndex {
  /// Python's `:`.
  @_disfavoredOverload public static var all: Self { .slice() }
  /// Python's `None`.
  @_disfavoredOverload public static var newAxis: Self { .newAxis }
  /// Python's `...`.
  @_disfavoredOverload public static var ellipsis: Self { .ellipsis }

  /// Python's `start:stop:step`.
  @_disfavoredOverload
  public static func slice(from start: Int? = nil, to stop: Int? = nil, by step: Int? = nil) -> Self
  {
    .slice(from: start, to: stop, by: step)
  }
}

private func sliceValue(_ start: Int?, _ stop: Int?) -> Value {
  SpecialIndex.slice(from: start, to: stop).indexValue
}

/// A closed range's value if its end is negative. `x[...(n - 1)]` must not be all of `x` when `n` is 0.
private let negativeEnd: Value = "a closed range with a negative end"

private func sliceValue(_ start: Int?, through last: Int) -> Value {
  last < 0 ? negativeEnd : sliceValue(start, last == .max ? nil : last + 1)
}

private func checked(indices: [Value]) throws -> [Value] {
  guard !indices.contains(negativeEnd) else {
    throw TorchError(
      .index,
      "a closed range cannot have a negative end: write ..<n for the first n, "
        + "or .slice(from:to:) to count from the end")
  }
  return indices
}

extension Int: TensorIndex, IndexListItem {
  public var indexValue: Value { .int(self) }
}

extension Bool: TensorIndex, IndexListItem {
  public var indexValue: Value { .bool(self) }
}

extension Array: TensorIndex where Element == Int {
  public var indexValue: Value { .list(map(Value.int)) }
}

extension Array: GeneralIndex, IndexListItem where Element: IndexListItem {
  public var indexValue: Value { .list(map(\.indexValue)) }
}

extension Range: TensorIndex, GeneralIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, upperBound) }
}

extension ClosedRange: TensorIndex, GeneralIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, through: upperBound) }
}

extension PartialRangeFrom: TensorIndex, GeneralIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, nil) }
}

extension PartialRangeUpTo: TensorIndex, GeneralIndex where Bound == Int {
  public var indexValue: Value { sliceValue(nil, upperBound) }
}

extension PartialRangeThrough: TensorIndex, GeneralIndex where Bound == Int {
  public var indexValue: Value { sliceValue(nil, through: upperBound) }
}

/// What may be assigned through a tensor's subscript.
public protocol TensorOrNumber {
  /// The value, as the shim takes it.
  var operandValue: Value { get }
}

extension ScalarConvertible {
  /// The number, as the shim takes it.
  public var operandValue: Value { Value(self) }
}

extension Tensor: TensorOrNumber {
  public var operandValue: Value { .tensor(self) }
}

extension Tensor: TensorIndex, GeneralIndex {
  public var indexValue: Value { .tensor(self) }
}

extension Tensor {
  /// Python's `self[indices]`.
  public subscript(indices: any TensorIndex...) -> Tensor {
    get throws { try read(at: indices) }
  }

  // Its indices differ in type only so that it can stand beside the subscript that throws.
  /// Python's `self[indices] = value` and `self[indices] += value`. A setter cannot throw, so an
  /// error stops the program, as a wrong index of an array does. `assign` throws it instead.
  @_disfavoredOverload
  public subscript(indices: any TensorIndex & Sendable...) -> Tensor {
    get { orStop { try read(at: indices) } }
    set { setItem(newValue, at: indices) }
  }

  /// Python's `self[indices] = number`. An error stops the program.
  @_disfavoredOverload
  public subscript(indices: any TensorIndex...) -> any TensorOrNumber {
    @available(*, unavailable) get { self }
    set { setItem(newValue, at: indices) }
  }

  /// Python's `self[indices]`, where one is an array of Bools or of arrays.
  @_disfavoredOverload
  public subscript(indices: any GeneralIndex...) -> Tensor {
    get throws { try read(at: indices.map(\.indexValue)) }
  }

  /// Python's `self[indices] = value`.
  public func assign(_ value: Tensor, at indices: any TensorIndex...) throws {
    try write(.tensor(value), at: indices.map(\.indexValue))
  }

  /// Python's `self[indices] = value`.
  public func assign(_ value: any ScalarConvertible, at indices: any TensorIndex...) throws {
    try write(Value(value), at: indices.map(\.indexValue))
  }

  /// Python's `self[indices] = value`, where an index is an array of Bools or of arrays.
  @_disfavoredOverload
  public func assign(_ value: Tensor, at indices: any GeneralIndex...) throws {
    try write(.tensor(value), at: indices.map(\.indexValue))
  }

  /// Python's `self[indices] = value`, where an index is an array of Bools or of arrays.
  @_disfavoredOverload
  public func assign(_ value: any ScalarConvertible, at indices: any GeneralIndex...) throws {
    try write(Value(value), at: indices.map(\.indexValue))
  }

  func read(at indices: [any TensorIndex]) throws -> Tensor {
    try read(at: indices.map(\.indexValue))
  }

  func setItem(_ value: any TensorOrNumber, at indices: [any TensorIndex]) {
    orStop { try write(value.operandValue, at: indices.map(\.indexValue)) }
  }

  private func read(at indices: [Value]) throws -> Tensor {
    try naming("subscript") { try Internal.indexGet(self, checked(indices: indices)) }
  }

  private func write(_ value: Value, at indices: [Value]) throws {
    try naming("assign") { try Internal.indexSet(self, checked(indices: indices), value) }
  }
}
