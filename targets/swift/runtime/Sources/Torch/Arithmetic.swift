// Python's arithmetic. Each operator makes a new tensor.

private func apply(_ symbol: String, _ left: Value, _ right: Value) throws -> Tensor {
  try naming(symbol) { try Internal.arithmetic(symbol: symbol, left, right) }
}

extension Tensor {
  public static prefix func - (operand: Tensor) throws -> Tensor {
    try naming("-") { try Internal.arithmeticNegate(operand) }
  }

  public static func + (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("+", .tensor(left), .tensor(right))
  }

  public static func + (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("+", .tensor(left), Value(right))
  }

  public static func + (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("+", Value(left), .tensor(right))
  }

  public static func - (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("-", .tensor(left), .tensor(right))
  }

  public static func - (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("-", .tensor(left), Value(right))
  }

  public static func - (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("-", Value(left), .tensor(right))
  }

  public static func * (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("*", .tensor(left), .tensor(right))
  }

  public static func * (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("*", .tensor(left), Value(right))
  }

  public static func * (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("*", Value(left), .tensor(right))
  }

  public static func / (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("/", .tensor(left), .tensor(right))
  }

  public static func / (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("/", .tensor(left), Value(right))
  }

  public static func / (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("/", Value(left), .tensor(right))
  }

  public static func % (left: Tensor, right: Tensor) throws -> Tensor {
    try apply("%", .tensor(left), .tensor(right))
  }

  public static func % (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try apply("%", .tensor(left), Value(right))
  }

  public static func % (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try apply("%", Value(left), .tensor(right))
  }
}
