// Building a Value, such as a checkpoint, from typed parts, and taking one apart.

/// A type that a Value can hold.
public protocol ValueConvertible {
  /// The Value that holds this.
  var torchValue: Value { get }

  /// Fails if the Value holds something else.
  init?(torchValue: Value)
}

extension Value {
  /// Holds a tensor.
  public init(_ tensor: Tensor) { self = .tensor(tensor) }
  /// Holds a string.
  public init(_ text: String) { self = .string(text) }
  /// Holds an array, as a list.
  public init(_ items: [some ValueConvertible]) { self = items.torchValue }

  /// Holds a dictionary, such as a state dict.
  public init(_ entries: Dict<some ValueConvertible, some ValueConvertible>) {
    self = entries.torchValue
  }

  /// Follows keys of dictionaries and indices of lists, and returns what is there as a `T`:
  /// `let rate: Double = try checkpoint.get("optimizer", "param_groups", 0, "lr")`.
  public func get<T: ValueConvertible>(_ path: Value..., as _: T.Type = T.self) throws -> T {
    var (value, place) = (self, "value")
    for step in path {
      guard let next = value[step] ?? value.item(at: step) else {
        throw TorchError(.index, "\(place) has no \(step.asKey)")
      }
      (value, place) = (next, "\(place)[\(step.asKey)]")
    }
    guard let result = T(torchValue: value) else {
      throw TorchError(.type, "\(place) is \(value.kind), which cannot be read as \(T.self)")
    }
    return result
  }

  private func item(at index: Value) -> Value? {
    guard case .int(let index) = index, let items, items.indices.contains(index) else { return nil }
    return items[index]
  }

  private var asKey: String {
    switch self {
    case .string(let text): text.debugDescription
    case .int(let number): "\(number)"
    default: "\(self)"
    }
  }
}

extension Value: ValueConvertible {
  public var torchValue: Value { self }

  public init?(torchValue: Value) { self = torchValue }
}

extension Double: ValueConvertible {
  public var torchValue: Value { .float(self) }

  /// Python writes `0` as readily as `0.0`.
  public init?(torchValue: Value) {
    switch torchValue {
    case .float(let value): self = value
    case .int(let value): self = Double(value)
    default: return nil
    }
  }
}

extension Tensor: ValueConvertible {
  public var torchValue: Value { .tensor(self) }
}

// Only a protocol's initialiser can return an object that exists already.
extension ValueConvertible where Self: Tensor {
  public init?(torchValue: Value) {
    guard let tensor = torchValue.tensor as? Self else { return nil }
    self = tensor
  }
}

extension Optional: ValueConvertible where Wrapped: ValueConvertible {
  public var torchValue: Value { self?.torchValue ?? Value.none }

  public init?(torchValue: Value) {
    if case .none = torchValue {
      self = .none
    } else {
      guard let value = Wrapped(torchValue: torchValue) else { return nil }
      self = .some(value)
    }
  }
}

extension Array: ValueConvertible where Element: ValueConvertible {
  public var torchValue: Value { .list(map(\.torchValue)) }

  public init?(torchValue: Value) {
    guard let items = torchValue.items else { return nil }
    self = items.compactMap { Element(torchValue: $0) }
    guard count == items.count else { return nil }
  }
}

// Inside Dict, a bare `Value` is its literal's type of item.
extension Dict: ValueConvertible where Key: ValueConvertible, Item: ValueConvertible {
  public var torchValue: Torch.Value {
    .dictionary(map { ($0.key.torchValue, $0.value.torchValue) })
  }

  public init?(torchValue: Torch.Value) {
    guard case .dictionary(let pairs) = torchValue else { return nil }
    var entries: [Element] = []
    for pair in pairs {
      guard let key = Key(torchValue: pair.key), let item = Item(torchValue: pair.value) else {
        return nil
      }
      entries.append((key, item))
    }
    self.init(returned: entries)
  }
}
