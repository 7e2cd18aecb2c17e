// What the generated adapters are written in. A value of the wrong type stops the driver.

import Torch

final class Table {
  typealias Adapter = (names: [String], run: (Arguments) throws -> Any)

  var adapters: [String: Adapter] = [:]

  /// The words are the operator's name, and then those of its parameters.
  func add(_ words: StaticString, _ run: @escaping (Arguments) throws -> Any) {
    let words = words.description.split(separator: " ").map(String.init)
    adapters[words[0]] = (Array(words[1...]), run)
  }
}

final class Arguments {
  let values: [Value?]
  private let style: Int

  init(_ values: [Value?], style: Int) {
    self.values = values
    self.style = style
  }

  func has(_ index: Int) -> Bool { values[index] != nil }

  /// Whether it is the turn of this one of an operator's forms.
  func takes(_ form: Int, _ forms: Int) -> Bool { style % forms == form }

  /// The same, if only the required arguments are given.
  func takes(_ form: Int, _ forms: Int, _ required: Int) -> Bool {
    takes(form, forms) && values.compactMap { $0 }.count == required
  }
}

extension Value {
  private func unexpected() -> Never { fatalError("the value \(self) has the wrong type") }

  func read<T: ValueConvertible>() -> T { made { try get() } }

  var entries: [(key: Value, value: Value)] {
    if case .dictionary(let entries) = self { entries } else { unexpected() }
  }

  func asObject<T: Handle>() -> T {
    switch self {
    case .tensor(let object as T), .object(let object as T): object
    case .object(let layer as NN.AnyModule): made { try NN.asModule(layer) as! T }
    case .int(let seed): made { try newGenerator(seed) as! T }
    case .tensor(let tensor): made { try tensor.storage() as! T }
    case .device(let device): made { try currentStream(device) as! T }
    default: unexpected()
    }
  }

  /// The copy lasts until the driver ends.
  var asBytes: UnsafeRawBufferPointer {
    let bytes = made { try (read() as Tensor).toArray(of: UInt8.self) }
    let copy = UnsafeMutableRawBufferPointer.allocate(byteCount: bytes.count, alignment: 16)
    copy.copyBytes(from: bytes)
    return UnsafeRawBufferPointer(copy)
  }

  var asScalar: any ScalarConvertible {
    switch self {
    case .bool(let value): value
    case .int(let value): value
    case .float(let value): value
    case .complex(let value): value
    default: unexpected()
    }
  }

  private func made<T>(_ make: () throws -> T) -> T {
    do { return try make() } catch { fatalError("\(error)") }
  }

  /// Rebuilds a value, with whatever `replacement` gives for any part of it.
  func replacing(_ replacement: (Value) -> Value?) -> Value {
    if let replaced = replacement(self) { return replaced }
    return switch self {
    case .list(let items): .list(items.map { $0.replacing(replacement) })
    case .tuple(let items): .tuple(items.map { $0.replacing(replacement) })
    case .dictionary(let pairs): .dictionary(pairs.map { ($0, $1.replacing(replacement)) })
    default: self
    }
  }
}
