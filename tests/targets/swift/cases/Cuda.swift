import Torch
import XCTest

final class CudaTests: Cases {
  private let device = Device.cuda(0)

  override func setUpWithError() throws {
    try XCTSkipUnless(deviceAvailable(.cuda), "there is no CUDA device")
  }

  func testATrainingStep() throws {
    let model = try NN.Linear(inFeatures: 2, outFeatures: 1, bias: false)
    try model.loadStateDict(["weight": ones([1, 2])])
    try model.toDevice(device)
    let sgd = try Optim.SGD(model.parameters(), lr: 0.25)
    try model(Tensor([1, 2] as [Float]).toDevice(device: device)).sum().backward()
    try sgd.step()
    try equal(model.parameter("weight").device, device)
    try holds(model.parameter("weight"), [1, 2], [0.75, 0.5] as [Float])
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
