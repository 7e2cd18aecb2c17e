// What the shim borrows from .NET: functions, exceptions and memory. A token is a GCHandle.
namespace Atenbind

open System
open System.Buffers
open System.Runtime.InteropServices
open System.Threading
open Microsoft.FSharp.NativeInterop

/// Keeps memory in place for a call, and then for each token that names it.
[<Sealed>]
type internal Pin(handle: MemoryHandle) =
    let mutable handle = handle
    let mutable users = 1

    member val Address = int64 (IntPtr handle.Pointer)

    member _.Retain() = Interlocked.Increment &users |> ignore

    member pin.Release() =
        if Interlocked.Decrement &users = 0 then
            GC.SuppressFinalize pin
            handle.Dispose()

    // For a call that was never run, because one of its later arguments raised.
    override _.Finalize() = handle.Dispose()

/// Something that the shim can call. It must not raise.
type internal Callback =
    abstract Enter: scope: uint64 * modes: uint64 -> unit

/// An atb_trampoline.
type internal Trampoline = delegate of token: nativeint * scope: uint64 * modes: uint64 -> unit

[<AbstractClass; Sealed>]
type internal Loans private () =
    static let enter (token: nativeint) scope modes =
        (GCHandle.FromIntPtr(token).Target :?> Callback).Enter(scope, modes)

    static let lender =
        let trampoline = Trampoline enter
        GCHandle.Alloc trampoline |> ignore // for ever, since the pointer does not keep it alive
        Marshal.GetFunctionPointerForDelegate trampoline

    /// An argument that keeps the value alive until the shim returns its token.
    static member Lend(value: obj) : Slot =
        match value with
        | :? Pin as pin -> pin.Retain()
        | _ -> ()

        Slot(Tag.Loan, int64 (GCHandle.ToIntPtr(GCHandle.Alloc value)), int64 lender)

    /// Lets go of what the shim no longer needs.
    static member TakeBack() : unit =
        let room = 64
        let tokens = NativePtr.stackalloc<uint64> room
        let mutable count = room

        while count = room do
            count <- int (Native.atb_take_returned (lender, tokens, int64 room))

            for index in 0 .. count - 1 do
                let mutable handle = GCHandle.FromIntPtr(nativeint (NativePtr.get tokens index))
                let value = handle.Target
                handle.Free()

                match value with
                | :? Pin as pin -> pin.Release()
                | _ -> ()

    /// What a callback raised, if that is why the call failed, or else null.
    static member CauseOf(error: nativeint) : Runtime.ExceptionServices.ExceptionDispatchInfo =
        match Native.atb_error_cause (error, lender) with
        | 0UL -> null
        | token -> downcast GCHandle.FromIntPtr(nativeint token).Target
