/// What may stand in a tensor's subscript: an Int, a Bool, a range, a tensor, an array of Ints, or
/// one of `.all`, `.slice`, `.newAxis` and `.ellipsis`. They mean what they do in Python.
public protocol TensorIndex {
  var indexValue: Value { get }
}

/// An index that Swift has no literal for.
public struct SpecialIndex: TensorIndex, Sendable {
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

private func sliceValue(_ start: Int?, _ stop: Int?) -> Value {
  SpecialIndex.slice(from: start, to: stop).indexValue
}

/// The stop of a slice that includes `last`.
private func stop(after last: Int) -> Int? { last == -1 || last == .max ? nil : last + 1 }

extension Int: TensorIndex {
  public var indexValue: Value { .int(self) }
}

extension Bool: TensorIndex {
  public var indexValue: Value { .bool(self) }
}

extension Array: TensorIndex where Element == Int {
  public var indexValue: Value { .list(map(Value.int)) }
}

extension Range: TensorIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, upperBound) }
}

extension ClosedRange: TensorIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, stop(after: upperBound)) }
}

extension PartialRangeFrom: TensorIndex where Bound == Int {
  public var indexValue: Value { sliceValue(lowerBound, nil) }
}

extension PartialRangeUpTo: TensorIndex where Bound == Int {
  public var indexValue: Value { sliceValue(nil, upperBound) }
}

extension PartialRangeThrough: TensorIndex where Bound == Int {
  public var indexValue: Value { sliceValue(nil, stop(after: upperBound)) }
}

extension Tensor: TensorIndex {
  public var indexValue: Value { .tensor(self) }
}

extension Tensor {
  /// Python's `self[indices]`. A Swift setter cannot throw, so `assign` writes.
  public subscript(indices: any TensorIndex...) -> Tensor {
    get throws { try Internal.indexGet(self, indices.map(\.indexValue)) }
  }

  /// Python's `self[indices] = value`.
  public func assign(_ value: Tensor, at indices: any TensorIndex...) throws {
    try Internal.indexSet(self, indices.map(\.indexValue), .tensor(value))
  }

  /// Python's `self[indices] = value`.
  public func assign(_ value: any ScalarConvertible, at indices: any TensorIndex...) throws {
    try Internal.indexSet(self, indices.map(\.indexValue), Value(value))
  }
}
