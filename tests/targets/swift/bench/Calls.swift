// The works of tests/benchmarks/baseline.cpp.

import Foundation
import Torch

typealias Work = (_ count: Int) throws -> Void

func times<T>(_ round: @escaping () throws -> T) -> Work {
  { count in
    for _ in 0..<count { _ = try round() }
  }
}

func inThreads(_ threads: Int) -> Work {
  { count in
    let group = DispatchGroup()
    for _ in 0..<threads {
      DispatchQueue.global().async(group: group) {
        do {
          let (a, b) = try (ones([1]), ones([1]))
          for _ in 0..<count { _ = try a.add(b) }
        } catch {
          fatalError("\(error)")
        }
      }
    }
    group.wait()
  }
}

func trainingStep() throws -> () throws -> Void {
  let (x, y) = try (ones([64, 128]), ones([64, 10]))
  let weights = try [[128, 256], [256], [256, 10], [10]].map {
    try ones($0).mulInPlace(0.01).setRequiresGrad()
  }
  return {
    let hidden = try x.matmul(weights[0]).add(weights[1]).relu()
    try hidden.matmul(weights[2]).add(weights[3]).mseLoss(y).backward()
    try withNoGrad {
      for weight in weights { try weight.subInPlace(weight.grad()!, alpha: 1e-6).clearGrad() }
    }
  }
}

func calls() throws -> [String: Work] {
  let (a, b, grid) = try (ones([1]), ones([1]), ones([2, 3, 4]))
  let (image, kernel) = try (ones([1, 1, 4, 4]), ones([1, 1, 2, 2]))
  let large = try ones([25_000_000])
  let host = try large.toArray(of: Float.self)
  return [
    // ARC does the work of both a scope and a collector.
    "add_scope": times { try a.add(b) },
    "add_gc": times { try a.add(b) },
    "add_free": times { try a.add(b).free() },
    "conv2d": times { try image.conv2d(kernel, stride: [2, 2], padding: [1, 1]) },
    "cat": times { try cat([grid, grid, grid], dim: 1) },
    "sum": times { try grid.sum(dim: [0, 2], keepdim: true) },
    "train": times(try trainingStep()),
    "threads_1": inThreads(1),
    "threads_2": inThreads(2),
    "copy_in": times { try Tensor(host) },
    "copy_out": times { try large.toArray(of: Float.self) },
  ]
}
