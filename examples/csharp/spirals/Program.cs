// Tells three spirals apart with a small network, and saves it for Python.
//
//   dotnet run -- spirals.pt
using Atenbind;

if (args.Length != 1)
{
    Console.Error.WriteLine("usage: spirals CHECKPOINT");
    return 2;
}

torch.manual_seed(0);
var (points, labels) = Spirals(600);
var model = nn.Sequential([nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 3)]);
var adam = optim.AdamW(model.parameters(), lr: 0.02, weight_decay: 1e-4);
var schedule = lr_scheduler.LambdaLR(adam, epoch => Math.Pow(0.95, epoch));
foreach (var weight in model.parameters())
    weight.register_hook(gradient => gradient.clamp(min: -1, max: 1));

for (var epoch = 1; epoch <= 40; epoch++)
{
    using var scope = torch.scope();
    var total = 0.0;
    foreach (var batch in torch.randperm(points.shape[0]).split(60))
    {
        adam.zero_grad();
        var loss = model.forward(points[batch]).cross_entropy_loss(labels[batch]);
        loss.backward();
        adam.step();
        total += (double)loss;
    }
    schedule.step();
    if (epoch % 10 == 0)
        Console.WriteLine($"epoch {epoch} loss {total / 10:F4}");
}

using (torch.no_grad())
{
    var (unseen, answers) = Spirals(300);
    var (_, guesses) = model.forward(unseen).max(dim: 1);
    Console.WriteLine($"accuracy {guesses.eq(answers).mean(dtype: ScalarType.Float32):F3}");
}
torch.save_checkpoint(args[0], model.state_dict());
return 0;

static (Tensor Points, Tensor Labels) Spirals(int count)
{
    var labels = torch.randint(3, [count]);
    var radius = 0.1 + torch.rand(count);
    var angle = 5 * radius + labels * (2 * Math.PI / 3) + 0.15 * torch.randn(count);
    return (torch.stack([radius * angle.cos(), radius * angle.sin()], dim: 1), labels);
}
