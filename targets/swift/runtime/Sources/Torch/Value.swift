extension Value {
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
