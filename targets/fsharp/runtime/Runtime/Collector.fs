// The garbage collector as the backstop for handles that nothing releases.
namespace Atenbind

open System
open System.Collections.Generic
open System.Runtime.InteropServices
open System.Threading

/// The handle of a backstop, which can still be read once that is unreachable.
[<Sealed>]
type internal Claim(backstop: obj) =
    let mutable owner = GCHandle.Alloc(backstop, GCHandleType.Weak)

    member val Id = 0UL with get, set
    member _.IsAbandoned = not owner.IsAllocated || isNull owner.Target
    member _.Close() = owner.Free()

/// Collects when the shim asks, one collection at a time. It frees the abandoned handles itself, since
/// the finalizer thread may be in a finalizer that waits for this collection, or for its caller's lock.
[<AbstractClass; Sealed>]
type internal Collector private () =
    static let claims = LinkedList<Claim>()
    static let collecting = obj ()

    // So that a collection does not end while a finalizer is still giving memory back.
    static let freeing = obj ()
    static let mutable finished = 0L

    static member Enrol(claim: Claim) = lock claims (fun () -> claims.AddLast claim)

    static member Withdraw(place: LinkedListNode<Claim>) =
        if place.Value.Id <> 0UL then
            lock freeing (fun () -> Native.atb_free place.Value.Id |> ignore)

        lock claims (fun () -> claims.Remove place)
        place.Value.Close()

    static member private Abandoned() =
        lock claims <| fun () ->
            [| for claim in claims do
                   if claim.Id <> 0UL && claim.IsAbandoned then
                       claim.Id |]

    // A function that the shim lets go of may hold the last reference to more handles.
    static member private Collect(rounds: int) : unit =
        GC.Collect()
        let abandoned = Collector.Abandoned()
        lock freeing (fun () -> abandoned |> Array.iter (Native.atb_free >> ignore))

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

/// Frees a handle when the garbage collector finds its owner unreachable. It is apart from the
/// owner because a finalizable object is slow to allocate: what a scope owns has none, and Dispose
/// hands it on to the thread's next tensor.
[<Sealed; AllowNullLiteral>]
type internal Backstop private () =
    [<ThreadStatic; DefaultValue>]
    static val mutable private spare: Backstop

    [<DefaultValue>]
    val mutable private place: LinkedListNode<Claim>

    [<DefaultValue>]
    val mutable private next: Backstop

    /// How many spares follow this one.
    [<DefaultValue>]
    val mutable private depth: int

    static member For(id: uint64) =
        let backstop =
            match Backstop.spare with
            | null ->
                let fresh = Backstop()
                fresh.place <- Collector.Enrol(Claim fresh)
                fresh
            | spare ->
                Backstop.spare <- spare.next
                spare.next <- null
                spare

        backstop.place.Value.Id <- id
        backstop

    member this.Retire() =
        let next = Backstop.spare
        this.place.Value.Id <- 0UL
        this.depth <- if isNull next then 0 else next.depth + 1

        // One that a finalizer disposes is about to be finalized itself, and would free its next handle.
        if this.depth < 64 && not this.place.Value.IsAbandoned then
            this.next <- next
            Backstop.spare <- this

    override this.Finalize() =
        if not (isNull this.place) then
            Collector.Withdraw this.place
