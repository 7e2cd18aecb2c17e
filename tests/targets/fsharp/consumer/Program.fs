// Trains a small model through a published package, as ../go/main.go does.
open Atenbind

let version =
    try
        torch.libtorch_version ()
    with :? TorchException as failure when failure.Kind = ErrorKind.Load ->
        printfn $"{failure.Reason}"
        exit 3

let x = torch.tensor ([| 0f; 0f; 0f; 1f; 1f; 0f; 1f; 1f |], [ 4; 2 ])
let y = torch.tensor ([| 0f; 1f; 1f; 0f |], [ 4; 1 ])
let hidden = torch.tensor([| 1f; -0.5f; 0.5f; 1f; 0.25f; -1f |], [ 2; 3 ]).set_requires_grad ()
let output = torch.tensor([| 0.5f; -0.5f; 0.25f |], [ 3; 1 ]).set_requires_grad ()

let step _ =
    let loss = x.matmul(hidden).tanh().matmul(output).mse_loss y
    loss.backward ()
    use _ = torch.no_grad ()

    for weight in [ hidden; output ] do
        weight.sub_(weight.grad().Value * 0.25).clear_grad ()

    float loss

printfn $"libtorch {version}, loss %.4f{List.init 100 step |> List.last}"
