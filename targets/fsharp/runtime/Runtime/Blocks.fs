// Scopes and modes. They follow a task from thread to thread, and every call passes them on.
namespace Atenbind

open System
open System.Threading

/// One `use` block, in the chain of those that the running code is inside.
[<Sealed; AllowNullLiteral>]
type internal Block private (parent: Block, ownScope: uint64, change: uint64 -> uint64) =
    static let current = AsyncLocal<Block>()

    let modes = change (Block.ModesOf parent)

    [<VolatileField>]
    let mutable ended = false

    member private _.Parent = parent
    member private _.Ended = ended
    member private _.Change = change
    member private _.Modes = modes
    member _.OwnScope = ownScope

    static member Current = current.Value

    // A child task inherits the chain and may outlive any block in it, which must then count no more.
    static member private Live(block: Block) : Block =
        if not (isNull block) && block.Ended then Block.Live block.Parent else block

    static member private IsIntact(block: Block) : bool =
        isNull block || (not block.Ended && Block.IsIntact block.Parent)

    static member ModesOf(block: Block) : uint64 =
        if isNull block then 0UL
        elif Block.IsIntact block then block.Modes
        elif block.Ended then Block.ModesOf block.Parent
        else block.Change(Block.ModesOf block.Parent)

    static member ScopeOf(block: Block) : uint64 =
        if isNull block then 0UL
        elif block.OwnScope <> 0UL && not block.Ended then block.OwnScope
        else Block.ScopeOf block.Parent

    static member private Enter(scope, change) =
        let block = new Block(Block.Live current.Value, scope, change)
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
                block.Expire()
                current.Value <- outer }

    member private _.Expire() : unit = ended <- true

    member this.End() =
        ended <- true

        if obj.ReferenceEquals(current.Value, this) then
            current.Value <- Block.Live parent

        if ownScope <> 0UL then
            Native.atb_scope_close ownScope |> ignore

    interface IDisposable with
        member this.Dispose() = this.End()

/// Owns the tensors and other objects that are made inside it, and releases them when it is disposed.
[<Sealed>]
type Scope internal (block: Block) =
    /// Hands a result to the enclosing scope, or to the caller if there is none, and returns it.
    member _.keep<'T when 'T :> Handle>(result: 'T) : 'T =
        if not (isNull (box result)) && Native.atb_scope_keep (block.OwnScope, result.Id) <> 0uy then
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
        if not (isNull (box handle)) && Native.atb_unscope handle.Id <> 0uy then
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
