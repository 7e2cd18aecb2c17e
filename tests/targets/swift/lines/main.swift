// The lines of tests/bindings/tour/lines.py, which docs/coming-from-pytorch.md shows.

import Torch

func report(_ name: String, _ value: Any) throws {
  print("\(name):", try (value as? Tensor)?.detach() ?? value)
}

let x = try tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
try report("literal", x)

let labels = try tensor([2, 0])
try report("integers", labels)

let blank = try zeros(2, 3)
try report("zeros", blank)

let counts = try ones(3, dtype: .int64)
try report("ones", counts)

let steps = try arange(0, 10, step: 2)
try report("arange", steps)

try manualSeed(0)
let noise = try randn(2, 3)
try report("randn", noise)

let shape = try x.shape
try report("shape", shape)

let doubles = try x.to(dtype: .float64)
try report("to_dtype", doubles)

let device: Device = try deviceAvailable(.cuda) ? .cuda(0) : .cpu
let moved = try x.to(device: device)
try report("to_device", moved.to(device: .cpu))

let flat = try x.view(-1)
try report("view", flat)

let tall = try x.reshape(3, 2)
try report("reshape", tall)

let turned = try x.transpose(dim0: 0, dim1: 1)
try report("transpose", turned)

let batch = try x.unsqueeze(dim: 0)
try report("unsqueeze", batch)

let joined = try cat([x, blank], dim: 1)
try report("cat", joined)

let first = try x[0]
try report("row", first)

let last = try x[.all, -1]
try report("column", last)

let right = try x[.all, 1...]
try report("slice", right)

let mask = try x .> 2
try report("compare", mask)

let large = try x[mask]
try report("mask", large)

try blank.assign(5, at: 0, 1)
try report("assign", blank)

let scaled = try x * 2 + 1
try report("numbers", scaled)

let squares = try x * x - x
try report("tensors", squares)

try blank.addInPlace(x)
try report("in_place", blank)

let gram = try x.matmul(turned)
try report("matmul", gram)

let total = try x.sum()
try report("sum", total)

let means = try x.mean(dim: [1], keepdim: true)
try report("mean", means)

let (values, indices) = try x.max(dim: 1)
try report("max", values * indices)

let probabilities = try x.softmax(dim: -1)
try report("softmax", probabilities)

let number = try total.toValue(of: Float.self)
try report("item", number)

let lists = try x.toList(of: [[Float]].self)
try report("tolist", lists)

let sums = try x.rows.map { try $0.sum().toValue(of: Float.self) }
try report("rows", sums)

let isClose = try allclose(x, x + 1e-7)
try report("allclose", isClose)

try assertClose(x.sqrt().square(), x)
try report("assert_close", "passed")

let w = try ones(3).setRequiresGrad()
try report("requires_grad", w.requiresGrad)

try x.matmul(w).sum().backward()
let gradient = try w.grad()!
try report("backward", gradient)

try withNoGrad { try w.subInPlace(0.1 * gradient) }
try report("no_grad", w)

let model = try NN.Sequential([
  NN.Linear(inFeatures: 3, outFeatures: 4),
  NN.ReLU(),
  NN.Linear(inFeatures: 4, outFeatures: 3),
])
let logits = try model(x)
try report("model", logits)

let loss = try crossEntropyLoss(logits, labels)
try report("cross_entropy", loss)

let optimizer = try Optim.SGD(model.parameters(), lr: 0.1)
try optimizer.zeroGrad()
try loss.backward()
try optimizer.step()
try report("step", model(x))

try model.eval()
let predicted = try model(x).argmax(dim: 1)
try report("predict", predicted)

try saveCheckpoint(path: "model.pt", Value(model.stateDict()))
try report("save", "written")

let twin = try NN.Sequential([
  NN.Linear(inFeatures: 3, outFeatures: 4), NN.ReLU(), NN.Linear(inFeatures: 4, outFeatures: 3),
])

try twin.loadStateDict(loadTensors("model.pt"))
try report("load", twin(x))
