import Torch

let model = try NN.Sequential([
  NN.Linear(inFeatures: 2, outFeatures: 8), NN.Tanh(), NN.Linear(inFeatures: 8, outFeatures: 1),
])
let adam = try Optim.AdamW(model.parameters(), lr: 0.01)
let (x, y) = try (randn(16, 2), randn(16, 1))
for _ in 0..<10 {
  try adam.zeroGrad()
  try model(x).mseLoss(y).backward()
  try adam.step()
}

let saved: Value = try ["model": Value(model.stateDict()), "adam": adam.stateDict(), "step": 10]
try model.loadStateDict(saved.get("model"))
let rate: Double = try saved.get("adam", "param_groups", 0, "lr")
print(rate, try model.stateDict().keys)

// Rounds on the way forward, and passes the gradient straight through.
let input = try tensor([0.4, 1.7]).setRequiresGrad()
let rounded = try applyFunction([input]) { _, inputs in
  try [inputs[0].round()]
} backward: { _, gradients in
  gradients
}
try (rounded[0] * 3).sum().backward()
print(try rounded[0].toArray(of: Float.self), try input.grad()!.toArray(of: Float.self))
