// One program that must run unchanged on every release of libtorch.
open Atenbind

let x = torch.tensor([| 0f .. 5f |], [ 2; 3 ]).set_requires_grad ()
let y = x.matmul (x.transpose (0, 1))
printfn $"{y.detach ()}"

do
    use _ = torch.no_grad ()
    printfn $"{y.sum [ 1 ]}"

y.sum().backward ()
printfn $"{x.grad().Value}"

try
    x.select (0, 9) |> ignore
with :? TorchException as error when error.Kind = ErrorKind.Index ->
    printfn "caught an index error"
