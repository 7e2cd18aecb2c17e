// What the generated adapters are written in.

import Torch

typealias Adapter = (Arguments) throws -> [Value]

/// A fault of the plan or of this driver, which no step may report as its own.
struct BadPlan: Error {
  let problem: String
}

struct Arguments {
  let values: Dict<String, Value>

  var count: Int { values.count }

  func has(_ name: String) -> Bool { values[name] != nil }

  func get(_ name: String) throws -> Value {
    guard let value = values[name] else { throw BadPlan(problem: "no argument '\(name)'") }
    return value
  }
}

extension Value {
  init(object: Handle) {
    self = object.isAbsent ? .none : (object as? Tensor).map(Value.tensor) ?? .object(object)
  }

  func asObject<T: Handle>() throws -> T {
    switch self {
    case .tensor(let object as T), .object(let object as T): object
    default: throw BadPlan(problem: "\(self) is no \(T.self)")
    }
  }

  func asDevice() throws -> Device { try Device(torchValue: self) ?? parseDevice(get()) }

  /// The copy lasts until the driver ends.
  func asBytes() throws -> UnsafeRawBufferPointer {
    let bytes = try get(as: Tensor.self).toArray(of: UInt8.self)
    let copy = UnsafeMutableRawBufferPointer.allocate(byteCount: bytes.count, alignment: 16)
    copy.copyBytes(from: bytes)
    return UnsafeRawBufferPointer(copy)
  }

  func asScalar() throws -> any ScalarConvertible {
    switch self {
    case .bool(let value): value
    case .int(let value): value
    case .float(let value): value
    case .complex(let value): value
    default: throw BadPlan(problem: "\(self) is no number")
    }
  }

  func asEntries() throws -> [(key: Value, value: Value)] {
    guard case .dictionary(let entries) = self else { throw BadPlan(problem: "\(self) is no dict") }
    return entries
  }

  /// Rebuilds a value, with whatever `replacement` gives for any part of it.
  func replacing(_ replacement: (Value) throws -> Value?) rethrows -> Value {
    if let replaced = try replacement(self) { return replaced }
    return switch self {
    case .list(let items): try .list(items.map { try $0.replacing(replacement) })
    case .tuple(let items): try .tuple(items.map { try $0.replacing(replacement) })
    case .dictionary(let entries):
      try .dictionary(entries.map { ($0.key, try $0.value.replacing(replacement)) })
    default: self
    }
  }
}
