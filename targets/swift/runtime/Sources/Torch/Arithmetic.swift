// Python's arithmetic. Each operator makes a new tensor.

private func apply(_ symbol: String, _ left: Value, _ right: Value) throws -> Tensor {
  try naming(symbol) { try Internal.arithmetic(symbol: symbol, left, right) }
}

extension Tensor {
  /// Negates each element.
  public static prefix func - (operand: Tensor) throws -> Tensor {
    try naming("-") { try Internal.arithmeticNegate(operand) }
  }

  /// Adds two tensors' elements.
  public static func + (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("+", .tensor(left), .tensor(right))
  }

  /// Adds a number to each element.
  public static func + (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("+", .tensor(left), Value(right))
  }

  /// Adds each element to a number.
  public static func + (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("+", Value(left), .tensor(right))
  }

  /// Subtracts the elements of `right` from those of `left`.
  public static func - (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("-", .tensor(left), .tensor(right))
  }

  /// Subtracts a number from each element.
  public static func - (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("-", .tensor(left), Value(right))
  }

  /// Subtracts each element from a number.
  public static func - (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("-", Value(left), .tensor(right))
  }

  /// Multiplies two tensors' elements. The matrix product is `matmul`.
  public static func * (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("*", .tensor(left), .tensor(right))
  }

  /// Multiplies each element by a number.
  public static func * (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("*", .tensor(left), Value(right))
  }

  /// Multiplies a number by each element.
  public static func * (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("*", Value(left), .tensor(right))
  }

  /// Divides the elements of `left` by those of `right`. Integers give floats.
  public static func / (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("/", .tensor(left), .tensor(right))
  }

  /// Divides each element by a number. Integers give floats.
  public static func / (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("/", .tensor(left), Value(right))
  }

  /// Divides a number by each element. Integers give floats.
  public static func / (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("/", Value(left), .tensor(right))
  }

  /// Takes the remainders of `left` over `right`, with the divisor's sign as in Python.
  public static func % (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("%", .tensor(left), .tensor(right))
  }

  /// Takes each element's remainder over a number, with the divisor's sign as in Python.
  public static func % (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("%", .tensor(left), Value(right))
  }

  /// Takes a number's remainder over each element, with the divisor's sign as in Python.
  public static func % (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("%", Value(left), .tensor(right))
  }
}
