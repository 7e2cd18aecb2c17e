module Memory

open System
open Atenbind

let private residentMB () = Environment.WorkingSet >>> 20

let private grewLessThan limit start =
    require (residentMB () - start < limit) $"grew from {start} to {residentMB ()} MB"

let private millionCalls () =
    let x, freed, wrong = torch.ones [ 2 ], torch.ones [ 2 ], torch.ones [ 3 ]
    freed.Dispose()

    let rounds count =
        for round in 1..count do
            x.add(x).Dispose()
            errorOf (fun () -> x.add (if round % 10 = 0 then wrong else freed)) |> ignore

            // How much garbage .NET lets pile up depends on the processor's cache.
            if round % 10_000 = 0 then
                settled () |> ignore

    rounds 100_000
    let start = residentMB ()
    rounds 400_000
    grewLessThan 16L start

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

    test "a million calls, half of them failing" millionCalls

    test "4 MB tensors never freed" <| fun () ->
        let heap = Array.create (100 <<< 20) 1uy
        let start = residentMB ()

        for _ in 1..20_000 do
            torch.ones([ 1 <<< 20 ]).view [ 1024; 1024 ] |> ignore
            grewLessThan 1024L start

        GC.KeepAlive heap
