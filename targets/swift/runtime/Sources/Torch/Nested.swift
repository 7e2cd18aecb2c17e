// Nested arrays as tensors, and back.

/// An element of a tensor, or arrays of those to any depth, such as `[[Float]]`.
public protocol NestedElements {
  /// The type of the innermost elements.
  associatedtype TensorLeaf: TensorElement

  static var _rank: Int { get }
  func _flatten(into elements: inout [TensorLeaf], lengths: inout [Int])
  static func _take(from elements: inout ArraySlice<TensorLeaf>, shape: ArraySlice<Int>) -> Self
}

extension NestedElements where Self: TensorElement {
  public static var _rank: Int { 0 }

  public func _flatten(into elements: inout [Self], lengths: inout [Int]) { elements.append(self) }

  public static func _take(from elements: inout ArraySlice<Self>, shape: ArraySlice<Int>) -> Self {
    elements.removeFirst()
  }
}

extension Array: NestedElements where Element: NestedElements {
  /// The type of the innermost elements.
  public typealias TensorLeaf = Element.TensorLeaf

  public static var _rank: Int { Element._rank + 1 }

  public func _flatten(into elements: inout [TensorLeaf], lengths: inout [Int]) {
    lengths.append(count)
    for item in self { item._flatten(into: &elements, lengths: &lengths) }
  }

  public static func _take(from elements: inout ArraySlice<TensorLeaf>, shape: ArraySlice<Int>)
    -> Self
  {
    (0..<shape[shape.startIndex]).map { _ in
      Element._take(from: &elements, shape: shape.dropFirst())
    }
  }
}

private func copied<Data: NestedElements>(_ data: Data) throws -> Tensor {
  var (elements, lengths): ([Data.TensorLeaf], [Int]) = ([], [])
  data._flatten(into: &elements, lengths: &lengths)
  let shape = try Internal.nestedShape(
    lengths: lengths, fallback: Array(repeating: 0, count: Data._rank))
  return try Tensor(elements, shape: shape)
}

/// Makes a tensor from a literal or from nested arrays, as Python's `torch.tensor` does.
///
/// See <https://docs.pytorch.org/docs/stable/generated/torch.tensor.html>.
///
/// - `dtype` is the type of the elements. By default Doubles take the default dtype, which is
///   `float32` unless it was set, and other elements keep their own.
/// - `device` is where the tensor is made. The default is the CPU.
public func tensor<Data: NestedElements>(
  _ data: Data, dtype: ScalarType? = nil, device: Device? = nil
) throws -> Tensor {
  try naming("tensor") {
    let own = Data.TensorLeaf.dtype
    let dtype = try dtype ?? (own == .float64 ? defaultDtype() : own)
    let made = try Internal.converted(copied(data), dtype: dtype)
    return try device.map { try made.toDevice(device: $0) } ?? made
  }
}

extension Tensor {
  /// Copies nested arrays into a new CPU tensor, whose dtype is that of their elements.
  @_disfavoredOverload
  public convenience init(_ rows: [[some NestedElements]]) throws { try self.init(nested: rows) }

  convenience init(nested rows: some NestedElements) throws {
    self.init(owning: try naming("Tensor.init") { try copied(rows) }.disown())
  }

  /// Copies the elements out as nested arrays: `x.toList(of: [[Float]].self)`. Their depth must
  /// match the number of dimensions, and their elements the dtype.
  public func toList<List: NestedElements>(of _: List.Type = List.self) throws -> List {
    try naming("toList") {
      let shape = try shapeOrError(self)
      guard shape.count == List._rank else {
        throw TorchError(.value, "a tensor of shape \(shape) cannot be read as \(List.self)")
      }
      // A tensor with no elements can still have any number of rows.
      let rows = shape.dropLast().prefix { $0 > 0 }.reduce(1) {
        $0.multipliedReportingOverflow(by: $1).overflow ? .max : $0 * $1
      }
      try requireRoom(for: rows, of: [List.TensorLeaf].self)
      var elements = try toArray(of: List.TensorLeaf.self)[...]
      return List._take(from: &elements, shape: shape[...])
    }
  }

  /// The views along the first dimension, as Python's `for row in x` gives them.
  public var rows: [Tensor] {
    get throws { try naming("rows") { try Internal.rowsOf(self) } }
  }
}

/// Inside `Tensor`, the name is that of the property, which cannot throw.
private func shapeOrError(_ tensor: Tensor) throws -> [Int] { try shape(tensor) }
