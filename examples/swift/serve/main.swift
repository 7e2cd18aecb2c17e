// Serves sentence embeddings to 32 workers at once. Every fourth sends a text that is too long.
// docs/models.md shows how Python exports the model.
//
//     swift run serve encoder.pt2

import Foundation
import Torch

func embed(_ tokens: [Int], with model: ExportedModel) throws -> [Float] {
  try withNoGrad {
    let ids = try Tensor([tokens])
    return try model.run([ids, onesLike(ids)])[0].toArray(of: Float.self)
  }
}

/// Stands in for a tokenizer.
func request(of worker: Int) -> [Int] {
  (0..<(worker % 4 == 3 ? 600 + worker : 3 + worker)).map { 1000 + 7 * worker + $0 }
}

guard CommandLine.arguments.count == 2 else {
  FileHandle.standardError.write(Data("usage: serve MODEL.pt2\n".utf8))
  exit(1)
}
let model = try loadExportedModel(CommandLine.arguments[1])

await withTaskGroup(of: String.self) { [model] workers in
  for worker in 0..<32 {
    workers.addTask {
      do {
        return "worker \(worker): \(try embed(request(of: worker), with: model))"
      } catch {
        return "worker \(worker): error: \(error)"
      }
    }
  }
  for await answer in workers { print(answer) }
}
