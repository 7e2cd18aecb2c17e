// The lines of tests/bindings/tour/lines.py, which docs/coming-from-pytorch.md shows.

import Torch

func report(_ name: String, _ value: Any) throws {
  print("\(name):", try (value as? Tensor)?.detach() ?? value)
}

let x = try tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
try report("literal", x)

let labels = try tensor([2, 0])
try report("integers", labels)

let single = try Tensor(1.5 as Double)
try report("number", single)

var blank = try zeros(2, 3)
try report("zeros", blank)

let counts = try ones(3, dtype: .int64)
try report("ones", counts)

let upto = try arange(4)
try report("count", upto)

let steps = try arange(0, 10, step: 2)
try report("arange", steps)

try manualSeed(0)
let noise = try randn(2, 3)
try report("randn", noise)

let shape = x.shape
try report("shape", shape)

let doubles = try x.to(dtype: .float64)
try report("to_dtype", doubles)

let floats = try labels.to(dtype: .float32)
try report("float", floats)

let device: Device = try deviceAvailable(.cuda) ? .cuda(0) : .cpu
let moved = try x.to(device: device)
try report("to_device", moved.to(device: .cpu))

let flat = try x.view(-1)
try report("view", flat)

let tall = try x.reshape(3, 2)
try report("reshape", tall)

let turned = try x.transpose(0, 1)
try report("transpose", turned)

let swapped = try x.T
try report("t", swapped)

let batch = try x.unsqueeze(0)
try report("unsqueeze", batch)

let joined = try cat([x, blank], dim: 1)
try report("cat", joined)

let first = try x[0]
try report("row", first)

let last = try x[.all, -1]
try report("column", last)

let right = try x[.all, 1...]
try report("slice", right)

let left = try x[.all, ..<(-1)]
try report("until", left)

let top = try batch[0, ...]
try report("ellipsis", top)

let mask = try x .> 2
try report("compare", mask)

let large = try x[mask]
try report("mask", large)

blank[0, 1] = 5
try report("assign", blank)

blank[1] = first
try report("assign_row", blank)

let scaled = try x * 2 + 1
try report("numbers", scaled)

let squares = try x * x - x
try report("tensors", squares)

let waves = try exp(sqrt(abs(sin(x))))
try report("functions", waves)

let powers = try pow(2.0, x)
try report("power", powers)

try blank += x
try report("in_place", blank)

let gram = try x.matmul(turned)
try report("matmul", gram)

let active = try relu(x.matmul(turned) - 20)
try report("formula", active)

let total = try x.sum()
try report("sum", total)

let across = try x.sum(dim: 1)
try report("sum_dim", across)

let both = try [squares].reduce(x, +)
try report("sum_list", both)

let means = try x.mean(dim: 1, keepdim: true)
try report("mean", means)

let (values, indices) = try x.max(dim: 1)
try report("max", values * indices)

let probabilities = try x.softmax(dim: -1)
try report("softmax", probabilities)

let normal = try Functional.batchNorm(x, runningMean: nil, runningVar: nil, training: true)
try report("none", normal)

let number = try Float(total)
try report("item", number)

let lists = try x.toList(of: [[Float]].self)
try report("tolist", lists)

let sums = try x.rows.map { try Float($0.sum()) }
try report("rows", sums)

let isClose = try allclose(x, x + 1e-7)
try report("allclose", isClose)

try assertClose(x.sqrt().square(), x)
try report("assert_close", "passed")

var w = try ones(3).setRequiresGrad()
try report("requires_grad", w.requiresGrad)

try x.matmul(w).sum().backward()
let gradient = try w.grad()!
try report("backward", gradient)

try withNoGrad { try w -= 0.1 * gradient }
try report("no_grad", w)

let model = try NN.Sequential([NN.Linear(3, 4), NN.ReLU(), NN.Linear(4, 3)])
let logits = try model(x)
try report("model", logits)

let conv = try NN.Conv1d(2, 1, kernelSize: 3)
try report("conv", conv(x))

let (outputs, h, c) = try NN.LSTM(3, 2)(x)
try report("lstm", outputs + h + c)

let loss = try crossEntropyLoss(logits, labels)
try report("cross_entropy", loss)

let same = try NN.CrossEntropyLoss()(logits, labels)
try report("criterion", same)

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

let twin = try NN.Sequential([NN.Linear(3, 4), NN.ReLU(), NN.Linear(4, 3)])

try twin.loadStateDict(loadTensors("model.pt"))
try report("load", twin(x))

struct Net: NN.Layer {
  let qProj, out: NN.Module
  func callAsFunction(_ x: Tensor) throws -> Tensor { try out(qProj(x).relu()) }
}
let net = try Net(qProj: NN.Linear(3, 4), out: NN.Linear(4, 1))
try report("fields", net(x))

let keys = try net.stateDict().keys
try report("keys", keys)

try net(x).sum().backward()
let slopes = try net.out.parameter("weight").grad()!
try report("gradients", slopes)
