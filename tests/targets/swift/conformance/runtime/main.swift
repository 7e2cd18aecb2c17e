// The loop of the conformance driver. The kit makes one call at a time, whichever thread runs it.

import Foundation
import Torch

struct Own: Error {}

enum Driver {
  nonisolated(unsafe) static let table = Table()
  nonisolated(unsafe) static var held: [Value] = []
  nonisolated(unsafe) static var tasks: [Repeating] = []
}

/// A thread, since the loop blocks, and tasks would run no more at once than there are cores.
final class Repeating: @unchecked Sendable {
  private var (results, messages) = ([Any](), Set<String>())
  private let done = DispatchSemaphore(value: 0)

  init(count: Int, name: String, given: Value) {
    Thread.detachNewThread { [self] in
      for style in 0..<count {
        do { results = try run(name, given, style: style)! } catch {
          messages.insert((error as! TorchError).message)
        }
      }
      done.signal()
    }
  }

  func join() -> ([Any], [Any]) {
    done.wait()
    defer { results = [] }
    return (results, Array(messages))
  }
}

@discardableResult
func call(_ name: String, _ arguments: Value...) throws -> [Value] {
  try callOperator(name: "conformance::\(name)", arguments)
}

func dynamic(_ result: Any) -> Value {
  let mirror = Mirror(reflecting: result)
  let parts = mirror.children.lazy.map { dynamic($0.value) }
  if mirror.displayStyle == .optional { return parts.first ?? Value.none }
  return switch result {
  case let value as Value: value
  case let tensor as Tensor: tensor.isAbsent ? .none : .tensor(tensor)
  case let object as Handle: .object(object)
  case let number as any ScalarConvertible: Value(number)
  case let member as any RawRepresentable<Int>: .int(member.rawValue)
  case let items as [Any]: .list(items.map(dynamic))
  case let plain as any ValueConvertible: plain.torchValue
  default: .tuple(Array(parts))
  }
}

func reported(_ results: [Any], holds: Bool) -> Value {
  dynamic(results).replacing { part in
    switch part {
    case .tensor, .object:
      if holds { Driver.held.append(part) }
      return part.tensor == nil ? "$object" : part
    default: return nil
    }
  }
}

func run(_ name: String, _ given: Value, style: Int) throws -> [Any]? {
  guard let adapter = Driver.table.adapters[name] else { return nil }
  let result = try adapter.run(Arguments(adapter.names.map { given[.string($0)] }, style: style))
  let mirror = Mirror(reflecting: result)
  return mirror.displayStyle == .tuple ? mirror.children.map(\.value) : [result]
}

func step(_ name: String, _ given: Value, style: Int) throws {
  do {
    if let results = try run(name, given, style: style) {
      try call("report", reported(results, holds: given["$hold"] != nil))
    } else {
      try call("report_error", .int(ErrorKind.load.rawValue), "no adapter")
    }
  } catch let error as TorchError {
    try call("report_error", .int(error.kind.rawValue), .string(error.message))
  } catch is Own {
    try call("report_error", .int(ErrorKind.runtime.rawValue), "$raise")
  }
}

/// Makes the calls that the kit asks for, until it ends the run or a callback.
@discardableResult
func loop() throws -> Value {
  while true {
    let next = try call("next")
    let given = next[1].replacing { part in
      guard case .tuple(let pair) = part, pair.first == "$ref" else { return nil }
      return Driver.held[pair[1].read() as Int]
    }
    if next[0] == "" || next[0] == "$return" { return given["value"] ?? Value.none }
    if next[0] == "$raise" { throw Own() }
    try step(next[0].read(), given, style: next[2].read())
  }
}

func serve(_ token: Value, _ arguments: [Any]) throws -> Value {
  try call("report_callback", token, reported(arguments, holds: true))
  return try loop()
}

/// Swift counts references, so it has no scopes, and nothing to collect.
func registerActions(_ table: Table) {
  table.add("$echo value") { $0.values[0]! }
  table.add("$free object") { ($0.values[0]!.asObject() as Handle).free() }
  table.add("$start count name arguments") { a in
    Driver.tasks.append(
      Repeating(count: a.values[0]!.read(), name: a.values[1]!.read(), given: a.values[2]!))
    return Driver.tasks.count - 1
  }
  table.add("$join task") { Driver.tasks[$0.values[0]!.read() as Int].join() }
  table.add("$collect") { _ in () }
  table.add("$no_grad body") { a in try withNoGrad { try a.asBlock(0)() } }
  table.add("$enable_grad body") { try withGrad($0.asBlock(0)) }
  table.add("$inference_mode body") { try withInferenceMode(true, $0.asBlock(0)) }
  for words: StaticString in [
    "$autocast device_type dtype body", "$no_autocast device_type - body",
  ] {
    table.add(words) { a in
      try withAutocast(a.asDeviceType(0), dtype: a.has(1) ? a.asScalarType(1) : nil, a.asBlock(2))
    }
  }
}

registerAdapters(Driver.table)
registerActions(Driver.table)
try loadLibrary(CommandLine.arguments[1])
try loop()
exit(Int32(try call("finish")[0].read() as Int))
