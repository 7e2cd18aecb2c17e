import Synchronization
import Torch
import XCTest

/// A case fails by throwing, so that it stops at its first fault and may check on any thread.
class Cases: XCTestCase {
  override func setUpWithError() throws { try setNumThreads(1) }
}

struct Failure: Error, CustomStringConvertible {
  let line: Int
  let problem: String

  var description: String { "line \(line): \(problem)" }
}

func require(_ condition: Bool, _ problem: @autoclosure () -> String, line: Int = #line) throws {
  if !condition { throw Failure(line: line, problem: problem()) }
}

func equal<T: Equatable>(_ got: T, _ want: T, line: Int = #line) throws {
  try require(got == want, "got \(got), want \(want)", line: line)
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

/// A file that PyTorch wrote.
func fixture(_ name: String) throws -> String {
  guard let folder = ProcessInfo.processInfo.environment["FIXTURES"] else {
    throw XCTSkip("FIXTURES does not name the folder of PyTorch's files")
  }
  return "\(folder)/\(name)"
}

/// Runs them all at once, and passes on an error of any.
func workers(_ count: Int, _ work: @escaping @Sendable (Int) async throws -> Void) async throws {
  try await withThrowingTaskGroup(of: Void.self) { group in
    for worker in 0..<count { group.addTask { try await work(worker) } }
    try await group.waitForAll()
  }
}

/// A count that any thread may raise.
final class Counter: Sendable {
  private let count = Atomic(0)

  var value: Int { count.load(ordering: .relaxed) }

  func raise() { count.add(1, ordering: .relaxed) }
}

/// Raises a counter when it is released.
final class Witness: Sendable {
  private let released: Counter

  init(_ released: Counter) { self.released = released }

  deinit { released.raise() }
}

/// What libtorch has let go of is released by the next call.
func settle() throws { _ = try liveHandles() }

/// An error of the program's own.
struct Own: Error, Equatable {
  let code: Int
}

func throwsOwn(_ code: Int, line: Int = #line, _ body: () throws -> Any) throws {
  do {
    _ = try body()
  } catch let error as Own {
    return try equal(error.code, code, line: line)
  }
  throw Failure(line: line, problem: "no error")
}

func doubles(_ elements: Double...) throws -> Tensor { try Tensor(elements) }

func leaf(_ elements: Double...) throws -> Tensor { try Tensor(elements).setRequiresGrad() }

/// Squares a tensor, with the gradient written in Swift.
func customSquare(_ x: Tensor, inBackward: @escaping @Sendable () throws -> Void = {}) throws
  -> Tensor
{
  try applyFunction([x]) { context, inputs in
    try context.saveForBackward(inputs)
    return try [inputs[0] * inputs[0]]
  } backward: { context, gradients in
    try inBackward()
    return try [2 * context.savedTensors()[0] * gradients[0]]
  }[0]
}
