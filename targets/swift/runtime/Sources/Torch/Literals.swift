// Swift would take `0.5` for a Double, and so make a `float64` tensor that no layer accepts. These
// initializers win over the generic ones, so a literal is `float32`, as in Python. Each for Float
// has one for Int beside it, or else `1` would become a Float too.

extension Tensor {
  /// Makes a `float32` tensor with no dimensions.
  public convenience init(_ element: Float) throws { try self.init(copying: [element], shape: []) }

  /// Copies row-major elements into a new `float32` tensor. With no shape it has one dimension.
  public convenience init(_ elements: [Float], shape: [Int]? = nil) throws {
    try self.init(copying: elements, shape: shape)
  }

  /// Makes a `float32` tensor of two dimensions.
  public convenience init(_ rows: [[Float]]) throws { try self.init(nested: rows) }

  /// Makes a `float32` tensor of three dimensions.
  public convenience init(_ rows: [[[Float]]]) throws { try self.init(nested: rows) }

  /// Makes a `float32` tensor of four dimensions.
  public convenience init(_ rows: [[[[Float]]]]) throws { try self.init(nested: rows) }

  /// Makes an `int64` tensor with no dimensions.
  public convenience init(_ element: Int) throws { try self.init(copying: [element], shape: []) }

  /// Copies row-major elements into a new `int64` tensor. With no shape it has one dimension.
  public convenience init(_ elements: [Int], shape: [Int]? = nil) throws {
    try self.init(copying: elements, shape: shape)
  }

  /// Makes an `int64` tensor of two dimensions.
  public convenience init(_ rows: [[Int]]) throws { try self.init(nested: rows) }

  /// Makes an `int64` tensor of three dimensions.
  public convenience init(_ rows: [[[Int]]]) throws { try self.init(nested: rows) }

  /// Makes an `int64` tensor of four dimensions.
  public convenience init(_ rows: [[[[Int]]]]) throws { try self.init(nested: rows) }
}
