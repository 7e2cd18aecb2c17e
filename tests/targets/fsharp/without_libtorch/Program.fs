// Crosses the ABI in both directions, with only what the test backend for Windows offers.
open Atenbind

printfn $"{torch.libtorch_version ()}"
let one = torch.ones [ 1 ]
let sums = Array.Parallel.init 64 (fun _ -> float (one.add(one).add one))
printfn $"{sums |> Array.filter ((=) 3.0) |> Array.length} tasks agree on 3"
torch.with_stream (torch.current_stream Device.CPU, fun () -> printfn "the block ran")

try
    one.neg () |> ignore
with :? TorchException as error ->
    printfn $"caught: {error.Reason}"
