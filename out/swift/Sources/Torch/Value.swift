/// A value whose type is known only at run time, for `callOperator` and TorchScript.
public enum Value: Sendable {
  case none
  case bool(Bool)
  case int(Int)
  case float(Double)
  case complex(Complex128)
  case string(String)
  case device(Device)
  case tensor(Tensor)
  /// Another object, such as a generator. It can only be an argument.
  case object(Handle)
  case list([Value])
  case tuple([Value])
  case dictionary([(key: Value, value: Value)])

  public init(_ number: some ScalarConvertible) {
    switch number.scalar {
    case .bool(let value): self = .bool(value)
    case .int(let value): self = .int(value)
    case .float(let value): self = .float(value)
    case .complex(let value): self = .complex(value)
    }
  }

  /// The tensor, if this is one.
  public var tensor: Tensor? {
    if case .tensor(let tensor) = self { tensor } else { nil }
  }

  /// The items, if this is a list or a tuple.
  public var items: [Value]? {
    switch self {
    case .list(let items), .tuple(let items): items
    default: nil
    }
  }

  /// The value for a key, if this is a dictionary that has it.
  public subscript(key: Value) -> Value? {
    if case .dictionary(let pairs) = self { pairs.first { $0.key == key }?.value } else { nil }
  }
}

/// Tensors and other objects are equal only to themselves.
extension Value: Equatable {
  public static func == (left: Value, right: Value) -> Bool {
    switch (left, right) {
    case (.none, .none): true
    case (.bool(let left), .bool(let right)): left == right
    case (.int(let left), .int(let right)): left == right
    case (.float(let left), .float(let right)): left == right
    case (.complex(let left), .complex(let right)): left == right
    case (.string(let left), .string(let right)): left == right
    case (.device(let left), .device(let right)): left == right
    case (.tensor(let left), .tensor(let right)): left === right
    case (.object(let left), .object(let right)): left === right
    case (.list(let left), .list(let right)), (.tuple(let left), .tuple(let right)): left == right
    case (.dictionary(let left), .dictionary(let right)): left.elementsEqual(right, by: ==)
    default: false
    }
  }
}

extension Value: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral, ExpressibleByStringLiteral, ExpressibleByArrayLiteral,
  ExpressibleByDictionaryLiteral
{
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  public init(integerLiteral value: Int) { self = .int(value) }
  public init(floatLiteral value: Double) { self = .float(value) }
  public init(stringLiteral value: String) { self = .string(value) }
  public init(arrayLiteral items: Value...) { self = .list(items) }
  public init(dictionaryLiteral pairs: (Value, Value)...) { self = .dictionary(pairs) }
}
