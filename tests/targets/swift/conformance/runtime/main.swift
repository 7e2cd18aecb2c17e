// The loop of the conformance driver.

import Foundation
import Torch

@discardableResult
func call(_ name: String, _ arguments: Value...) throws -> [Value] {
  try callOperator(name: "conformance::\(name)", arguments)
}

func dynamic(_ result: Any) -> Value {
  switch result {
  case let tensor as Tensor: tensor.isAbsent ? .none : .tensor(tensor)
  case let number as any ScalarConvertible: Value(number)
  case let member as any RawRepresentable<Int>: .int(member.rawValue)
  case let text as String: .string(text)
  case let device as Device: .device(device)
  case let items as [Any]: .list(items.map(dynamic))
  default: fatalError("a result of the type \(type(of: result))")
  }
}

func step(_ adapter: Table.Adapter, _ given: Value, style: Int) throws {
  do {
    let result = try adapter.run(Arguments(adapter.names.map { given[.string($0)] }, style: style))
    let mirror = Mirror(reflecting: result)
    let results = mirror.displayStyle == .tuple ? mirror.children.map(\.value) : [result]
    try call("report", .list(results.map(dynamic)))
  } catch let error as TorchError {
    try call("report_error", .int(error.kind.rawValue), .string(error.message))
  }
}

let table = Table()
registerAdapters(table)
try loadLibrary(CommandLine.arguments[1])
while case let next = try call("next"), next[0] != "" {
  if let adapter = table.adapters[next[0].asString] {
    try step(adapter, next[1], style: next[2].asInt)
  } else {
    try call("report_error", .int(ErrorKind.load.rawValue), "no adapter")
  }
}
exit(Int32(try call("finish")[0].asInt))
