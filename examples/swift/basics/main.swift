// Three small PyTorch programs in Swift: a fit by hand, a classifier, and k-means.
//
//     swift run basics

import Foundation
import Torch

/// Fits a parabola to noisy points, with autograd and updates written by hand.
func fit() throws {
  try manualSeed(0)
  let x = try linspace(-1, 1, 50)
  let y = try 2 * x.pow(2) - 3 * x + 1 + 0.05 * randn(50)

  let powers = try stack([x.pow(2), x, onesLike(x)], dim: 1)
  var weights = try zeros(3).setRequiresGrad()

  for step in 1...200 {
    let loss = try (powers.matmul(weights) - y).pow(2).mean()
    try loss.backward()
    try withNoGrad { try weights -= 0.5 * weights.grad()! }
    try weights.clearGrad()
    if step % 50 == 0 {
      print(String(format: "step %d loss %.4f", step, try Float(loss)))
    }
  }

  let found = try weights.toList(of: [Float].self)
  print(String(format: "y = %.2f x^2 %+.2f x %+.2f", found[0], found[1], found[2]))
}

/// Trains a small network to tell whether a point's two coordinates have the same sign.
func classify() throws {
  try manualSeed(1)
  let points = try randn(200, 2)
  let labels = try (points[.all, 0] * points[.all, 1] .> 0).to(dtype: .int64)
  let (trainX, testX) = try (points[..<160], points[160...])
  let (trainY, testY) = try (labels[..<160], labels[160...])

  let model = try NN.Sequential([NN.Linear(2, 16), NN.ReLU(), NN.Linear(16, 2)])
  let optimizer = try Optim.Adam(model.parameters(), lr: 0.05)

  for epoch in 1...60 {
    try optimizer.zeroGrad()
    let loss = try crossEntropyLoss(model(trainX), trainY)
    try loss.backward()
    try optimizer.step()
    if epoch % 20 == 0 {
      print(String(format: "epoch %d loss %.3f", epoch, try Float(loss)))
    }
  }

  try model.eval()
  let hits = try withNoGrad { try model(testX).argmax(dim: 1) .== testY }
  let accuracy = try Float(hits.mean(dtype: .float32))
  print(String(format: "accuracy %.3f", accuracy))
}

/// Finds three clusters of points with k-means.
func cluster() throws {
  try manualSeed(2)
  let truth = try tensor([[0.0, 0.0], [4.0, 4.0], [-4.0, 3.0]])
  let points = try (truth.unsqueeze(1) + 0.5 * randn(3, 40, 2)).view(-1, 2)
  var centres = try tensor([[1.0, -1.0], [2.0, 2.0], [-1.0, 2.0]])

  for round in 1...20 {
    let nearest = try cdist(points, centres).argmin(dim: 1)
    let moved = try stack((0..<3).map { try points[nearest .== $0].mean(dim: 0) })
    if try allclose(moved, centres) {
      print("settled in round \(round)")
      break
    }
    centres = moved
  }

  let (distances, nearest) = try cdist(points, centres).min(dim: 1)
  for (k, centre) in try centres.rows.enumerated() {
    let place = try centre.toList(of: [Float].self)
    let count = try Int((nearest .== k).sum())
    print(
      "cluster \(k): \(count) points around", String(format: "(%.2f, %.2f)", place[0], place[1]))
  }

  print(try Int((distances .> 1).sum()), "points are further than 1 from their centre")
  try assertClose(centres, truth, rtol: 0, atol: 0.25)
}

try fit()
try classify()
try cluster()
