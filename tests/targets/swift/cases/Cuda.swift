import Torch
import XCTest

final class CudaTests: Cases {
  private let device = Device.cuda(0)

  override func setUpWithError() throws {
    try XCTSkipUnless(deviceAvailable(.cuda), "there is no CUDA device")
  }

  func testBackwardRunsOnLibtorchsThread() throws {
    let x = try doubles(3).toDevice(device: device).setRequiresGrad()
    let caller = ObjectIdentifier(Thread.current)
    try customSquare(x) {
      try require(ObjectIdentifier(Thread.current) != caller, "it ran on the caller's thread")
      try equal(isGradEnabled(), false)
    }.backward()
    try holds(x.grad(), [1], [6.0])
    try throwsOwn(1) { try customSquare(x) { throw Own(code: 1) }.backward() }
  }

  func testRecoveryFromOutOfMemory() throws {
    var held: [Tensor] = []
    try fails(.outOfMemory, "") {
      for _ in 0..<4096 { held.append(try empty([1 << 30], dtype: .uint8, device: device)) }
      return held
    }
    try require(!held.isEmpty, "nothing was allocated")
    held.removeAll()
    try equal(ones([1 << 30], dtype: .uint8, device: device).max().item(), 1)
    try emptyCache(.cuda)
  }
}
