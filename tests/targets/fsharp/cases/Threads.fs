module Threads

open System
open System.Threading.Tasks
open Atenbind

let private wait (work: Task) = work.GetAwaiter().GetResult()

let private workers count (work: int -> Task) =
    wait (Task.WhenAll [ for worker in 0 .. count - 1 -> Task.Run(fun () -> work worker) ])

let private records (x: Tensor) = (x * 2).requires_grad

let run () =
    let leaf () = torch.ones([ 2; 2 ]).set_requires_grad ()

    let enter worker : IDisposable =
        match worker % 4 with
        | 0 -> null
        | 1 -> torch.autocast (DeviceType.CPU, ScalarType.BFloat16)
        | 2 -> torch.no_grad ()
        | _ -> torch.inference_mode ()

    let hasModesOf (x: Tensor) worker =
        let y = x.mm x
        equal (worker % 4 < 2, worker % 4 = 1) (records x, y.dtype = ScalarType.BFloat16)
        equal (worker % 4 = 3) (y.is_inference ())

    test "modes follow tasks, and do not leak between them" <| fun () ->
        let x = leaf ()

        workers 16 <| fun worker ->
            task {
                use _ = enter worker

                for _ in 1..200 do
                    do! Task.Yield()
                    hasModesOf x worker
            }

    test "modes follow async workflows" <| fun () ->
        let x = leaf ()

        let work worker =
            async {
                use _ = enter worker

                for _ in 1..20 do
                    do! Async.Sleep 1
                    hasModesOf x worker
            }

        List.init 16 work |> Async.Parallel |> Async.Ignore |> Async.RunSynchronously
        hasModesOf x 0

    test "a waiting task's modes do not reach its caller" <| fun () ->
        let x = leaf ()
        let gate = TaskCompletionSource()

        let waiting =
            task {
                use _ = torch.no_grad ()
                do! gate.Task
                records x |> equal false
            }

        records x |> equal true
        gate.SetResult()
        wait waiting

    test "a child that outlives a block keeps its modes, and loses its scope" <| fun () ->
        let x = leaf ()
        let entered, gate = TaskCompletionSource(), TaskCompletionSource()

        let child () =
            task {
                use _ = enter 1
                records x |> equal false
                entered.SetResult()
                do! gate.Task
                equal (false, ScalarType.BFloat16) (records x, x.mm(x).dtype)
                return torch.ones [ 1 ]
            }

        let started =
            use _ = torch.scope ()
            use _ = torch.no_grad ()
            let started = Task.Run<Tensor> child
            Task.WaitAny(entered.Task, started) |> ignore
            started

        gate.SetResult()
        started.Result |> holds [ 1 ] [ 1f ]

    test "a task that a block function returns keeps the mode" <| fun () ->
        let x, gate = leaf (), TaskCompletionSource()

        let later () =
            task {
                do! gate.Task
                return records x
            }

        let started = torch.no_grad later
        records x |> equal true
        gate.SetResult()
        started.Result |> equal false

    test "a block function's mode does not reach a seq's consumer" <| fun () ->
        let x = leaf ()

        for y in seq { for _ in 1..2 -> torch.autocast (DeviceType.CPU, ScalarType.BFloat16, fun () -> x.mm x) } do
            equal (ScalarType.BFloat16, ScalarType.Float32) (y.dtype, x.mm(x).dtype)

        torch.inference_mode (fun () -> x.neg().is_inference ()) |> equal true
        torch.no_grad (fun () -> torch.enable_grad (fun () -> records x)) |> equal true
