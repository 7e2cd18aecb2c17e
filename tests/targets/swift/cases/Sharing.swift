import Torch
import XCTest

private func buffer(_ elements: [Float]) -> UnsafeMutableBufferPointer<Float> {
  let buffer = UnsafeMutableBufferPointer<Float>.allocate(capacity: elements.count)
  _ = buffer.initialize(from: elements)
  return buffer
}

final class SharingTests: Cases {
  func testTheLastReferenceReleases() throws {
    let before = try liveHandles()
    var parts = try (ones([4]) + 1).unbind()
    try equal(liveHandles(), before + 4)
    try fails(.runtime, "") { try cat(parts + [ones([2, 2])]) }
    parts.removeLast(3)
    try equal(liveHandles(), before + 1)
    try equal(parts.removeLast().item(), 2.0)
    try equal(liveHandles(), before)
  }

  func testAViewKeepsABufferAlive() throws {
    let (memory, released) = (buffer([1, 2, 3, 4]), Counter())
    var row: Tensor? = try Tensor(sharing: memory, shape: [2, 2]) {
      $0.deallocate()
      released.raise()
    }[1]
    try settle()
    try equal(released.value, 0)
    memory[2] = 30
    try row?.addInPlace(1)
    try equal(Array(memory), [1, 2, 31, 5])
    row = nil
    try settle()
    try equal(released.value, 1)
  }

  func testARefusedBufferIsLetGo() throws {
    let (memory, released) = (buffer([1, 2, 3]), Counter())
    defer { memory.deallocate() }
    let error = try fails(.value, "shape") {
      try Tensor(sharing: memory, shape: [2, 2], owner: Witness(released))
    }
    try equal(error.operatorName, "Tensor.init")
    try settle()
    try equal(released.value, 1)
  }

  func testABorrowedView() throws {
    let handles = try liveHandles()
    let x = try Tensor([1, 2, 3])
    try x.withUnsafeMutableBufferPointer(of: Int.self) { $0[1] = 20 }
    try holds(x, [3], [1, 20, 3])
    try equal(zeros([0]).withUnsafeBufferPointer(of: Float.self) { $0.count }, 0)
    try fails(.value, "int64") { try x.withUnsafeBufferPointer(of: Float.self) { _ in } }
    try fails(.value, "contiguous") {
      try grid().t().withUnsafeBufferPointer(of: Int.self) { _ in }
    }
    try throwsOwn(1) { try x.withUnsafeBufferPointer(of: Int.self) { _ in throw Own(code: 1) } }
    try x.withUnsafeBufferPointer(of: Int.self) { elements in
      x.free()
      try equal(Array(elements), [1, 20, 3])
    }
    try equal(liveHandles(), handles)
  }

  func testDLPackBothWays() throws {
    let x = try Tensor([1, 2, 3])
    let managed = try x.toDLPack()
    // A DLManagedTensor starts with the address of its elements.
    try equal(managed.load(as: UnsafePointer<Int>.self)[2], 3)
    try Tensor(dlpack: managed).addInPlace(10)
    try holds(x, [3], [11, 12, 13])
  }
}
