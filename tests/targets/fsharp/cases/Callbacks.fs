module Callbacks

open System
open System.Runtime.CompilerServices
open System.Threading.Tasks
open Atenbind

exception private Own of int

let private leaf (value: float) = torch.tensor([ value ]).set_requires_grad ()

let cube (x: Tensor) =
    torch.apply_function (
        (fun context inputs ->
            context.save_for_backward inputs
            [ inputs[0] ** 3 ]),
        (fun context gradients -> [ Some(gradients[0] * 3 * context.saved_tensors().[0] ** 2) ]),
        [ x ]
    )
    |> Array.exactlyOne

[<MethodImpl(MethodImplOptions.NoInlining)>]
let private raiseDeepInside (problem: exn) : Tensor option = raise problem

let private caught (body: unit -> 'T) =
    try
        body () |> ignore
        failwith "no error"
    with problem ->
        problem

/// Gives a closure something to hold, and returns a way to ask whether anything still does.
let private watched (lend: obj -> unit) : unit -> bool =
    let reference = WeakReference null

    inOwnFrame <| fun () ->
        let held = obj ()
        reference.Target <- held
        lend held

    fun () ->
        settled () |> ignore
        GC.Collect()
        reference.IsAlive

let private errors () =
    test "an exception comes back as itself, with its stack" <| fun () ->
        let x, own = leaf 1.0, Own 7
        x.register_hook (fun _ -> raiseDeepInside own) |> ignore
        let problem = caught (fun () -> (x * 2).backward ())
        require (obj.ReferenceEquals(problem, own)) $"got {problem}"
        require (problem.StackTrace.Contains "raiseDeepInside") problem.StackTrace

    test "an error passes through two callbacks" <| fun () ->
        let inner (inputs: Tensor[]) = [ inputs[0].select (0, 9) ]
        let outer (inputs: Tensor[]) = torch.checkpoint (inner, inputs)
        let error = errorOf (fun () -> torch.checkpoint (outer, [ leaf 1.0 ]))
        (error.Kind, error.Operator) |> equal (ErrorKind.Index, "select.int")

    test "a callback's bad result" <| fun () ->
        let freed = torch.ones [ 1 ]
        freed.Dispose()
        fails ErrorKind.Handle "freed" (fun () -> torch.checkpoint ((fun _ -> [ freed ]), [ leaf 1.0 ]))
        caught (fun () -> torch.checkpoint ((fun _ -> Seq.init 1 (fun _ -> raise (Own 1))), [])) |> equal (Own 1)
        fails ErrorKind.Type "" (fun () -> (leaf 1.0).register_hook Unchecked.defaultof<_>)

let private lifetimes () =
    test "a closure is kept while it can run, and no longer" <| fun () ->
        let x = leaf 1.0
        let isHeld = watched (fun held -> x.register_hook(fun _ -> GC.KeepAlive held; None).Dispose())
        isHeld () |> equal true
        x.Dispose()
        isHeld () |> equal false

    test "a closure is let go with a tensor that is collected" <| fun () ->
        let isHeld = watched (fun held -> (leaf 1.0).register_hook (fun _ -> GC.KeepAlive held; None) |> ignore)
        isHeld () |> equal false

    test "a failed call lets go of its closure and its exception" <| fun () ->
        let failing (held: obj) _ : Tensor list =
            let problem = Exception()
            problem.Data["held"] <- held
            raise problem

        let isHeld = watched (fun held -> caught (fun () -> torch.checkpoint (failing held, [ leaf 1.0 ])) |> ignore)
        isHeld () |> equal false

    test "many threads, under collection" <| fun () ->
        let before = settled ()

        let work worker =
            for round in 1..50 do
                let x = leaf (float worker)
                x.register_hook (fun _ -> (if round % 25 = 0 then GC.Collect()); None) |> ignore
                (cube x).backward ()
                x.grad().Value |> holds [ 1 ] [ float (3 * worker * worker) ]
                caught (fun () -> torch.checkpoint ((fun _ -> raise (Own worker)), [ x ])) |> equal (Own worker)

        let start worker = Task.Factory.StartNew((fun () -> work worker), TaskCreationOptions.LongRunning)
        require (Task.WaitAll(Array.map start [| 1..8 |], TimeSpan.FromMinutes 3.0)) "they hang"
        settled () |> equal before

let run () =
    test "a mode that a callback never ends stays inside it" <| fun () ->
        torch.profile (fun () -> torch.no_grad () |> ignore) |> ignore
        torch.is_grad_enabled () |> equal true

    errors ()
    lifetimes ()
