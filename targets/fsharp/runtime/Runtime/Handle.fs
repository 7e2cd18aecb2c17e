// Handles, and the garbage collector as the backstop for those that nothing releases.
namespace Atenbind

open System
open System.Buffers
open System.Diagnostics
open System.Runtime
open System.Runtime.CompilerServices
open System.Runtime.InteropServices
open System.Threading

/// A tensor or another object of libtorch. It is released by Dispose, by the end of its scope, or
/// at last by the garbage collector. Using it after that raises a TorchException.
[<AbstractClass>]
type Handle =
    val internal Id: uint64

    /// Whether the collector may release it: it was made in no scope or has left one, and is not disposed.
    val mutable internal IsWatched: bool

    internal new(id: uint64, scoped: bool) as handle =
        { Id = id; IsWatched = false }
        then
            if not scoped then
                handle.LeaveToCollector()

    member internal handle.LeaveToCollector() : unit =
        if not handle.IsWatched && handle.Id <> 0UL then
            handle.IsWatched <- true
            Ledgers.Own.Add handle

    /// Releases it now. Doing so again does nothing.
    member handle.Dispose() : unit =
        if handle.Id <> 0UL then
            Native.atb_free handle.Id |> ignore
            handle.IsWatched <- false

    interface IDisposable with
        member handle.Dispose() = handle.Dispose()

/// A handle's id, which can still be read once the handle is unreachable. Zero is none.
and [<Struct; NoComparison; NoEquality>] internal Entry =
    val mutable Id: uint64
    val mutable Owner: WeakGCHandle<Handle>

/// The handles that one thread has left to the collector. A finalizer for each would cost more than
/// a small operator does, so they have weak references, which are used again and again.
///
/// That thread adds entries with no lock, and only it moves them. Any thread may free what is abandoned.
and [<Sealed; AllowNullLiteral>] internal Ledger() =
    [<Literal>]
    static let LeastBatch = 256

    [<Literal>]
    static let MostBatch = 262_144

    /// The nanoseconds of a young collection that each handle may cost.
    [<Literal>]
    static let PauseForEach = 80.0

    /// Fewer than glibc's malloc keeps at hand of one size.
    [<Literal>]
    static let Few = 4

    let mutable entries = Array.empty<Entry>
    let mutable count = 0

    // The entries before this one have outlived a collection, so a young one cannot find them abandoned.
    let mutable firstYoung = 0

    // How many young entries pay for a collection, and the count at which to look at them.
    let mutable batch = LeastBatch
    let mutable limit = 0

    // How many young and older collections there had been at the last look.
    let mutable youngSeen = 0
    let mutable oldSeen = 0

    // What this thread has found abandoned, and frees a few at a time, so that malloc gives the next tensors that
    // memory from its quickest lists. Any thread may free them sooner: to do so twice is harmless.
    let mutable doomed = Array.empty<uint64>
    let mutable waiting = 0
    let mutable isDoomedFreed = false

    /// Drops the entries of freed handles. Their weak references go to the end, for later ones.
    let compact (first: int) =
        let mutable kept = first
        let mutable owner = Unchecked.defaultof<Handle>

        for place in first .. count - 1 do
            let entry = entries[place]

            if entry.Id <> 0UL && (not (entry.Owner.TryGetTarget &owner) || owner.IsWatched) then
                entries[place] <- entries[kept]
                entries[kept] <- entry
                kept <- kept + 1

        count <- kept

    /// Moves the ids of abandoned handles from the entries to an array, and returns their number.
    let takeAbandoned (first: int) (last: int) (ids: Span<uint64>) =
        let mutable found = 0
        let mutable owner = Unchecked.defaultof<Handle>

        for place in first .. last - 1 do
            let entry = &entries[place]

            if entry.Id <> 0UL && not (entry.Owner.TryGetTarget &owner) then
                ids[found] <- entry.Id
                entry.Id <- 0UL
                found <- found + 1

        found

    let free (ids: uint64[]) (first: int) (count: int) =
        if count > 0 then
            use start = fixed &ids[first]
            Native.atb_free_many (start, int64 count)

    let freeDoomed (most: int) =
        let count = min most waiting
        waiting <- waiting - count
        free doomed waiting count

    /// .NET sees only the small wrappers, and would let a million tensors die before it collected, so that each
    /// new one took cold memory. This keeps them few enough for the cache, as far as collections are cheap.
    let collectYoung () =
        let start = Stopwatch.GetTimestamp()
        Ledgers.CollectYoung()
        let pause = (Stopwatch.GetElapsedTime start).TotalNanoseconds
        batch <- Math.Clamp(int (pause / PauseForEach), LeastBatch, MostBatch)

    let isOld (place: int) =
        match entries[place].Owner.TryGetTarget() with
        | true, owner -> GC.GetGeneration owner > 0
        | _ -> false

    /// Acts on what the collections since the last look have found.
    let review () =
        let first = if oldSeen = GC.CollectionCount 1 then firstYoung else 0
        youngSeen <- GC.CollectionCount 0
        oldSeen <- GC.CollectionCount 1

        if doomed.Length < waiting + count - first then
            Array.Resize(&doomed, waiting + count - first)

        waiting <- waiting + takeAbandoned first count (doomed.AsSpan waiting)
        isDoomedFreed <- false
        firstYoung <- first
        compact first

        while firstYoung < count && isOld firstYoung do
            firstYoung <- firstYoung + 1

    let tidy () =
        freeDoomed waiting
        if youngSeen = GC.CollectionCount 0 then compact firstYoung else review ()

        // The other modes are a program's way to ask for no pauses.
        if count - firstYoung > batch / 2 && GCSettings.LatencyMode <= GCLatencyMode.Interactive then
            collectYoung ()
            review ()

        limit <- firstYoung + max batch (2 * (count - firstYoung))

        if limit > entries.Length || limit < entries.Length / 8 then
            for place in 2 * limit .. entries.Length - 1 do
                entries[place].Owner.Dispose()

            Array.Resize(&entries, 2 * limit)

    member val Thread = Thread.CurrentThread with get, set

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    member private ledger.Tidy() : unit = lock ledger tidy

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    member private _.FreeFew() : unit = freeDoomed Few

    member ledger.Add(handle: Handle) : unit =
        // First, because the deleter of a DLPack tensor may add entries.
        if waiting > 0 && count % Few = 0 then
            ledger.FreeFew()

        if count >= limit then
            ledger.Tidy()

        let entry = &entries[count]

        if entry.Owner.IsAllocated then
            entry.Owner.SetTarget handle
        else
            entry.Owner <- new WeakGCHandle<Handle>(handle, trackResurrection = false)

        entry.Id <- handle.Id
        Volatile.Write(&count, count + 1)

    /// Frees the abandoned handles. It waits for any other thread that is doing so, so that no collection ends
    /// while memory is still on its way back.
    member ledger.Sweep(whole: bool) : unit =
        lock ledger <| fun () ->
            let first, last = (if whole then 0 else firstYoung), Volatile.Read &count
            let ids = ArrayPool<uint64>.Shared.Rent(last - first)
            free ids 0 (takeAbandoned first last (Span ids))
            ArrayPool<uint64>.Shared.Return ids

            if not isDoomedFreed then
                isDoomedFreed <- true
                free doomed 0 waiting

/// Every ledger. None is ever dropped: a new thread takes over that of one that has ended.
and [<AbstractClass; Sealed>] internal Ledgers private () =
    [<ThreadStatic; DefaultValue>]
    static val mutable private own: Ledger

    static let all = ResizeArray<Ledger>()
    static let mutable begun = 0

    static member Own: Ledger =
        match Ledgers.own with
        | null -> Ledgers.Open()
        | own -> own

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    static member private Open() : Ledger =
        lock all <| fun () ->
            if all.Count = 0 then
                Sentinel.Post()

            match all.Find(fun ledger -> not ledger.Thread.IsAlive) with
            | null ->
                Ledgers.own <- Ledger()
                all.Add Ledgers.own
            | ledger ->
                ledger.Thread <- Thread.CurrentThread
                Ledgers.own <- ledger

        Ledgers.own

    static member CollectYoung() : unit =
        Interlocked.Increment &begun |> ignore
        GC.Collect 0

    /// How many collections no ledger began.
    static member OtherCollections: int = GC.CollectionCount 0 - begun

    static member Sweep(whole: bool) : unit =
        for ledger in lock all all.ToArray do
            ledger.Sweep whole

/// Garbage whose finalizer sweeps the ledgers after each collection. After a young one that a ledger began, each
/// thread sweeps its own instead, while that memory is in its cache.
and [<Sealed>] internal Sentinel private () =
    static let mutable othersSeen = 0
    static let mutable oldSeen = 0

    // Not inlined, so that nothing keeps it alive.
    [<MethodImpl(MethodImplOptions.NoInlining)>]
    static member Post() : unit = Sentinel() |> ignore

    override _.Finalize() =
        Sentinel.Post()
        let others, old = Ledgers.OtherCollections, GC.CollectionCount 1

        if others <> othersSeen || old <> oldSeen then
            Ledgers.Sweep(whole = (old <> oldSeen))
            othersSeen <- others
            oldSeen <- old
