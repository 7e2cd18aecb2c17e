/// A number or a Bool. Its kind matters: `2` and `2.0` give different dtypes.
public enum Scalar: Hashable, Sendable {
  /// A truth value.
  case bool(Bool)
  /// An integer.
  case int(Int)
  /// An integer above `Int.max`.
  case unsigned(UInt64)
  /// A floating-point number.
  case float(Double)
  /// A complex number.
  case complex(Complex128)
}

extension Scalar: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral
{
  /// Makes a `bool`.
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  /// Makes an `int`.
  public init(integerLiteral value: Int) { self = .int(value) }
  /// Makes a `float`.
  public init(floatLiteral value: Double) { self = .float(value) }
}

extension Scalar: CustomStringConvertible {
  /// The number as text.
  public var description: String {
    switch self {
    case .bool(let value): "\(value)"
    case .int(let value): "\(value)"
    case .unsigned(let value): "\(value)"
    case .float(let value): "\(value)"
    case .complex(let value):
      "\(value.real)\(value.imaginary.sign == .minus ? "" : "+")\(value.imaginary)i"
    }
  }
}

/// What an operator takes where its schema says `Scalar`.
public protocol ScalarConvertible: TensorOrNumber {
  /// The number and its kind.
  var scalar: Scalar { get }
}

extension Scalar: ScalarConvertible {
  public var scalar: Scalar { self }
}

extension Bool: ScalarConvertible {
  public var scalar: Scalar { .bool(self) }
}

extension ScalarConvertible where Self: BinaryInteger {
  /// An `int`, or above `Int.max` an `unsigned`.
  public var scalar: Scalar { Int(exactly: self).map(Scalar.int) ?? .unsigned(UInt64(self)) }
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
  /// The real part.
  public var real: Float
  /// The imaginary part.
  public var imaginary: Float

  /// Makes a number from its two parts.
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
  /// The real part.
  public var real: Double
  /// The imaginary part.
  public var imaginary: Double

  /// Makes a number from its two parts.
  public init(real: Double, imaginary: Double) {
    self.real = real
    self.imaginary = imaginary
  }

  public var scalar: Scalar { .complex(self) }
}
