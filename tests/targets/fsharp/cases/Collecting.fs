/// The hazards of weak references that are used again, and of the collections that the binding begins.
module Collecting

open System
open System.Runtime
open System.Threading
open Atenbind

let private litter count =
    inOwnFrame <| fun () ->
        let x = torch.ones 1

        for _ in 1..count do
            x.add x |> ignore

let private inThread (body: unit -> unit) =
    let thread = Thread body
    thread.Start()
    thread

let run () =
    test "small garbage goes long before the budget" <| fun () ->
        let before = settled ()
        litter 400_000
        let left = torch.live_handles () - before
        require (left < 300_000L) $"{left} handles are left"
        settled () |> equal before

    test "a tensor kept among garbage stays, and keeps no other" <| fun () ->
        let before = settled ()

        inOwnFrame <| fun () ->
            let kept =
                Array.init 300 <| fun number ->
                    litter 99
                    torch.ones(1).Dispose()
                    torch.tensor [ number ]

            settled () |> equal (before + 300L)
            kept |> Array.iteri (fun number -> holds [ 1 ] [ number ])

        settled () |> equal before

    test "garbage is freed while its thread is idle, and after it has ended" <| fun () ->
        let before = settled ()
        use meeting = new Barrier 2

        let idle =
            inThread <| fun () ->
                litter 5000
                meeting.SignalAndWait()
                meeting.SignalAndWait()
                litter 5000

        meeting.SignalAndWait()
        let whileIdle = settled ()
        meeting.SignalAndWait()
        idle.Join()
        (whileIdle, settled ()) |> equal (before, before)

    test "a tensor outlives its thread, whose ledger another takes over" <| fun () ->
        let kept = ResizeArray()

        for number in 1..20 do
            let work () =
                kept.Add(torch.tensor [ number ])
                litter 1000

            (inThread work).Join()

        settled () |> ignore
        torch.cat kept |> holds [ 20 ] [ 1..20 ]

    test "sweeps race with threads that make, keep and dispose" <| fun () ->
        let before = settled ()

        let count _ =
            let mutable sum = torch.zeros 1

            for round in 1..20_000 do
                let old = sum
                sum <- (old + 2) - 1

                if round % 3 = 0 then
                    old.Dispose()

                if round % 500 = 0 then
                    GC.Collect(round / 500 % 3)

            int sum

        Array.Parallel.init 4 count |> equal (Array.create 4 20_000)
        settled () |> equal before

    test "no collection is begun for what is disposed, or where pauses are unwelcome" <| fun () ->
        let x = torch.ones 1
        settled () |> ignore
        let before = GC.CollectionCount 0

        for _ in 1..5000 do
            x.add(x).Dispose()

        GC.CollectionCount 0 |> equal before
        GC.TryStartNoGCRegion(32L <<< 20) |> equal true
        litter 20_000
        GCSettings.LatencyMode |> equal GCLatencyMode.NoGCRegion
        GC.EndNoGCRegion()
