namespace Atenbind

open System
open System.Threading

/// Collects when the shim asks, one collection at a time. It frees the abandoned handles itself, since
/// the finalizer thread may be in a finalizer that waits for this collection, or for its caller's lock.
[<AbstractClass; Sealed>]
type internal Collector private () =
    static let collecting = obj ()
    static let mutable finished = 0L

    // A function that the shim lets go of may hold the last reference to more handles.
    static member private Collect(rounds: int) : unit =
        GC.Collect()
        Ledgers.Sweep(whole = true)

        if Loans.TakeBack() && rounds > 1 then
            Collector.Collect(rounds - 1)

    /// Collects, unless another thread's collection ends first.
    static member CollectOrWait() =
        let before = Volatile.Read &finished

        lock collecting <| fun () ->
            if finished = before then
                Loans.TakeBack() |> ignore
                Collector.Collect 3
                Native.atb_collected ()
                finished <- finished + 1L
