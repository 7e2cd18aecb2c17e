import Foundation
import Torch

/// One case, which fails by throwing.
struct Case: Sendable {
  let name: String
  let body: @Sendable () async throws -> Void

  init(_ name: String, _ body: @escaping @Sendable () async throws -> Void) {
    self.name = name
    self.body = body
  }
}

@resultBuilder
enum Cases {
  static func buildBlock(_ cases: Case...) -> [Case] { cases }
}

struct Failure: Error {
  let line: Int
  let problem: String
}

func require(_ condition: Bool, _ problem: @autoclosure () -> String, line: Int = #line) throws {
  if !condition { throw Failure(line: line, problem: problem()) }
}

func equal<T: Equatable>(_ got: T, _ want: T, line: Int = #line) throws {
  try require(got == want, "got \(got), want \(want)", line: line)
}

func near(_ got: Tensor, _ want: Double, _ tolerance: Double, line: Int = #line) throws {
  let value = Double(try got.toValue(of: Float.self))
  try require(abs(value - want) <= tolerance, "got \(value), want \(want)", line: line)
}

func holds<T: TensorElement & Equatable>(
  _ tensor: Tensor?, _ shape: [Int], _ elements: [T], line: Int = #line
) throws {
  try equal(tensor?.shape, shape, line: line)
  try equal(tensor?.toArray(), elements, line: line)
}

@discardableResult
func fails(
  _ kind: ErrorKind, _ phrase: String, line: Int = #line, _ body: () throws -> Any
) throws -> TorchError {
  do {
    _ = try body()
  } catch let error as TorchError {
    let matches = error.kind == kind && (phrase.isEmpty || error.message.contains(phrase))
    try require(matches, "got \(error.kind): \(error)", line: line)
    return error
  }
  throw Failure(line: line, problem: "no error")
}

func grid() throws -> Tensor { try arange(6).view([2, 3]) }

func fixture(_ name: String) -> String { "\(CommandLine.arguments[1])/\(name)" }

func numbers(in name: String) throws -> [Double] {
  try String(contentsOfFile: fixture(name), encoding: .utf8)
    .split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
}
