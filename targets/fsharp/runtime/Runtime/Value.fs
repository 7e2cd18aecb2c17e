namespace Atenbind

open System.Collections.Generic
open System.Runtime.CompilerServices

/// Finds keys in the entries of a dict. A long list of them gets an index, which lasts as long as it does.
[<AbstractClass; Sealed>]
type internal KeyIndex<'T when 'T: equality> private () =
    [<Literal>]
    static let LeastIndexed = 64

    static let indexes = ConditionalWeakTable<('T * 'T) list, Dictionary<'T, 'T>>()

    static let indexOf (entries: ('T * 'T) list) =
        let index = Dictionary<'T, 'T>()

        for key, item in entries do
            index.TryAdd(key, item) |> ignore

        index

    static member Find(entries: ('T * 'T) list, key: 'T) : 'T option =
        if Option.isNone (List.tryItem LeastIndexed entries) then
            entries |> List.tryFind (fst >> (=) key) |> Option.map snd
        else
            match indexes.GetOrAdd(entries, System.Func<_, _> indexOf).TryGetValue key with
            | true, item -> Some item
            | _ -> None

/// A value of any type, such as a checkpoint, or what TorchScript and torch.call_operator take and return.
/// Build one with Value.Of, and take it apart by matching, or with indices and the As properties.
[<RequireQualifiedAccess; NoComparison>]
type Value =
    /// Python's None.
    | None
    /// A truth value.
    | Bool of bool
    /// An integer, or a member of an enum.
    | Int of int64
    /// A real number.
    | Float of float
    /// A complex number.
    | Complex of System.Numerics.Complex
    /// A text.
    | String of string
    /// A device.
    | Device of Device
    /// A tensor.
    | Tensor of Tensor
    /// Python's list.
    | List of Value list
    /// Python's tuple.
    | Tuple of Value list
    /// Python's dict, in the order of its entries.
    | Dict of (Value * Value) list
    /// Any object but a tensor. A result is a ScriptObject, a Generator, a Storage or a Stream.
    | Object of Handle
    /// A result is this only if it is too large for Int.
    | Unsigned of uint64

    /// Wraps a plain `bool`.
    static member Of(flag: bool) = Bool flag

    /// Wraps a plain `int`.
    static member Of(number: int) = Int(int64 number)

    /// Wraps a plain `int64`.
    static member Of(number: int64) = Int number

    /// Wraps a plain `float`.
    static member Of(number: float) = Float number

    /// Wraps a plain `string`.
    static member Of(text: string) = String text

    /// Wraps a plain `Tensor`.
    static member Of(tensor: Tensor) = Tensor tensor

    /// Makes a list of values.
    static member Of(items: seq<Value>) = List [ yield! items ]

    /// Makes a list of tensors.
    static member Of(tensors: seq<Tensor>) = List [ for tensor in tensors -> Tensor tensor ]

    /// Makes a dict of named values.
    static member Of(entries: seq<string * Value>) = Dict [ for name, item in entries -> String name, item ]

    /// Makes a dict of named tensors, such as a module's state.
    static member Of(tensors: seq<KeyValuePair<string, Tensor>>) =
        Dict [ for entry in tensors -> String entry.Key, Tensor entry.Value ]

    /// Lets a call take a plain `bool` for it.
    static member op_Implicit(flag: bool) = Bool flag

    /// Lets a call take a plain `int` for it.
    static member op_Implicit(number: int) = Int(int64 number)

    /// Lets a call take a plain `int64` for it.
    static member op_Implicit(number: int64) = Int number

    /// Lets a call take a plain `float` for it.
    static member op_Implicit(number: float) = Float number

    /// Lets a call take a plain `string` for it.
    static member op_Implicit(text: string) = String text

    /// Lets a call take a plain `Tensor` for it.
    static member op_Implicit(tensor: Tensor) = Tensor tensor

    /// Lets a call take a plain `int list` for it.
    static member op_Implicit(numbers: int list) = List [ for number in numbers -> Int(int64 number) ]

    /// Lets a call take a plain `float list` for it.
    static member op_Implicit(numbers: float list) = List [ for number in numbers -> Float number ]

    /// Lets a call take a plain `OrderedDictionary<string, Tensor>` for it.
    static member op_Implicit(tensors: OrderedDictionary<string, Tensor>) : Value = Value.Of tensors

    member private value.Refuse<'T>(name: string, wanted: string) : 'T =
        let case, _ = Reflection.FSharpValue.GetUnionFields(value, typeof<Value>)
        raise (TorchException(ErrorKind.Type, name, $"the value is a Value.{case.Name}, not {wanted}"))

    /// The bool that it is. Any other value raises an error of kind Type.
    member value.AsBool: bool =
        match value with
        | Bool flag -> flag
        | _ -> value.Refuse("AsBool", "a bool")

    /// The integer that it is. Any other value raises an error of kind Type.
    member value.AsInt: int64 =
        match value with
        | Int number -> number
        | _ -> value.Refuse("AsInt", "an integer")

    /// The real number or the integer that it is. Any other value raises an error of kind Type.
    member value.AsFloat: float =
        match value with
        | Float number -> number
        | Int number -> float number
        | _ -> value.Refuse("AsFloat", "a real number")

    /// The string that it is. Any other value raises an error of kind Type.
    member value.AsString: string =
        match value with
        | String text -> text
        | _ -> value.Refuse("AsString", "a string")

    /// The tensor that it is. Any other value raises an error of kind Type.
    member value.AsTensor: Tensor =
        match value with
        | Tensor tensor -> tensor
        | _ -> value.Refuse("AsTensor", "a tensor")

    /// The items of a list or a tuple.
    member value.AsList: Value list =
        match value with
        | List items
        | Tuple items -> items
        | _ -> value.Refuse("AsList", "a list or a tuple")

    member private value.Entries(name: string) : (Value * Value) list =
        match value with
        | Dict entries -> entries
        | _ -> value.Refuse(name, "a dict")

    /// A dict of named tensors, such as a module's state.
    member value.AsTensors: OrderedDictionary<string, Tensor> =
        OrderedDictionary [ for name, item in value.Entries "AsTensors" -> KeyValuePair(name.AsString, item.AsTensor) ]

    member private value.Find(name: string, key: Value) : Value option =
        KeyIndex<Value>.Find(value.Entries name, key)

    /// The entry of a dict, if it has one of that name.
    member value.TryFind(name: string) : Value option = value.Find("TryFind", String name)

    /// The entry of a dict.
    member value.Item
        with get (name: string): Value =
            value.Find("[]", String name)
            |> Option.defaultWith (fun () -> raise (TorchException(ErrorKind.Index, "[]", $"there is no key '{name}'")))

    /// The item of a list or a tuple, or the entry of a dict whose keys are integers.
    member value.Item
        with get (place: int): Value =
            match value with
            | Dict _ -> value.Find("[]", Int(int64 place))
            | _ -> Seq.tryItem place value.AsList
            |> Option.defaultWith (fun () -> raise (TorchException(ErrorKind.Index, "[]", $"there is no item {place}")))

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

    let rec ofValue (call: Call) value : Slot =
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

    let rec toValue (call: Call) (slot: Slot) : Value =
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
