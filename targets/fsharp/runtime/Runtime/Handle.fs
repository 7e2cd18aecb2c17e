namespace Atenbind

open System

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
