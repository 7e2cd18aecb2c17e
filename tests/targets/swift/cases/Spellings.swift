import Torch
import XCTest

final class SpellingTests: Cases {
  func testALiteralTakesPythonsDtype() throws {
    try holds(tensor([[1, 2.5], [-3, 4]]), [2, 2], [1, 2.5, -3, 4] as [Float])
    try holds(tensor([[[1], [2]]]), [1, 2, 1], [1, 2])
    try holds(tensor([true, false]), [2], [true, false])
    try holds(tensor(0.5), [], [0.5] as [Float])
    try holds(tensor([1, 2] as [UInt8]), [2], [1, 2] as [UInt8])
    try holds(tensor([0.1], dtype: .float64), [1], [0.1])
    try holds(tensor([1, 2], dtype: .float32), [2], [1, 2] as [Float])
    try equal(tensor([1], device: .meta).device, .meta)
  }

  func testPrinting() throws {
    try equal("\(Tensor([0.5, -2]))", "tensor([ 0.5000, -2.0000])")
    try equal("\(Device.cuda(1)) \(ScalarType.float32)", "cuda:1 float32")
  }

  func testALiteralFollowsTheDefaultDtype() throws {
    try setDefaultDtype(.float64)
    defer { try? setDefaultDtype(.float32) }
    try holds(tensor([0.1]), [1], [0.1])
  }

  func testALiteralOfFloatsIsFloat32() throws {
    let floats = try [
      Tensor(0.5), Tensor([0.5]), Tensor([1, 0.5], shape: [2, 1]), Tensor([[0.5]]),
      Tensor([[[0.5]]]),
      Tensor([[[[0.5]]]]), tensor([0.5]),
    ]
    try equal(Set(floats.map { $0.dtype }), [.float32])
    try equal(
      [Tensor(1), Tensor([1]), Tensor([[1]])].map { $0.dtype }, [.int64, .int64, .int64])
  }

  func testKeysOfALongDictionary() throws {
    var pairs = (0..<200).map { (key: Value.string("k\($0)"), value: Value.int($0)) }
    try equal((0..<200).map { Value.dictionary(pairs)[.string("k\($0)")] }, pairs.map(\.value))
    pairs.swapAt(3, 150)
    try equal(Value.dictionary(pairs)["k150"], 150)
    try equal(Value.dictionary(pairs)["k200"], nil)
  }

  func testTheInitialiserKeepsTheElementsType() throws {
    try holds(Tensor([[0.1], [0.2]] as [[Double]]), [2, 1], [0.1, 0.2])
    try holds(Tensor([[[1, 2]]] as [[[Int32]]]), [1, 1, 2], [1, 2] as [Int32])
    try holds(Tensor([[Float]]()), [0, 0], [Float]())
    try holds(Tensor([[], []] as [[Float]]), [2, 0], [Float]())
  }

  func testRaggedRowsAreRefused() throws {
    let error = try fails(.value, "[1] has length 1, but those before it have 2") {
      try tensor([[1, 2], [3], [4, 5, 6]])
    }
    try equal(error.operatorName, "tensor")
    try fails(.value, "[1, 0] has length 0") { try Tensor([[[1]], [[]]]) }
  }

  func testReadingNestedArrays() throws {
    try equal(grid().t().toList(of: [[Int]].self), [[0, 3], [1, 4], [2, 5]])
    try equal(grid().view(3, 1, 2).toList(), [[[0, 1]], [[2, 3]], [[4, 5]]])
    try equal(grid().sum().toList(of: Int.self), 15)
    try equal(zeros(2, 0).toList(of: [[Float]].self), [[], []])
    try fails(.value, "shape [2, 3] cannot be read as") { try grid().toList(of: [Int].self) }
    try fails(.value, "int64 elements") { try grid().toList(of: [[Float]].self) }
    try fails(.outOfMemory, "") { try zeros(1 << 60, 0).toList(of: [[Float]].self) }
  }

  func testShapesOneByOne() throws {
    try holds(zeros(2, 1, dtype: .int64), [2, 1], [0, 0])
    try holds(grid().view(-1), [6], [0, 1, 2, 3, 4, 5])
    try holds(grid().permute(1, 0), [3, 2], [0, 3, 1, 4, 2, 5])
    try equal(grid().repeat(2, 1).shape, [4, 3])
  }

  func testShapesOneByOneChangeNoOtherCall() throws {
    let x = try grid()
    let view = x.view(_:)
    try equal(view([3, 2]).shape, [3, 2])
    try equal(x.countNonzero().item(), 5)
    try equal(zeros([]).shape, [])
  }

  func testComparisons() throws {
    let (x, two) = try (tensor([1, 2, 3]), tensor(2))
    func each(_ results: Tensor..., are want: [Bool], line: Int = #line) throws {
      for result in results { try holds(result, [3], want, line: line) }
    }
    try each(x .== 2, 2 .== x, x .== two, are: [false, true, false])
    try each(x .!= 2, 2 .!= x, x .!= two, are: [true, false, true])
    try each(x .< 2, 2 .> x, x .< two, x .< 1.5, are: [true, false, false])
    try each(x .<= 2, 2 .>= x, x .<= two, are: [true, true, false])
    try each(x .> 2, 2 .< x, x .> two, are: [false, false, true])
    try each(x .>= 2, 2 .<= x, x .>= two, x * 2 .>= x + 2, are: [false, true, true])
    try equal(fails(.runtime, "") { try x .< zeros(2) }.operatorName, ".<")
  }

  func testRowsAreViews() throws {
    let x = try grid()
    try equal(x.rows.map { try $0.toArray() }, [[0, 1, 2], [3, 4, 5]])
    for row in try x.rows { try row.assign(9, at: 0) }
    try holds(x, [2, 3], [9, 1, 2, 9, 4, 5])
    try equal(zeros(0, 3).rows.count, 0)
    try equal(fails(.type, "no rows") { try tensor(1).rows }.operatorName, "rows")
  }
}
