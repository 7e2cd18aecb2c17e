// usage: driver PLAN RESULT_FILE

import Foundation
import Torch

/// The earlier result that a reference stands for.
func resolve(_ value: Value, in results: [Value]) throws -> Value? {
  guard case .dictionary(let entries) = value, entries.count == 1, let path = value["$ref"]?.items
  else { return nil }
  return try path.reduce(Value.list(results)) { try $0.get($1) }
}

func reportable(_ value: Value) throws -> Value? {
  switch value {
  case .object: Value.none
  case .device(let device): try .string(deviceName(device))
  default: nil
  }
}

func replay(_ steps: [Value]) throws -> [Value] {
  let adapters = makeAdapters()
  var (results, reports): ([Value], [Value]) = ([], [])
  for step in steps {
    let (name, isReported): (String, Bool) = try (step.get(0), step.get(2))
    guard let adapter = adapters[name] else { throw BadPlan(problem: "no adapter for \(name)") }
    let arguments = try step.get(1, as: Value.self).replacing { try resolve($0, in: results) }
    do {
      let made = try Value.list(adapter(Arguments(values: arguments.get())))
      results.append(made)
      if isReported { reports.append(try made.replacing(reportable)) }
    } catch let error as TorchError {
      // An error that names no function comes from reading an argument.
      guard isReported, !error.operatorName.isEmpty else {
        throw BadPlan(problem: "step \(results.count), \(name): \(error)")
      }
      results.append([])
      reports.append(["$error": .string(error.message)])
    }
  }
  return reports
}

do {
  let reports = try replay(loadCheckpoint(CommandLine.arguments[1]).get())
  try saveCheckpoint(path: CommandLine.arguments[2], .list(reports))
} catch {
  FileHandle.standardError.write(Data("\(error)\n".utf8))
  exit(1)
}
