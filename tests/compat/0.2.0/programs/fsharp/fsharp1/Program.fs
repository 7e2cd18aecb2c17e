open Atenbind

let x = torch.tensor([ [ 1f; 2f ]; [ 3f; 4f ] ]).set_requires_grad ()

do
    use _ = torch.scope ()
    let rows = (x * x).sum (dim = 1, keepdim = true)
    rows.sum().backward ()
    printfn $"%A{rows.shape} {x.grad().Value[*, -1]}"

try
    x.select (0, 9) |> ignore
with :? TorchException as error ->
    printfn $"{error.Kind}"
