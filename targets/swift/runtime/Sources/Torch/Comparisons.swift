// Comparisons of each element. They have a dot, as those of Swift's SIMD types do, since they give
// a tensor and not a Bool.

private func compared(_ symbol: String, _ left: Value, _ right: Value) throws -> Tensor {
  try naming("." + symbol) { try Internal.compare(symbol: symbol, left, right) }
}

extension Tensor {
  /// Marks where an element is equal to the other tensor's.
  public static func .== (left: Tensor, right: Tensor) throws -> Tensor {
    try compared("==", .tensor(left), .tensor(right))
  }

  /// Marks where an element is equal to a number.
  public static func .== (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared("==", .tensor(left), Value(right))
  }

  /// Marks where a number is equal to an element.
  public static func .== (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared("==", Value(left), .tensor(right))
  }

  /// Marks where an element is not equal to the other tensor's.
  public static func .!= (left: Tensor, right: Tensor) throws -> Tensor {
    try compared("!=", .tensor(left), .tensor(right))
  }

  /// Marks where an element is not equal to a number.
  public static func .!= (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared("!=", .tensor(left), Value(right))
  }

  /// Marks where a number is not equal to an element.
  public static func .!= (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared("!=", Value(left), .tensor(right))
  }

  /// Marks where an element is less than the other tensor's.
  public static func .< (left: Tensor, right: Tensor) throws -> Tensor {
    try compared("<", .tensor(left), .tensor(right))
  }

  /// Marks where an element is less than a number.
  public static func .< (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared("<", .tensor(left), Value(right))
  }

  /// Marks where a number is less than an element.
  public static func .< (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared("<", Value(left), .tensor(right))
  }

  /// Marks where an element is at most the other tensor's.
  public static func .<= (left: Tensor, right: Tensor) throws -> Tensor {
    try compared("<=", .tensor(left), .tensor(right))
  }

  /// Marks where an element is at most a number.
  public static func .<= (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared("<=", .tensor(left), Value(right))
  }

  /// Marks where a number is at most an element.
  public static func .<= (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared("<=", Value(left), .tensor(right))
  }

  /// Marks where an element is greater than the other tensor's.
  public static func .> (left: Tensor, right: Tensor) throws -> Tensor {
    try compared(">", .tensor(left), .tensor(right))
  }

  /// Marks where an element is greater than a number.
  public static func .> (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared(">", .tensor(left), Value(right))
  }

  /// Marks where a number is greater than an element.
  public static func .> (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared(">", Value(left), .tensor(right))
  }

  /// Marks where an element is at least the other tensor's.
  public static func .>= (left: Tensor, right: Tensor) throws -> Tensor {
    try compared(">=", .tensor(left), .tensor(right))
  }

  /// Marks where an element is at least a number.
  public static func .>= (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try compared(">=", .tensor(left), Value(right))
  }

  /// Marks where a number is at least an element.
  public static func .>= (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try compared(">=", Value(left), .tensor(right))
  }
}
