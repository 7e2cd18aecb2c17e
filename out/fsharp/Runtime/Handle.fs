namespace Atenbind

open System

/// Frees a handle when the garbage collector finds its owner unreachable. It is apart from the
/// owner because a finalizable object is slow to allocate: what a scope owns has none, and Dispose
/// hands it on to the thread's next tensor.
[<Sealed; AllowNullLiteral>]
type internal Backstop private () =
    [<ThreadStatic; DefaultValue>]
    static val mutable private spare: Backstop

    [<DefaultValue>]
    val mutable private id: uint64

    [<DefaultValue>]
    val mutable private next: Backstop

    /// How many spares follow this one.
    [<DefaultValue>]
    val mutable private depth: int

    static member For(id: uint64) =
        let backstop =
            match Backstop.spare with
            | null -> Backstop()
            | spare ->
                Backstop.spare <- spare.next
                spare.next <- null
                spare

        backstop.id <- id
        backstop

    member this.Retire() =
        let next = Backstop.spare
        this.id <- 0UL
        this.depth <- if isNull next then 0 else next.depth + 1

        if this.depth < 64 then
            this.next <- next
            Backstop.spare <- this
        else
            GC.SuppressFinalize this

    override this.Finalize() =
        if this.id <> 0UL then
            Native.atb_free this.id |> ignore

/// A tensor or another object of libtorch. It is released by Dispose, by the end of its scope, or
/// at last by the garbage collector. Using it after that raises a TorchException.
[<AbstractClass>]
type Handle internal (id: uint64, scoped: bool) =
    let mutable backstop = if scoped || id = 0UL then null else Backstop.For id

    member internal _.Id = id
    member internal _.Backstop = backstop

    /// For when no scope owns the handle any more.
    member internal _.LeaveToCollector() = backstop <- Backstop.For id

    /// Releases it now. Doing so again does nothing.
    member _.Dispose() =
        // atb_free succeeds only once, so racing threads cannot both retire the backstop.
        if id <> 0UL && Native.atb_free id <> 0uy then
            match backstop with
            | null -> ()
            | retired ->
                backstop <- null
                retired.Retire()

    interface IDisposable with
        member this.Dispose() = this.Dispose()
