module Memory

open System
open Atenbind

let run () =
    test "the collector frees what is unreachable, and only that" <| fun () ->
        let before = settled ()
        Array.init 200 (fun _ -> torch.ones [ 1 ]) |> Array.iter _.Dispose() // their weak references get used again
        let held = torch.ones [ 1 ]
        inOwnFrame (fun () -> Array.init 200 (fun _ -> torch.ones [ 1 ]) |> ignore)
        settled () |> equal (before + 1L)
        held |> holds [ 1 ] [ 1f ]

    test "a tensor that a finalizer makes outlives the one that it disposes" <| fun () ->
        let made = ResizeArray()

        inOwnFrame <| fun () ->
            for round in 1..200 do
                let held = ref Unchecked.defaultof<Tensor>
                let own () = held.Value <- torch.ones [ 1 ]
                let finalize () = held.Value.Dispose(); made.Add(torch.ones [ 1 ])

                // Finalizers run in no stated order, so each of the two is made first in turn.
                if round % 2 = 0 then own ()
                let owner = Finalizable finalize
                if round % 2 = 1 then own ()
                GC.KeepAlive owner

        settled () |> ignore
        torch.cat made |> holds [ 200 ] (List.replicate 200 1f)

    test "state that a loop replaces" <| fun () ->
        use _ = torch.scope ()
        let constant = torch.tensor [ 7 ]
        let mutable state = [ torch.tensor [ 0 ]; constant ]
        let before = settled ()

        for _ in 1..50 do
            use scope = torch.scope ()
            state <- scope.replace (state, [ state[0] + 1; constant ])

        let count = state[0]
        let same = using (torch.scope ()) (fun scope -> scope.replace (count, count.add_ constant))
        let next = using (torch.scope ()) (fun scope -> scope.replace ([| same |], [| -same |]))
        next[0] |> holds [ 1 ] [ -57 ]
        fails ErrorKind.Handle "freed" count.relu
        torch.live_handles () |> equal before
