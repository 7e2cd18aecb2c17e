namespace Atenbind

open System
open System.Runtime.InteropServices
open System.Threading

/// An atb_collector.
type internal CollectorRound = delegate of unit -> int64

/// Collects when the shim asks, one collection at a time. It frees the abandoned handles itself, since
/// the finalizer thread may be in a finalizer that waits for this collection, or for its caller's lock.
[<AbstractClass; Sealed>]
type internal Collector private () =
    static let collecting = obj ()
    static let mutable finished = 0L

    // Unpinning runs a MemoryManager's code, and an exception must not unwind into C++.
    static let takeBack () =
        try
            Loans.TakeBack()
        with _ ->
            ()

    static let round =
        CollectorRound(fun () ->
            takeBack ()
            GC.Collect()
            Ledgers.Sweep(whole = true)
            takeBack ()
            let generations = GC.GetGCMemoryInfo(GCKind.FullBlocking).GenerationInfo
            generations[1].SizeAfterBytes + generations[2].SizeAfterBytes)

    static let offered =
        lazy
            GCHandle.Alloc round |> ignore // for ever, since the pointer does not keep it alive
            Native.atb_set_collector (Marshal.GetFunctionPointerForDelegate round)

    /// Gives the shim the collector. libtorch must have been loaded.
    static member Offer() : unit = offered.Force()

    /// Collects, unless another thread's collection ends first.
    static member CollectOrWait() =
        let before = Volatile.Read &finished

        lock collecting <| fun () ->
            if finished = before then
                Native.atb_collect ()
                finished <- finished + 1L
