// A network learns the solution of u' = -2 t u with u(0) = 1, from the equation alone.
//
//     dotnet run --project ode
open Atenbind

torch.manual_seed 0

let network =
    nn.Sequential [ nn.Linear(1, 32); nn.Tanh(); nn.Linear(32, 32); nn.Tanh(); nn.Linear(32, 1) ]

/// Whatever the network gives, this starts at 1.
let solution (t: Tensor) = 1.0 + t * network.forward t

/// How far the solution is from obeying the equation at one time. Forward mode gives its slope.
let residual (time: Tensor[]) =
    let u, slope =
        autodiff.jvp ((fun t -> [ solution t[0] ]), time, [ torch.ones_like time[0] ])

    [ slope[0] + 2.0 * time[0] * u[0] ]

let adam = optim.Adam(network.parameters (), lr = 0.005)
let schedule = lr_scheduler.CosineAnnealingLR(adam, 1000)

for step in 1..1000 do
    use _ = torch.scope ()
    let residuals = autodiff.vmap ((fun time -> residual time), [ 2.0 * torch.rand [ 64; 1 ] ])
    let loss = residuals[0].square().mean ()
    adam.zero_grad ()
    loss.backward ()
    adam.step ()
    schedule.step ()

    if step % 200 = 0 then
        printfn $"step {step} loss %.2e{float loss}"

for t in 0.0..0.5..2.0 do
    let learned = solution (torch.tensor [ float32 t ])
    printfn $"u(%.1f{t}) = %.4f{float learned}, and exactly %.4f{exp (-t * t)}"
