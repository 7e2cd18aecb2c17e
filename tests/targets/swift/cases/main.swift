// The cases that other bindings got wrong, and all that a program needs besides operators.
//
// usage: cases FIXTURES SCRATCH. It leaves SCRATCH/written.safetensors for PyTorch to read.

import Foundation
import Torch

if CommandLine.arguments[2] == "--alone" {
  try await childCase(CommandLine.arguments[3])!.body()
  exit(ownStatus)
}

try setNumThreads(1)
let groups = [
  values(), failures(), runtimeFunctions(), files(), scripts(), threads(), memory(), isolated(),
]
var (passed, failed) = (0, 0)
for test in groups.joined() {
  do {
    try await test.body()
    passed += 1
    print("ok", test.name)
  } catch {
    failed += 1
    print("FAILED \(test.name): \(error)")
  }
  fflush(nil)
}
print("cases: \(passed) ok, \(failed) wrong")
exit(failed == 0 && passed > 0 ? 0 : 1)
