import Torch
import XCTest

final class RuntimeTests: Cases {
  func testPrinting() throws {
    try equal("\(grid())", "tensor([[0, 1, 2],\n        [3, 4, 5]])")
    try equal("\(Tensor([0.5, -2]))", "tensor([ 0.5000, -2.0000])")
    try equal("\(arange(2000))", "tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000])")
    try equal("\(Device.cuda(1)) \(ScalarType.float32)", "cuda:1 float32")
    try require("\(Tensor([7.5]).toSparse())".contains("7.5"), "a sparse tensor shows no values")
  }

  func testAutograd() throws {
    let x = try leaf(3)
    try require(x.grad() == nil, "a gradient before backward")
    try (x * x).backward(gradient: Tensor([10.0]))
    try holds(x.grad(), [1], [60.0])
    try x.clearGrad()
    try require(x.grad() == nil, "a gradient after clearing")
    let first = try autogradGrad([x.pow(3)], [x], createGraph: true)
    try holds(autogradGrad(first, [x])[0], [1], [18.0])
  }

  func testGenerators() throws {
    let generator = try newGenerator(5)
    let state = try generator.state()
    let first = try rand([4], generator: generator)
    try require(!first.equal(rand([4], generator: generator)), "the generator did not advance")
    try generator.setState(state)
    try require(first.equal(rand([4], generator: generator)), "the state did not come back")
    try manualSeed(5)
    try require(first.equal(rand([4])), "the same seed gave other numbers")
  }

  func testDevicesAndVersion() throws {
    try equal(ones([1]).device, .cpu)
    try equal(parseDevice("cuda:1"), .cuda(1))
    try equal(deviceCount(.cpu), 1)
    try equal(deviceAvailable(.cuda), hasCuda())
    try synchronize(.cpu)
    try emptyCache(.cpu)
    try require(libtorchConfig().contains("=" + libtorchVersion()), "another version")
  }

  func testCallByName() throws {
    let arguments: [Value] = try [.tensor(Tensor([1])), .tensor(Tensor([2])), 10]
    let sums = try callOperator(name: "aten::add.Tensor", arguments, keywords: ["alpha"])
    try holds(sums[0].tensor, [1], [21])
    try loadLibrary(fixture("libmyops.so"))
    try holds(
      callOperator(name: "myops::scale", [.tensor(Tensor([1.5]))])[0].tensor, [1], [Float(3)])
    try fails(.notImplemented, "nothing") { try callOperator(name: "myops::nothing", []) }
  }
}

final class FileTests: Cases {
  func testSafetensors() throws {
    var tensors = try loadSafetensors(fixture("good.safetensors"))
    let metadata = try loadSafetensorsMetadata(fixture("good.safetensors"))
    try equal(metadata, ["format": "pt"])
    try equal(tensors["bfloat16"]?.dtype, .bfloat16)
    try holds(tensors["int16"], [2, 3], [0, 1, 2, 3, 4, 5] as [Int16])
    // The same values, not in row-major order.
    tensors["float32"] = try tensors["float32"]?.t().contiguous().t()
    let path = scratch("written.safetensors")
    try saveSafetensors(tensors, to: path, metadata: metadata)
  }

  func testBadSafetensors() throws {
    let names = try FileManager.default.contentsOfDirectory(atPath: fixture("bad"))
    try require(names.count > 10, "the fixtures are missing")
    for path in try (names + ["missing.safetensors"]).map({ try fixture("bad/\($0)") }) {
      try fails(.runtime, path) { try loadSafetensors(path) }
    }
  }

  func testTorchScript() throws {
    let module = try loadScriptModule(fixture("nested.pt"))
    let pair = try Value.tuple([.tensor(Tensor([1, 2] as [Float])), 10])
    let one = try Value.tensor(ones([2]))
    let result = try module.run([pair, ["add": [one, one]]]).items
    try holds(result?[0].tensor, [2], [14, 16] as [Float])
    try equal(result?[1], ["shape": [2]])
    try equal(result?[2], .tuple(["eval", .none]))
    try fails(.type, "") { try module.run([1, 2]) }
  }

  func testExportedModel() throws {
    let model = try loadExportedModel(fixture("model.pt2"))
    try fails(.runtime, "") { try model.run([ones([1, 3])]) }
    try fails(.runtime, "") { try model.run([]) }
    try near(model.run([ones([1, 8])])[0], numbers(in: "served.txt")[1], 1e-6)
    model.free()
    try fails(.handle, "freed") { try model.run([ones([1, 8])]) }
  }

  func testTruncatedModels() throws {
    try fails(.runtime, "truncated.pt") { try loadScriptModule(fixture("truncated.pt")) }
    try fails(.runtime, "truncated.pt2") { try loadExportedModel(fixture("truncated.pt2")) }
  }
}
