/// The works of tests/benchmarks/baseline.cpp.
module Calls

open System
open System.Threading
open Atenbind

let inline times ([<InlineIfLambda>] round: unit -> 'T) count =
    for _ in 1..count do
        round () |> ignore

/// Gives each scope 100 rounds, as a step of a real model might have.
let inline inScopes ([<InlineIfLambda>] round: unit -> Tensor) count =
    for _ in 1 .. count / 100 do
        use _ = torch.scope ()
        times round 100

let inThreads threads count =
    let work () =
        let a, b = torch.ones [ 1 ], torch.ones [ 1 ]
        times (fun () -> a.add(b).Dispose()) count

    let workers = Array.init threads (fun _ -> Thread work)
    workers |> Array.iter _.Start()
    workers |> Array.iter _.Join()

let trainingStep () =
    let x, y = torch.ones [ 64; 128 ], torch.ones [ 64; 10 ]

    let weights =
        [| for size in [ [ 128; 256 ]; [ 256 ]; [ 256; 10 ]; [ 10 ] ] -> torch.full(size, 0.01).set_requires_grad () |]

    fun () ->
        use _ = torch.scope ()
        x.matmul(weights[0]).add(weights[1]).relu().matmul(weights[2]).add(weights[3]).mse_loss(y).backward ()
        use _ = torch.no_grad ()

        for weight in weights do
            weight.sub_(weight.grad().Value, alpha = 1e-6).clear_grad ()

let works () =
    let a, b, grid = torch.ones [ 1 ], torch.ones [ 1 ], torch.ones [ 2; 3; 4 ]
    let image, kernel = torch.ones [ 1; 1; 4; 4 ], torch.ones [ 1; 1; 2; 2 ]
    let large = torch.ones [ 25_000_000 ]
    let host = large.to_array<float32> ()
    let step = trainingStep ()

    let addLeavingGarbage count =
        times (fun () -> a.add b) count
        GC.Collect()
        GC.WaitForPendingFinalizers()

    Map [ "add_scope", inScopes (fun () -> a.add b)
          "add_free", times (fun () -> a.add(b).Dispose())
          "add_gc", addLeavingGarbage
          "conv2d", inScopes (fun () -> image.conv2d (kernel, stride = [ 2; 2 ], padding = [ 1; 1 ]))
          "cat", inScopes (fun () -> torch.cat ([ grid; grid; grid ], dim = 1))
          "sum", inScopes (fun () -> grid.sum ([ 0; 2 ], keepdim = true))
          "train", times step
          "threads_1", inThreads 1
          "threads_2", inThreads 2
          "copy_in", times (fun () -> torch.tensor(host).Dispose())
          "copy_out", times (fun () -> large.to_array<float32> ()) ]
