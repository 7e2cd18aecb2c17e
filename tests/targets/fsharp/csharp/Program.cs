// What C# adds to F#'s cases: each way in which an argument or a result is spelled differently.
using Atenbind;
using Atenbind.Private;

var failures = 0;

void Same<T>(T found, T wanted, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
{
    if (EqualityComparer<T>.Default.Equals(found, wanted))
        return;
    failures++;
    Console.Error.WriteLine($"Program.cs:{line}: found {found}, and not {wanted}");
}

string Text(Tensor tensor) =>
    $"[{string.Join(",", tensor.shape)}] {string.Join(" ", tensor.to(ScalarType.Float64).to_array<double>())}";

ErrorKind? Failure(Action action)
{
    try
    {
        action();
        return null;
    }
    catch (TorchException error)
    {
        return error.Kind;
    }
}

// Literals.
var x = torch.tensor([[1f, 2f, 3f], [4f, 5f, 6f]]);
Same(Text(x), "[2,3] 1 2 3 4 5 6");
Same(x.dtype, ScalarType.Float32);
Same(Text(torch.tensor(1.5)), "[] 1.5");
Same(torch.tensor([1L, 2L]).dtype, ScalarType.Int64);
Same(Text(torch.tensor(new[] { 1, 2, 3, 4 }, [2, 2])), "[2,2] 1 2 3 4");
Same(Text(torch.tensor(new List<double> { 1, 2 })), "[2] 1 2");
Same(Text(torch.tensor(new float[,] { { 1 }, { 2 } })), "[2,1] 1 2");
Same(Text(torch.tensor([[[1f], [2f]]])), "[1,2,1] 1 2");
Same(Failure(() => torch.tensor([[1f], [2f, 3f]])), ErrorKind.Value);
Same(x.tolist<float[][]>()[1][2], 6f);
Same(x[1, 0].to_item<float>(), 4f);
Same((int)x.sum(), 21);

// Sizes, optional arguments and None.
Same(Text(x.sum(0)), "[3] 5 7 9");
Same(Text(x.sum(1, keepdim: true)), "[2,1] 6 15");
Same(Text(x.sum([0, 1])), "[] 21");
Same(Text(x.var(0)) + Text(x.var(0, correction: 0)), "[3] 4.5 4.5 4.5[3] 2.25 2.25 2.25");
Same(Text(x.sum(null)), "[] 21");
Same(x.sum(dtype: ScalarType.Int32).dtype, ScalarType.Int32);
Same(Text(x.view(-1, 2)), "[3,2] 1 2 3 4 5 6");
Same(Text(x.reshape([.. x.shape, 1])), "[2,3,1] 1 2 3 4 5 6");
Same(Text(torch.zeros(2, 0)), "[2,0] ");
Same(Text(torch.ones(2)), "[2] 1 1");
Same(Text(torch.ones([])), "[] 1");
Same(torch.ones(new[] { 1, 2 }, dtype: ScalarType.Int8, device: DeviceType.CPU).dtype, ScalarType.Int8);
Same(Text(torch.ones(1, 1, 3, 3).conv2d(torch.ones(1, 1, 1, 1), stride: 2)), "[1,1,2,2] 1 1 1 1");
Same(Text(nn.MaxPool2d(2).forward(x.view(1, 2, 3))), "[1,1,1] 5");
Same(Text(x.add(x, alpha: 2)), "[2,3] 3 6 9 12 15 18");
Same(Text(x.clamp(max: 2.5)), "[2,3] 1 2 2.5 2.5 2.5 2.5");
Same(x.hsplit(3).Length, 3);
Same(torch.arange(3).add(1).dtype, ScalarType.Int64);
Same(torch.arange(3).add(1.0).dtype, ScalarType.Float32);
Same(torch.randperm(3).dtype, ScalarType.Int64);
Same($"{nn.BatchNorm1d(1)}".Contains("momentum=0.1"), true);
Same($"{nn.BatchNorm1d(1, momentum: null)}".Contains("momentum=None"), true);
Same(Text(x.norm(1, 0)), "[3] 5 7 9");
Same(Text(x.index([null, torch.tensor([2L])])), "[2,1] 3 6");
Same(Failure(() => x.select(0, 9)), ErrorKind.Index);
Same(Failure(() => x.add((Tensor)null!)), ErrorKind.Handle);

// Results.
var best = x.max(1);
Same(Text(best.values) + Text(best.indices), "[2] 3 6[2] 2 2");
var (sorted, _) = torch.sort(x, descending: true);
Same(Text(sorted[0]), "[3] 3 2 1");
var changed = torch.zeros(2);
Same(ReferenceEquals(changed.add_(1), changed), true);
torch._foreach_add_scalar_([changed], 2);
Same(Text(changed), "[2] 3 3");
Same(x.grad(), null);

// Indexing and operators.
Same(Text(x[^1]), "[3] 4 5 6");
Same(Text(x[.., 1..]), "[2,2] 2 3 5 6");
Same(Text(x[0, ..^1]), "[2] 1 2");
Same(Text(x[0, ^2..^0]), "[2] 2 3");
Same(Text(x[0, ^0..]), "[0] ");
Same(Failure(() => _ = x[^0]), ErrorKind.Index);
Same(Text(x[TensorIndex.Ellipsis, TensorIndex.Slice(step: 2)]), "[2,2] 1 3 4 6");
Same(Text(x[0, null]), "[1,3] 1 2 3");
Same(Text(x[new[] { 1, 1 }, 0]), "[2] 4 4");
Same(Text(x[x > 4]), "[2] 5 6");
Same(Text(x[2.5 >= x] * 2 - 1), "[2] 1 3");
var copy = x.clone();
copy[copy <= 2] = torch.tensor(0);
copy[1, ..] = x[0];
Same(Text(copy), "[2,3] 0 0 3 1 2 3");
var rows = new List<string>();
foreach (var row in x)
    rows.Add(Text(row));
Same(string.Join(";", rows), "[3] 1 2 3;[3] 4 5 6");

// Scopes and modes.
var weight = torch.ones(2).set_requires_grad();
Tensor kept, dropped;
using (var scope = torch.scope())
    (kept, dropped) = (scope.keep(weight * 2), weight * 3);
Same(Text(kept.detach()), "[2] 2 2");
Same(Failure(() => dropped.sum()), ErrorKind.Handle);
using (torch.inference_mode())
    Same((weight * 2).is_inference(), true);
using (torch.autocast(DeviceType.CPU, ScalarType.BFloat16))
    Same(x.matmul(x.t()).dtype, ScalarType.BFloat16);

async Task<bool> Records(bool isOn)
{
    using var mode = isOn ? torch.enable_grad() : torch.no_grad();
    await Task.Delay(1).ConfigureAwait(false);
    return (weight * 2).requires_grad;
}

var recorded = await Task.WhenAll(Enumerable.Range(0, 32).Select(task => Records(task % 2 == 0)));
Same(recorded.Where((isOn, task) => isOn != (task % 2 == 0)).Count(), 0);
Same(torch.is_grad_enabled(), true);

// Callbacks.
var hook = weight.register_hook(gradient => gradient * 10);
weight.register_hook(_ => null);
var cubes = torch.apply_function(
    (context, inputs) =>
    {
        context.save_for_backward(inputs);
        return [inputs[0].pow(3)];
    },
    (context, gradients) => [gradients[0] * 3 * context.saved_tensors()[0].pow(2), null],
    [weight, x]);
cubes[0].sum().backward();
Same(Text(weight.grad()!), "[2] 30 30");
hook.remove();
var thrown = new InvalidOperationException();
try
{
    torch.profile(() => throw thrown);
    Same("no exception", "");
}
catch (InvalidOperationException caught)
{
    Same(ReferenceEquals(caught, thrown), true);
}

// Layers, optimisers and checkpoints.
nn.Module model = nn.Sequential([nn.Linear(3, 2, bias: false), nn.Tanh()]);
optim.Optimizer sgd = optim.SGD(model.parameters(), lr: 0.5, momentum: 0.9);
lr_scheduler.Scheduler halving = lr_scheduler.LambdaLR(sgd, epoch => Math.Pow(0.5, epoch));
sgd.step_with_closure(() => model.forward(x).sum());
halving.step();
Same(halving.last_lr[0], 0.25);
Same(model.training, true);
foreach (var (name, parameter) in model.named_parameters())
    Same(name + parameter.shape.Length, "0.weight2");
var checkpoint = Value.Of(new Dictionary<string, Value> { ["model"] = model.state_dict(), ["step"] = 7 });
torch.save_checkpoint("checkpoint.pt", checkpoint);
var loaded = torch.load_checkpoint_from_bytes(File.ReadAllBytes("checkpoint.pt"));
Same(loaded["step"].AsInt, 7);
Same(model.load_state_dict(loaded["model"].AsTensors).missing_keys.Length, 0);

// Shared memory.
var buffer = new float[] { 1, 2 };
var shared = torch.from_buffer(buffer, [2, 1]);
shared.borrow_data<float>(items => items[1] = 5);
Same(buffer[1], 5f);
Same(shared.borrow_data((Span<float> items) => items.Length), 2);
torch.from_dlpack(shared.to_dlpack()).mul(2).copy_to<float>(buffer);
Same(buffer[1], 10f);

return Math.Min(failures, 1);
