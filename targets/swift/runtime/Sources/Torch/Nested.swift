// Nested arrays as tensors, and back.

/// An element of a tensor, or arrays of those to any depth, such as `[[Float]]`.
public protocol NestedElements {
  /// The type of the innermost elements.
  associatedtype TensorLeaf: TensorElement

  static var _rank: Int { get }
  /// The lengths of the first item at each depth.
  var _shape: [Int] { get }
  func _flatten(into elements: inout [TensorLeaf], shape: ArraySlice<Int>) throws
  static func _take(from elements: inout ArraySlice<TensorLeaf>, shape: ArraySlice<Int>) -> Self
}

extension NestedElements where Self: TensorElement {
  public static var _rank: Int { 0 }
  public var _shape: [Int] { [] }

  public func _flatten(into elements: inout [Self], shape: ArraySlice<Int>) {
    elements.append(self)
  }

  public static func _take(from elements: inout ArraySlice<Self>, shape: ArraySlice<Int>) -> Self {
    elements.removeFirst()
  }
}

extension Array: NestedElements where Element: NestedElements {
  /// The type of the innermost elements.
  public typealias TensorLeaf = Element.TensorLeaf

  public static var _rank: Int { Element._rank + 1 }
  public var _shape: [Int] {
    [count] + (first?._shape ?? [Int](repeating: 0, count: Element._rank))
  }

  public func _flatten(into elements: inout [TensorLeaf], shape: ArraySlice<Int>) throws {
    let dimension = shape.startIndex
    guard count == shape[dimension] else {
      throw TorchError(
        .value, "dimension \(dimension) has rows of lengths \(shape[dimension]) and \(count)")
    }
    for item in self { try item._flatten(into: &elements, shape: shape.dropFirst()) }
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
  var elements: [Data.TensorLeaf] = []
  let shape = data._shape
  try data._flatten(into: &elements, shape: shape[...])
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
    var made = try copied(data)
    if dtype != own {
      made = try operatorResult("to.dtype", [.tensor(made), .int(dtype.rawValue)])
    }
    return try device.map { try made.toDevice(device: $0) } ?? made
  }
}

/// By name, because a package that was generated for a subset may lack the operator.
private func operatorResult<Result: ValueConvertible>(_ name: String, _ arguments: [Value]) throws
  -> Result
{
  try callOperator(name: "aten::\(name)", arguments)[0].get()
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
      let shape = try shape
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
    get throws { try naming("rows") { try operatorResult("unbind.int", [.tensor(self)]) } }
  }
}
