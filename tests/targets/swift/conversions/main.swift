// Copies each awkward tensor out and in again. tests/bindings/conversions/judge.py reads the lines.

import Torch

typealias Conversions = [(name: String, convert: () throws -> String)]

func hex<Element: BitwiseCopyable>(_ items: [Element]) -> String {
  items.withUnsafeBytes { $0.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}

func describe(_ t: Tensor) throws -> String {
  let bytes = try t.view([-1]).viewDtype(dtype: .uint8).toArray(of: UInt8.self)
  return "\(t.dtype.rawValue) \(t.shape.map(String.init).joined(separator: ",")) \(hex(bytes))"
}

func typed<Element: TensorElement>(_ x: Tensor, _ filler: Element) -> Conversions {
  func buffer() throws -> String {
    var items = Array(repeating: filler, count: x.numel() + 1)
    try x.copyElements(into: &items)
    return hex(Array(items.dropLast()))
  }
  return [
    ("array", { try hex(x.toArray(of: Element.self)) }),
    ("array-in", { try describe(Tensor(x.toArray(of: Element.self), shape: x.shape)) }),
    ("value", { try hex([x.toValue(of: Element.self)]) }),
    ("value-in", { try describe(Tensor(x.toValue(of: Element.self))) }),
    ("buffer", buffer),
  ]
}

func spell(_ number: Scalar) -> String {
  switch number {
  case .bool(let flag): flag ? "bool 1" : "bool 0"
  case .float(let real): "float " + hex([real])
  case .complex(let parts): "complex " + hex([parts])
  default: "int \(number)"
  }
}

func conversions(_ x: Tensor) throws -> Conversions {
  let samples: [any TensorElement] = [
    false, Int8(0), Int16(0), Int32(0), Int(0), UInt8(0), UInt16(0), UInt32(0), UInt64(0),
    Float16(0), BFloat16(bitPattern: 0), Double(0), Complex64(real: 0, imaginary: 0),
    Complex128(real: 0, imaginary: 0),
  ]
  let dtype = x.dtype
  let sample: any TensorElement = samples.first { type(of: $0).dtype == dtype } ?? Float(0)
  let untyped: Conversions = [
    ("item", { try spell(x.item()) }),
    ("item-in", { try describe(scalarTensor(x.item(), dtype: dtype)) }),
  ]
  return typed(x, sample) + untyped
}

func inMode<Result>(_ mode: String, _ body: () throws -> Result) throws -> Result {
  switch mode {
  case "no-grad": try withNoGrad(body)
  case "inference": try withInferenceMode(true, body)
  case "autocast": try withAutocast(.cpu, dtype: .bfloat16, body)
  default: try body()
  }
}

let tensors = try loadScriptModule(CommandLine.arguments[1])
guard case .int(let count) = try tensors.run([], method: "count") else { fatalError("no count") }
for n in 0..<count {
  for made in ["plain", "inference"] {
    let x = try inMode(made) {
      let seed = try tensors.run([.int(n)], method: "seed").items!
      let viewed = try callOperator(name: "aten::view.dtype", seed)
      return try tensors.run(viewed + [.int(n)], method: "make").tensor!
    }
    for mode in ["plain", "no-grad", "inference", "autocast"] {
      for (name, convert) in try conversions(x) {
        do {
          print(n, made, mode, name, try inMode(mode, convert))
        } catch let error as TorchError {
          print(n, made, mode, name, "error", error.kind.rawValue)
        }
      }
    }
  }
}
