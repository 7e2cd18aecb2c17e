// usage: extension LIBRARY. The package is a subset, generated with the settings.yaml here.

import Tensors

let x = try Tensor([1, 2] as [Float])
do {
  print(try myopsScale(x))
} catch let error as TorchError where error.kind == .notImplemented {
  print("not loaded yet")
}
try loadLibrary(CommandLine.arguments[1])
print(try x.myopsScale())
print(try x.myopsScale(k: 3).add(x.myopsScale()))
