module Cuda

open System
open Atenbind

let private onDevice name (body: Device -> unit) =
    test name <| fun () ->
        skipUnless (torch.device_available DeviceType.CUDA) "there is no CUDA device"
        body (Device(DeviceType.CUDA, 0))

let run () =
    onDevice "backward runs on libtorch's own thread" <| fun device ->
        let x = torch.tensor([ 2.0 ]).to_device(device).set_requires_grad ()
        let thread, own = ref Environment.CurrentManagedThreadId, Exception "own"
        let y = Callbacks.cube x
        y.register_hook (fun _ -> thread.Value <- Environment.CurrentManagedThreadId; None) |> ignore
        y.backward ()
        float (x.grad().Value) |> equal 12.0
        require (thread.Value <> Environment.CurrentManagedThreadId) "it ran on the caller's thread"
        x.register_hook (fun _ -> raise own) |> ignore

        try
            (x * 2).backward ()
            failwith "no error"
        with problem when obj.ReferenceEquals(problem, own) ->
            ()

    // The garbage adds up to 512 GB, and the budget is too large to ask for a collection first.
    onDevice "out of memory collects the garbage on the device" <| fun device ->
        torch.set_memory_budget (1L <<< 50)

        try
            for _ in 1..256 do
                inOwnFrame (fun () -> torch.empty ([ 1L <<< 29 ], device = device) |> ignore)

            fails ErrorKind.OutOfMemory "" (fun () -> torch.empty ([ 1L <<< 42 ], device = device))
            float (torch.ones([ 3 ], device = device).sum ()) |> equal 3.0
        finally
            torch.set_memory_budget 0
            settled () |> ignore
            torch.empty_cache DeviceType.CUDA
