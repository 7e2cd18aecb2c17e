// Scopes and modes. They follow a task from thread to thread, and every call passes them on.
namespace Atenbind

open System
open System.Threading

/// One block, in the chain of those that the running code is inside. A child task inherits the chain.
///
/// A block that ends where it began is *finished*: the children that outlive it keep its modes. One that is
/// disposed out of order, or while the code that entered it is still inside, is *revoked*, and counts no more.
[<Sealed; AllowNullLiteral>]
type internal Block private (outer: Block, ownScope: uint64, change: uint64 -> uint64) =
    static let current = AsyncLocal<Block>(Action<_>(fun switch -> Block.NoteSwitch switch))

    [<Literal>]
    static let Open = 0

    [<Literal>]
    static let Finished = 1

    [<Literal>]
    static let Revoked = 2

    let home = Environment.CurrentManagedThreadId
    let heldModes = change (Block.ModesOf outer)
    let mutable modes = heldModes
    let mutable parent = outer
    let mutable endings = 0

    [<VolatileField>]
    let mutable state = Open

    /// Whether the thread that entered it has gone on to other work, as it does when a task waits.
    [<VolatileField>]
    let mutable hasLeftHome = false

    do Native.atb_modes_hold heldModes

    member private _.Parent = parent
    member private _.State = state
    member private _.Change = change
    member private _.Modes = modes
    member _.OwnScope = ownScope

    static member Current = current.Value

    member private _.NoteLeaving() : unit =
        if home = Environment.CurrentManagedThreadId then
            hasLeftHome <- true

    static member private NoteSwitch(switch: AsyncLocalValueChangedArgs<Block>) : unit =
        let mutable block = if switch.ThreadContextChanged then switch.PreviousValue else null

        while not (isNull block) do
            block.NoteLeaving()
            block <- block.Parent

    /// The first in a chain whose state is at most this one.
    static member private First(block: Block, state: int) : Block =
        if not (isNull block) && block.State > state then Block.First(block.Parent, state) else block

    static member private IsIntact(block: Block) : bool =
        isNull block || block.State = Finished || (block.State = Open && Block.IsIntact block.Parent)

    static member ModesOf(block: Block) : uint64 =
        if isNull block then 0UL
        elif Block.IsIntact block then block.Modes
        elif block.State = Revoked then Block.ModesOf block.Parent
        else block.Change(Block.ModesOf block.Parent)

    static member ScopeOf(block: Block) : uint64 =
        if isNull block then 0UL
        elif block.OwnScope <> 0UL && block.State = Open then block.OwnScope
        else Block.ScopeOf block.Parent

    static member private Enter(scope, change) =
        let block = new Block(Block.First(current.Value, Finished), scope, change)
        current.Value <- block
        block

    static member EnterModes(change: uint64 -> uint64) : IDisposable =
        Loader.ensureLoaded ()
        Block.Enter(0UL, change)

    static member EnterScope() : Block =
        Loader.ensureLoaded ()
        Block.Enter(Native.atb_scope_open (Block.ScopeOf current.Value), id)

    /// Puts the running code in a scope that is the shim's to close, and in exactly these modes.
    static member EnterApart(scope: uint64, modes: uint64) : IDisposable =
        let outer, block = current.Value, new Block(null, scope, fun _ -> modes)
        current.Value <- block

        { new IDisposable with
            member _.Dispose() =
                block.Expire Finished
                current.Value <- outer }

    member private this.Expire(ending: int) : unit =
        modes <- Block.ModesOf this
        state <- ending
        Native.atb_modes_release heldModes

        // Tasks that start one another would otherwise make an endless chain.
        if ending = Finished then
            parent <- Block.First(parent, Open)

    member this.End() =
        if Interlocked.Increment &endings = 1 then
            let isInnermost = obj.ReferenceEquals(Block.First(current.Value, Finished), this)

            if isInnermost then
                current.Value <- Block.First(parent, Finished)

            let isAtHome = hasLeftHome || home = Environment.CurrentManagedThreadId
            this.Expire(if isInnermost && isAtHome then Finished else Revoked)

            if ownScope <> 0UL then
                Native.atb_scope_close ownScope |> ignore

    interface IDisposable with
        member this.Dispose() = this.End()

/// Owns the tensors and other objects that are made inside it, and releases them when it is disposed.
[<Sealed>]
type Scope internal (block: Block) =
    /// Lets a result outlive the scope, and returns it. It then lasts until the program drops it, or the
    /// enclosing scope ends.
    member _.keep<'T when 'T :> Handle>(result: 'T) : 'T =
        if not (isNull (box result)) then
            Native.atb_scope_keep (block.OwnScope, result.Id) |> ignore
            result.LeaveToCollector()

        result

    /// For state that a loop carries from one scope to the next: releases the old value, and keeps and
    /// returns the next. They may be the same object.
    member scope.replace<'T when 'T :> Handle>(old: 'T, next: 'T) : 'T =
        scope.Replace([ old ], [ next ])
        next

    /// The same for state of several parts. What is in both lists stays.
    member scope.replace<'T when 'T :> Handle>(old: 'T list, next: 'T list) : 'T list =
        scope.Replace(old, next)
        next

    /// The same for state of several parts. What is in both arrays stays.
    member scope.replace<'T when 'T :> Handle>(old: 'T[], next: 'T[]) : 'T[] =
        scope.Replace(old, next)
        next

    member private scope.Replace<'T when 'T :> Handle>(old: seq<'T>, next: seq<'T>) : unit =
        let staying = Collections.Generic.HashSet<obj>(next |> Seq.map (scope.keep >> box))

        for part in old do
            if not (isNull (box part) || staying.Contains part) then
                part.Dispose()

    interface IDisposable with
        member _.Dispose() = block.End()

/// libtorch's operators, and the functions around them.
[<AbstractClass; Sealed>]
type torch =
    /// Opens a scope: `use scope = torch.scope ()`.
    static member scope() : Scope = new Scope(Block.EnterScope())

    /// Takes a tensor or another object out of every scope, and returns it.
    static member unscope<'T when 'T :> Handle>(handle: 'T) : 'T =
        if not (isNull (box handle)) then
            Native.atb_unscope handle.Id |> ignore
            handle.LeaveToCollector()

        handle

    /// Stops autograd from recording until the end of the block: `use _ = torch.no_grad ()`.
    static member no_grad() : IDisposable =
        Block.EnterModes(fun modes -> Native.atb_modes_with_grad (modes, 0uy))

    /// Lets autograd record again until the end of the block.
    static member enable_grad() : IDisposable =
        Block.EnterModes(fun modes -> Native.atb_modes_with_grad (modes, 1uy))

    /// Turns inference mode on, or off, until the end of the block.
    static member inference_mode(?enabled: bool) : IDisposable =
        let enabled = Convert.ToByte(defaultArg enabled true)
        Block.EnterModes(fun modes -> Native.atb_modes_with_inference (modes, enabled))

    static member private Autocast(name: string, device_type: DeviceType, dtype: int64) : IDisposable =
        Block.EnterModes(fun modes ->
            let mutable changed = modes

            match Native.atb_modes_set_autocast (&changed, int64 device_type, dtype) with
            | 0n -> changed
            | error -> raise (TorchException.Of(error, name)))

    /// Runs the operators that suit it in a lower precision, until the end of the block.
    static member autocast(device_type: DeviceType, dtype: ScalarType) : IDisposable =
        // The shim would take this one for "off".
        if int dtype = -1 then
            raise (TorchException(ErrorKind.Value, "autocast", "-1 is not a ScalarType"))

        torch.Autocast("autocast", device_type, int64 dtype)

    /// Turns autocast off for a kind of device until the end of the block.
    static member no_autocast(device_type: DeviceType) : IDisposable = torch.Autocast("no_autocast", device_type, -1L)

    /// Runs a function whose operators autograd does not record. A task that it starts keeps the mode.
    static member no_grad<'T>(body: unit -> 'T) : 'T = using (torch.no_grad ()) (fun _ -> body ())

    /// Runs a function whose operators autograd records, even inside no_grad.
    static member enable_grad<'T>(body: unit -> 'T) : 'T = using (torch.enable_grad ()) (fun _ -> body ())

    /// Runs a function in inference mode.
    static member inference_mode<'T>(body: unit -> 'T) : 'T = using (torch.inference_mode ()) (fun _ -> body ())

    /// Runs a function with the operators that suit it in a lower precision.
    static member autocast<'T>(device_type: DeviceType, dtype: ScalarType, body: unit -> 'T) : 'T =
        using (torch.autocast (device_type, dtype)) (fun _ -> body ())

    /// Runs a function with autocast off for a kind of device.
    static member no_autocast<'T>(device_type: DeviceType, body: unit -> 'T) : 'T =
        using (torch.no_autocast device_type) (fun _ -> body ())
