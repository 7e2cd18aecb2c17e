// The benchmark program. tests/benchmarks/README.md has its requests and answers.

import Foundation
import Torch

func timed(_ work: @escaping Work) -> (Int) throws -> Double {
  { count in
    let start = DispatchTime.now().uptimeNanoseconds
    try work(count)
    return Double(DispatchTime.now().uptimeNanoseconds - start)
  }
}

try setNumThreads(1)
let group = CommandLine.arguments[1]
let works =
  try group == "memory" ? memory() : (group == "calls" ? calls() : models()).mapValues(timed)
while let words = readLine()?.split(separator: " ") {
  print(try works[String(words[0])]!(Int(words[1])!))
  fflush(nil)
}
