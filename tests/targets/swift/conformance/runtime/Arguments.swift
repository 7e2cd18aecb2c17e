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

  var asBool: Bool { if case .bool(let value) = self { value } else { unexpected() } }
  var asInt: Int { if case .int(let value) = self { value } else { unexpected() } }
  var asDouble: Double { if case .float(let value) = self { value } else { unexpected() } }
  var asString: String { if case .string(let value) = self { value } else { unexpected() } }
  var asDevice: Device { if case .device(let value) = self { value } else { unexpected() } }
  var asTensor: Tensor { if case .tensor(let value) = self { value } else { unexpected() } }
  var asGenerator: Generator { made { try newGenerator(asInt) } }
  var asStorage: Storage { made { try asTensor.storage() } }
  var asStream: Stream { made { try currentStream(asDevice) } }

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
}
