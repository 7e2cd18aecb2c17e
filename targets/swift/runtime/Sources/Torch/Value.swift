/// A value whose type is known only at run time, for `callOperator` and TorchScript.
public enum Value: Sendable {
  /// Python's `None`.
  case none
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
  /// A piece of text.
  case string(String)
  /// A device.
  case device(Device)
  /// A tensor.
  case tensor(Tensor)
  /// Any object but a tensor. A result is a `ScriptObject`, a `Generator`, a `Storage` or a `Stream`.
  case object(Handle)
  /// Python's list.
  case list([Value])
  /// Python's tuple.
  case tuple([Value])
  /// Python's dict, in the order of its entries.
  case dictionary([(key: Value, value: Value)])

  /// Holds a Bool or a number, and keeps its kind.
  public init(_ number: some ScalarConvertible) {
    switch number.scalar {
    case .bool(let value): self = .bool(value)
    case .int(let value): self = .int(value)
    case .unsigned(let value): self = .unsigned(value)
    case .float(let value): self = .float(value)
    case .complex(let value): self = .complex(value)
    }
  }

  /// The tensor, if this is one.
  public var tensor: Tensor? {
    if case .tensor(let tensor) = self { tensor } else { nil }
  }

  /// The script object, if this is one.
  public var scriptObject: ScriptObject? {
    if case .object(let object) = self { object as? ScriptObject } else { nil }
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
    guard case .dictionary(let pairs) = self else { return nil }
    return KeyPlaces.find(key, in: pairs).map { pairs[$0].value }
  }
}

extension Value: Equatable {
  /// Whether both hold the same. Tensors and other objects are equal only to themselves.
  public static func == (left: Value, right: Value) -> Bool {
    switch (left, right) {
    case (.none, .none): true
    case (.bool(let left), .bool(let right)): left == right
    case (.int(let left), .int(let right)): left == right
    case (.unsigned(let left), .unsigned(let right)): left == right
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
  /// Makes a `bool`.
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  /// Makes an `int`.
  public init(integerLiteral value: Int) { self = .int(value) }
  /// Makes a `float`.
  public init(floatLiteral value: Double) { self = .float(value) }
  /// Makes a `string`.
  public init(stringLiteral value: String) { self = .string(value) }
  /// Makes a `list`.
  public init(arrayLiteral items: Value...) { self = .list(items) }
  /// Makes a `dictionary`.
  public init(dictionaryLiteral pairs: (Value, Value)...) { self = .dictionary(pairs) }
}
