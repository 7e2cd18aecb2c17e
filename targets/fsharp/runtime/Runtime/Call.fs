namespace Atenbind

open System
open System.Runtime.CompilerServices
open System.Runtime.InteropServices
open System.Text
open Microsoft.FSharp.NativeInterop

module internal Pinned =
    let array<'T> (length: int) : 'T[] = GC.AllocateUninitializedArray<'T>(length, pinned = true)

    let start (items: 'T[]) : nativeptr<'T> =
        let first = &MemoryMarshal.GetArrayDataReference items
        NativePtr.ofVoidPtr (Unsafe.AsPointer(&first))

/// An array of these needs no check of the type of what is stored in it.
[<Struct; NoComparison; NoEquality>]
type internal Held = { Item: obj }

/// One call to the shim: Start, a method for each argument, Run, and then a Take for each result.
/// A thread uses the same one again and again, so that a call allocates only its results.
[<Sealed; AllowNullLiteral>]
type internal Call private () =
    [<Literal>]
    static let RoomSize = 2048

    [<ThreadStatic; DefaultValue>]
    static val mutable private reusable: Call

    // The main thread may never have called the shim, which then cannot see it begin to exit.
    static let exitHook = lazy AppDomain.CurrentDomain.ProcessExit.Add(fun _ -> Native.atb_prepare_exit ())

    let mutable busy = false
    let mutable name: string = null
    let mutable functionId = 0UL
    let mutable arguments = Pinned.array<Slot> 32
    let mutable given = 0
    let mutable results = Pinned.array<Slot> 16
    let mutable taken = 0
    let mutable scoped = false

    // Holds the contents of lists and strings.
    let room = Pinned.array<int64> (RoomSize / 8)
    let mutable used = 0

    // What the garbage collector must leave alone until the call returns.
    let mutable held = Array.zeroCreate<Held> 32
    let mutable holding = 0

    let pins = ResizeArray<Pin>()

    // Each attempt needs tokens of its own, so these are the places and the values of the loans.
    let loans = ResizeArray<struct (int * obj)>()

    // Whether there are any pins or loans.
    let mutable lends = false

    /// The one that callbacks use while this one runs.
    member val private Inner: Call = null with get, set

    member private _.Busy = busy

    member private _.Reset(id: uint64) =
        busy <- true
        name <- null
        functionId <- id
        given <- 0
        used <- 0

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    static member private Renew() : Call =
        Loader.ensureLoaded ()
        exitHook.Force()
        Collector.Offer()
        Call.reusable <- Call()
        Call.reusable

    [<MethodImpl(MethodImplOptions.AggressiveInlining)>]
    static member Start(id: uint64) : Call =
        let own = Call.reusable

        // It is busy if a lazy sequence among its arguments calls an operator, or has raised.
        let call = if isNull own || own.Busy then Call.Renew() else own
        call.Reset id
        call

    /// Sets the thread's call aside, so that each callback need not make a new one.
    static member Suspend() : Call =
        let outer = Call.reusable

        if not (isNull outer) then
            Call.reusable <- outer.Inner

        outer

    static member Resume(outer: Call) : unit =
        if not (isNull outer) then
            outer.Inner <- Call.reusable
            Call.reusable <- outer

    /// Gives the errors of an internal function the name that the caller knows.
    member call.As(known: string) : Call =
        name <- known
        call

    [<MethodImpl(MethodImplOptions.AggressiveInlining)>]
    member private _.Hold(item: obj) : unit =
        if holding = held.Length then
            Array.Resize(&held, 2 * holding)

        held[holding] <- { Item = item }
        holding <- holding + 1

    /// Memory that stays in place until the call returns.
    member call.Reserve<'T when 'T: unmanaged>(count: int) : nativeptr<'T> =
        let words = Checked.int ((int64 count * int64 sizeof<'T> + 7L) / 8L)

        if words < room.Length - used then
            used <- used + words
            NativePtr.add (Pinned.start room) (used - words) |> NativePtr.toVoidPtr |> NativePtr.ofVoidPtr
        else
            let more = Pinned.array<int64> words
            call.Hold more
            Pinned.start more |> NativePtr.toVoidPtr |> NativePtr.ofVoidPtr

    [<MethodImpl(MethodImplOptions.AggressiveInlining)>]
    member call.OfHandle(handle: Handle) =
        if obj.ReferenceEquals(handle, null) then
            Slot(Tag.Handle, 0L, 0L)
        else
            if handle.IsWatched then
                call.Hold handle

            Slot(Tag.Handle, int64 handle.Id, 0L)

    member call.OfString(text: string) =
        if isNull text then
            Slot(Tag.None, 0L, 0L)
        else
            let size = Encoding.UTF8.GetByteCount text
            let data = call.Reserve<byte> size
            Encoding.UTF8.GetBytes(text.AsSpan(), Span<byte>(NativePtr.toVoidPtr data, size)) |> ignore
            Slot(Tag.String, int64 (NativePtr.toNativeInt data), int64 size)

    /// The pin is released when the call returns.
    member _.OfPinned(pin: Pin, size: int64) =
        pins.Add pin
        lends <- true
        Slot(Tag.Bytes, pin.Address, size)

    member call.OfBytes(data: ReadOnlyMemory<byte>) = call.OfPinned(Pin(data.Pin()), int64 data.Length)

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    member private _.Widen() : unit =
        let more = Pinned.array<Slot> (2 * given)
        arguments.CopyTo(more, 0)
        arguments <- more

    [<MethodImpl(MethodImplOptions.AggressiveInlining)>]
    member call.Add(argument: Slot) : Call =
        if given = arguments.Length then
            call.Widen()

        arguments[given] <- argument
        given <- given + 1
        call

    /// Passes a value that the shim may keep after the call.
    member call.Loan(value: obj) : Call =
        loans.Add(struct (given, value))
        lends <- true
        call.Add(Slot(Tag.None, 0L, 0L))

    [<MethodImpl(MethodImplOptions.NoInlining)>]
    member private _.BeginLoans() : unit =
        for struct (place, value) in loans do
            arguments[place] <- Loans.Lend value

    [<MethodImpl(MethodImplOptions.AggressiveInlining)>]
    member private call.Attempt(flags: byref<uint64>) : nativeint =
        let block = Block.Current

        if lends then
            call.BeginLoans()

        let mutable frame =
            { Function = functionId
              Scope = Block.ScopeOf block
              Modes = Block.ModesOf block
              Arguments = Pinned.start arguments
              Results = Pinned.start results
              Flags = 0UL }

        let error = Native.atb_call &&frame
        flags <- frame.Flags
        error

    member private _.EndLoans() =
        for pin in pins do
            pin.Release()

        pins.Clear()
        loans.Clear()
        lends <- false

    member private _.Raise(error: nativeint) : unit =
        match Loans.CauseOf error with
        | null -> raise (TorchException.Of(error, name))
        | cause ->
            Native.atb_error_free error
            Loans.TakeBack()
            cause.Throw()

    member private _.LetGo(flags: uint64) : unit =
        for place in 0 .. holding - 1 do
            held[place] <- { Item = null }

        holding <- 0
        taken <- 0
        scoped <- flags &&& Flag.Scoped <> 0UL

    /// Ends a call that failed, lent something, or came back with a request from the shim.
    [<MethodImpl(MethodImplOptions.NoInlining)>]
    member private call.Settle(firstError: nativeint, firstFlags: uint64) : unit =
        let mutable error = firstError
        let mutable flags = firstFlags

        if error <> 0n && flags &&& Flag.Retry <> 0UL && isNull (Loans.CauseOf error) then
            Native.atb_error_free error
            Collector.CollectOrWait()
            error <- call.Attempt &flags

        call.LetGo flags
        call.EndLoans()

        if flags &&& Flag.Returned <> 0UL then
            Loans.TakeBack()

        if flags &&& (Flag.Collect ||| Flag.Wait) <> 0UL then
            Collector.CollectOrWait()

        // Only now, because unpinning may run a MemoryManager's code, which could make calls over these results.
        busy <- false

        if error <> 0n then
            call.Raise error

    /// Calls the function, which has `count` results, or raises its error.
    member call.Run(count: int) : Call =
        if count > results.Length then
            results <- Pinned.array<Slot> count

        let mutable flags = 0UL
        let error = call.Attempt &flags

        if error <> 0n || lends || flags &&& (Flag.Returned ||| Flag.Collect ||| Flag.Wait) <> 0UL then
            call.Settle(error, flags)
        else
            call.LetGo flags
            busy <- false

        call

    /// Calls a function that has no results of its own.
    member call.Run() : unit = call.Run 0 |> ignore

    /// Whether a scope owns the results.
    member _.Scoped = scoped

    member _.Take() : Slot =
        taken <- taken + 1
        results[taken - 1]

    /// The result that Take would give.
    member _.Next: Slot = results[taken]
