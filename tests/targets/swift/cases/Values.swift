import Torch
import XCTest

final class ValueTests: Cases {
  func testOmittedIsNotNone() throws {
    try equal(randint(high: 5, size: [2]).dtype, .int64)
    try equal(randint(high: 5, size: [2], dtype: nil).dtype, .float32)
  }

  func testScalarKind() throws {
    try equal(full([1], 1).dtype, .int64)
    try equal(full([1], 1.0).dtype, .float32)
    try equal(full([1], true).dtype, .bool)
    try equal(full([1], Complex128(real: 0, imaginary: 1)).dtype, .complex64)
  }

  func testIntegersAboveTheSignedRange() throws {
    let x = try full([1], UInt64.max, dtype: .uint64)
    try holds(x, [1], [UInt64.max])
    try equal(callOperator(name: "aten::item", [.tensor(x)])[0], .unsigned(.max))
    try x.assign(UInt.max - 1, at: 0)
    try equal(x.toValue(), UInt64.max - 1)
    try holds(doubles(1.0) * UInt64.max, [1], [0x1p64])
    try equal(Value(UInt64(5)), 5)
    try equal(Value(UInt64.max), Value(UInt.max))
    try equal(x.item(), .unsigned(.max - 1))
    try equal(UInt64.max.scalar, .unsigned(.max))
  }

  func testUndefinedResults() throws {
    let (input, weight, bias) = try ones([1, 1, 2, 2]).convolutionBackward(
      ones([1, 1, 3, 3]), ones([1, 1, 2, 2]), biasSizes: nil, stride: [1, 1], padding: [0, 0],
      dilation: [1, 1], transposed: false, outputPadding: [0, 0], groups: 1,
      outputMask: [true, false, false])
    try equal(input.shape, [1, 1, 3, 3])
    try equal([input.isAbsent, weight.isAbsent, bias.isAbsent], [false, true, true])
    try fails(.handle, "'self'") { try weight.relu() }
    try fails(.handle, "absent") { try input[weight] }
    try holds(ones([1, 2]).linear(ones([1, 2]), bias: bias), [1, 1], [2] as [Float])
  }

  func testLongListsAndACallInsideACall() throws {
    struct Total: ScalarConvertible {
      var scalar: Scalar { (try? cat((0..<500).map { try Tensor([$0]) }).sum().item()) ?? 0 }
    }
    try holds(Tensor([1]).add(Total(), alpha: 2), [1], [249_501])
  }

  func testOverloads() throws {
    try holds(grid().sum(), [], [15])
    try holds(grid().sum(dim: [1], keepdim: true), [2, 1], [3, 12])
    try holds(max(grid(), dim: 1).indices, [2], [2, 2])
    try holds(grid().max(Tensor(4)), [2, 3], [4, 4, 4, 4, 4, 5])
    let x = try doubles(1.0, 3.0)
    try holds(x.var(dim: [0]), [], [2.0])  // this call fits two overloads
    try holds(x.var(dim: [0], unbiased: false), [], [1.0])
    try equal(max(1, 2), 2)  // Swift's own is not hidden
  }

  func testSlices() throws {
    try holds(arange(5)[.slice(from: 0, by: 4)], [2], [0, 4])
    try holds(grid()[.ellipsis, .newAxis, .slice(from: 1, to: -1)], [2, 1, 1], [1, 4])
    try holds(grid()[-1, [2, 0]], [2], [5, 3])
  }

  func testRanges() throws {
    let x = try arange(5)
    let parts = try [x[1..<3], x[1...3], x[3...], x[..<2], x[...1], x[(-2)...], x[3...Int.max]]
    try equal(
      parts.map { try $0.toArray() },
      [[1, 2], [1, 2, 3], [3, 4], [0, 1], [0, 1], [3, 4], [3, 4]])
    try fails(.index, "..<n for the first n") { try x[...(0 - 1)] }
    try fails(.index, ".slice(from:to:)") { try x.assign(0, at: -3 ... -2) }
  }

  func testListsAsIndices() throws {
    let x = try grid()
    try holds(x[.all, [true, false, true]], [2, 2], [0, 2, 3, 5])
    try holds(x[.newAxis, 1..<2, [[2, 0], [1, 1]]], [1, 1, 2, 2], [5, 3, 4, 4])
    try equal(x[0, []].shape, [0])
    try x.assign(9, at: [[true, false, false], [false, false, true]], .ellipsis)
    try x.assign(Tensor(7), at: [false, true], .slice(to: 1))
    try holds(x, [2, 3], [9, 1, 2, 7, 4, 9])
  }

  func testAssignment() throws {
    let x = try grid()
    try x.assign(9, at: .all, 0)
    try x.assign(Tensor([7, 8]), at: 1, 1...)
    try x.assign(0, at: x.eq(2))
    try holds(x, [2, 3], [9, 1, 0, 9, 7, 8])
  }

  func testArithmetic() throws {
    let (x, y) = try (Tensor(Double(8)), Tensor(Double(5)))
    let results: [[Tensor]] = try [
      [x + y, x - y, x * y, x / y, x % y], [x + 5, x - 5, x * 5, x / 5, x % 5],
      [8 + y, 8 - y, 8 * y, 8 / y, 8 % y],
    ]
    for row in results { try holds(stack(row), [5], [13, 3, 40, 1.6, 3]) }
    try holds(-x, [], [-8.0])
    try equal((grid() * 2).dtype, .int64)
    try equal((grid() * 2.0).dtype, .float32)
  }

  func testHostCopy() throws {
    try holds(grid().t(), [3, 2], [0, 3, 1, 4, 2, 5])
    try holds(Tensor([7]).expand([3]), [3], [7, 7, 7])
    try holds(Tensor(2.5), [], [Float(2.5)])
    try holds(zeros([0, 3]), [0, 3], [Float]())
    try holds(Tensor([Float](), shape: [0, 3]), [0, 3], [Float]())
    try holds(
      Tensor([Complex128(real: 1, imaginary: 2)]).conj(), [1], [Complex128(real: 1, imaginary: -2)])
    var buffer = [9, 9, 9]
    try Tensor([1, 2]).copyElements(into: &buffer)
    try equal(buffer, [1, 2, 9])
  }

  func testHostTypes() throws {
    try holds(Tensor([true, false]).to(dtype: .int8), [2], [1, 0] as [Int8])
    try holds(Tensor([200] as [UInt8]).to(dtype: .int16), [1], [200] as [Int16])
    try holds(
      Tensor([-3] as [Int32]).to(dtype: .complex64), [1], [Complex64(real: -3, imaginary: 0)])
    try holds(Tensor([1.5] as [Float16]).to(dtype: .bfloat16), [1], [BFloat16(bitPattern: 0x3fc0)])
    try equal(ones([1, 1]).toValue(of: Float.self), 1)
  }
}

final class FailureTests: Cases {
  func testNotImplemented() throws {
    let flags = try grid().to(dtype: .bool)
    let error = try fails(.notImplemented, "Bool") { try flags.mm(flags.t()) }
    try equal(error.operatorName, "mm")
    try require(error.backtrace.count > error.message.count, "no backtrace")
    try require(error.description.count < 200, "the message holds the backtrace")
  }

  func testBadHostCopies() throws {
    var short: [Float] = [0, 0]
    try fails(.outOfMemory, "") { try ones([1]).expand([1 << 50]).toArray(of: Float.self) }
    try fails(.value, "room for 2") { try ones([3]).copyElements(into: &short) }
    try fails(.value, "float32") { try ones([3]).toArray(of: Int32.self) }
    try fails(.value, "meta") { try ones([3], device: .meta).toArray(of: Float.self) }
    try fails(.value, "not one") { try ones([3]).toValue(of: Float.self) }
    try fails(.value, "shape") { try Tensor([1, 2, 3], shape: [2, 2]) }
  }

  func testAnErrorNamesWhatTheCallerCalled() throws {
    func fails(in name: String, line: Int = #line, _ body: () throws -> Any) throws {
      do { _ = try body() } catch let error as TorchError {
        return try equal(error.operatorName, name, line: line)
      }
      try require(false, "no error", line: line)
    }
    let (x, y) = try (ones([2]), ones([3]))
    var short: [Float] = []
    try fails(in: "toArray") { try x.toArray(of: Double.self) }
    try fails(in: "toValue") { try x.toValue(of: Float.self) }
    try fails(in: "copyElements") { try x.copyElements(into: &short) }
    try fails(in: "Tensor.init") { try Tensor([1], shape: [2]) }
    try fails(in: "subscript") { try x[9] }
    try fails(in: "assign") { try x.assign(y, at: .all) }
    try fails(in: "+") { try x + y }
    try fails(in: "-") { try -x.eq(1) }
    try fails(in: "load_safetensors") { try loadSafetensors("") }
    try fails(in: "backward") {
      try ones([3, 1]).setRequiresGrad().neg().backward(gradient: ones([3, 3]))
    }
  }

  func testBadArguments() throws {
    let x = try ones([1])
    try fails(.value, "99") { try x.to(dtype: ScalarType(rawValue: 99)) }
    try fails(.value, "") { try withAutocast(DeviceType(rawValue: 99), dtype: .bfloat16) {} }
    try fails(.value, "-1") { try withAutocast(.cpu, dtype: ScalarType(rawValue: -1)) {} }
    try fails(.value, "7") { try x.mseLoss(x, reduction: Reduction(rawValue: 7)) }
  }

  func testFreedHandles() throws {
    let freed = try ones([1])
    freed.free()
    try fails(.handle, "'self'") { try freed.relu() }
    try fails(.handle, "'tensors'") { try cat([ones([1]), freed]) }
    try fails(.handle, "freed") { try freed.toArray(of: Float.self) }
    try fails(.handle, "freed") { try ones([1]).assign(freed, at: 0) }
    try require(freed.description.hasPrefix("tensor(invalid"), freed.description)
    freed.free()
  }
}
