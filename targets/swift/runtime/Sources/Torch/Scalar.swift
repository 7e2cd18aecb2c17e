/// A number or a Bool. Its kind matters: `2` and `2.0` give different dtypes.
public enum Scalar: Hashable, Sendable {
  case bool(Bool)
  case int(Int)
  case float(Double)
  case complex(Complex128)
}

extension Scalar: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral
{
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  public init(integerLiteral value: Int) { self = .int(value) }
  public init(floatLiteral value: Double) { self = .float(value) }
}

extension Scalar: CustomStringConvertible {
  public var description: String {
    switch self {
    case .bool(let value): "\(value)"
    case .int(let value): "\(value)"
    case .float(let value): "\(value)"
    case .complex(let value):
      "\(value.real)\(value.imaginary.sign == .minus ? "" : "+")\(value.imaginary)i"
    }
  }
}

/// What an operator takes where its schema says `Scalar`.
public protocol ScalarConvertible {
  var scalar: Scalar { get }

  /// The number, if it is an integer above `Int.max`, for which `scalar` has no case.
  var wideInteger: UInt64? { get }
}

extension ScalarConvertible {
  public var wideInteger: UInt64? { nil }
}

extension Scalar: ScalarConvertible {
  public var scalar: Scalar { self }
}

extension Bool: ScalarConvertible {
  public var scalar: Scalar { .bool(self) }
}

extension ScalarConvertible where Self: BinaryInteger {
  /// Like `Int(self)`, this traps above `Int.max`. Operators take such numbers all the same.
  public var scalar: Scalar { .int(Int(self)) }
}

extension ScalarConvertible where Self: UnsignedInteger {
  public var wideInteger: UInt64? { self > Int.max ? UInt64(exactly: self) : nil }
}

extension Int: ScalarConvertible {}
extension Int8: ScalarConvertible {}
extension Int16: ScalarConvertible {}
extension Int32: ScalarConvertible {}
extension Int64: ScalarConvertible {}
extension UInt8: ScalarConvertible {}
extension UInt16: ScalarConvertible {}
extension UInt32: ScalarConvertible {}
extension UInt64: ScalarConvertible {}
extension UInt: ScalarConvertible {}

extension Float: ScalarConvertible {
  public var scalar: Scalar { .float(Double(self)) }
}

extension Double: ScalarConvertible {
  public var scalar: Scalar { .float(self) }
}

/// A complex number of two Floats.
public struct Complex64: Hashable, Sendable, BitwiseCopyable, ScalarConvertible {
  public var real: Float
  public var imaginary: Float

  public init(real: Float, imaginary: Float) {
    self.real = real
    self.imaginary = imaginary
  }

  public var scalar: Scalar {
    .complex(Complex128(real: Double(real), imaginary: Double(imaginary)))
  }
}

/// A complex number of two Doubles.
public struct Complex128: Hashable, Sendable, BitwiseCopyable, ScalarConvertible {
  public var real: Double
  public var imaginary: Double

  public init(real: Double, imaginary: Double) {
    self.real = real
    self.imaginary = imaginary
  }

  public var scalar: Scalar { .complex(self) }
}
