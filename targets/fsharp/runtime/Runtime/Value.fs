namespace Atenbind

open System.Runtime.CompilerServices

/// A value of any type, as TorchScript and torch.call_operator take and return them.
[<RequireQualifiedAccess; NoComparison>]
type Value =
    | None
    | Bool of bool
    /// Also a member of an enum.
    | Int of int64
    | Float of float
    | Complex of System.Numerics.Complex
    | String of string
    | Device of Device
    | Tensor of Tensor
    | List of Value list
    | Tuple of Value list
    /// In the order of its entries.
    | Dict of (Value * Value) list
    /// Any object but a tensor. A result is a ScriptObject, a Generator, a Storage or a Stream.
    | Object of Handle
    /// A result is this only if it is too large for Int.
    | Unsigned of uint64

/// Turns tensors and values into a call's arguments, and its results into them.
[<AutoOpen>]
module internal ValueSlots =
    let private toTensor (call: Call) slot = new Tensor(Slot.toHandle slot, call.Scoped)

    let private toObject (call: Call) (slot: Slot) : Handle =
        match slot.Extra with
        | ObjectKind.Generator -> new Generator(uint64 slot.Word, call.Scoped)
        | ObjectKind.Storage -> new Storage(uint64 slot.Word, call.Scoped)
        | ObjectKind.Stream -> new Stream(uint64 slot.Word, call.Scoped)
        | _ -> new ScriptObject(uint64 slot.Word, call.Scoped)

    let rec private ofValue (call: Call) value : Slot =
        match value with
        | Value.None -> Slot(Tag.None, 0L, 0L)
        | Value.Bool flag -> Slot.ofBool flag
        | Value.Int number -> Slot.ofInt number
        | Value.Unsigned number -> Slot.ofUnsigned number
        | Value.Float number -> Slot.ofFloat number
        | Value.Complex number -> Slot.ofComplex number
        | Value.String text -> call.OfString text
        | Value.Device device -> Slot.ofDevice device
        | Value.Tensor tensor -> call.OfHandle tensor
        | Value.Object handle -> call.OfHandle handle
        | Value.List items -> ofValues call Tag.List items
        | Value.Tuple items -> ofValues call Tag.Tuple items
        | Value.Dict pairs -> ofValues call Tag.Dict (pairs |> List.collect (fun (key, item) -> [ key; item ]))

    and private ofValues call tag (items: seq<Value>) =
        RuntimeHelpers.EnsureSufficientExecutionStack()
        Slot.ofItems call tag items (ofValue call)

    let rec private toValue (call: Call) (slot: Slot) : Value =
        let items () = Slot.toItems (toValue call) slot |> List.ofArray

        match slot.Tag with
        | Tag.Bool -> Value.Bool(Slot.toBool slot)
        | Tag.Int -> Value.Int(Slot.toInt slot)
        | Tag.Unsigned -> Value.Unsigned(uint64 slot.Word)
        | Tag.Float -> Value.Float(Slot.toFloat slot)
        | Tag.Complex -> Value.Complex(Slot.toComplex slot)
        | Tag.String -> Value.String(Slot.toString slot)
        | Tag.Device -> Value.Device(Slot.toDevice slot)
        | Tag.Handle -> Value.Tensor(toTensor call slot)
        | Tag.Object -> Value.Object(toObject call slot)
        | Tag.List -> Value.List(items ())
        | Tag.Tuple -> Value.Tuple(items ())
        | Tag.Dict -> Value.Dict [ for pair in List.chunkBySize 2 (items ()) -> pair[0], pair[1] ]
        | _ -> Value.None

    type Call with
        member call.Tensor(tensor: Tensor) = call.Add(call.OfHandle tensor)
        member call.Any(value) = call.Add(ofValue call value)
        member call.AnyList(items) = call.Add(ofValues call Tag.List items)

        member call.TensorList(items: seq<Tensor>) =
            call.Add(Slot.ofItems call Tag.List items (fun item -> call.OfHandle item))

        member call.TensorOrNoneList(items: seq<Tensor option>) =
            call.AnyList(items |> Seq.map (Option.map Value.Tensor >> Option.defaultValue Value.None))

        member call.TakeTensor() = Tensor.Take call
        member call.TakeAny() = call.TakeWith(toValue call)
        member call.TakeAnyList() = call.TakeWith(Slot.toItems (toValue call))
        member call.TakeTensorList() = call.TakeWith(Slot.toItems (toTensor call))

        member call.TakeTensorOrNoneList() =
            call.TakeTensorList() |> Array.map (fun item -> if item.is_absent then None else Some item)
