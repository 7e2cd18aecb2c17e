// Python's arithmetic. Each operator makes a new tensor.

extension Tensor {
  public static prefix func - (operand: Tensor) throws -> Tensor {
    try Internal.arithmeticNegate(operand)
  }

  public static func + (left: Tensor, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "+", .tensor(left), .tensor(right))
  }

  public static func + (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try Internal.arithmetic(symbol: "+", .tensor(left), Value(right))
  }

  public static func + (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "+", Value(left), .tensor(right))
  }

  public static func - (left: Tensor, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "-", .tensor(left), .tensor(right))
  }

  public static func - (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try Internal.arithmetic(symbol: "-", .tensor(left), Value(right))
  }

  public static func - (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "-", Value(left), .tensor(right))
  }

  public static func * (left: Tensor, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "*", .tensor(left), .tensor(right))
  }

  public static func * (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try Internal.arithmetic(symbol: "*", .tensor(left), Value(right))
  }

  public static func * (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "*", Value(left), .tensor(right))
  }

  public static func / (left: Tensor, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "/", .tensor(left), .tensor(right))
  }

  public static func / (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try Internal.arithmetic(symbol: "/", .tensor(left), Value(right))
  }

  public static func / (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "/", Value(left), .tensor(right))
  }

  public static func % (left: Tensor, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "%", .tensor(left), .tensor(right))
  }

  public static func % (left: Tensor, right: some ScalarConvertible) throws -> Tensor {
    try Internal.arithmetic(symbol: "%", .tensor(left), Value(right))
  }

  public static func % (left: some ScalarConvertible, right: Tensor) throws -> Tensor {
    try Internal.arithmetic(symbol: "%", Value(left), .tensor(right))
  }
}
