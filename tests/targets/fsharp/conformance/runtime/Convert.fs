/// Between the protocol's dynamic values and the declared types of the binding's members.
module Convert

open System
open Microsoft.FSharp.Reflection
open Atenbind

/// Runs a callback, whose body the kit gives. The loop sets it.
let mutable serve: int64 -> Value list -> Value = Unchecked.defaultof<_>

let private isA (definition: Type) (target: Type) =
    target.IsGenericType && target.GetGenericTypeDefinition() = definition

let private union (target: Type) name fields =
    FSharpValue.MakeUnion(FSharpType.GetUnionCases target |> Array.find (fun case -> case.Name = name), fields)

let private arrayOf (element: Type) (items: obj list) : obj =
    let array = Array.CreateInstance(element, items.Length)
    items |> List.iteri (fun index item -> array.SetValue(item, index))
    array

let rec ofResult (result: obj) : Value =
    let firstField () = ofResult (FSharpValue.GetUnionFields(result, result.GetType()) |> snd |> Array.exactlyOne)

    match result with
    | null -> Value.None
    | :? Value as value -> value
    | :? Tensor as tensor -> if tensor.is_absent then Value.None else Value.Tensor tensor
    | :? Handle as handle -> Value.Object handle
    | :? bool as flag -> Value.Bool flag
    | :? int64 as number -> Value.Int number
    | :? float as number -> Value.Float number
    | :? Numerics.Complex as number -> Value.Complex number
    | :? string as text -> Value.String text
    | :? Device as device -> Value.Device device
    | :? Enum as choice -> Value.Int(System.Convert.ToInt64 choice)
    | :? Scalar -> firstField ()
    | :? Collections.IDictionary as entries ->
        Value.Dict [ for key in entries.Keys -> ofResult key, ofResult entries[key] ]
    | :? Collections.IEnumerable as items -> Value.List [ for item in items -> ofResult item ]
    | _ when isA typedefof<option<_>> (result.GetType()) -> firstField ()
    | _ -> Value.Tuple [ for item in FSharpValue.GetTupleFields result -> ofResult item ]

let rec toArgument (target: Type) (value: Value) : obj =
    let inner () = if target.IsArray then target.GetElementType() else target.GenericTypeArguments[0]
    let isOptional target = isA typedefof<Optional<_>> target

    match value with
    | _ when target = typeof<Value> -> value
    | Value.None when isOptional target -> union target "None" [||]
    | Value.None when not (isA typedefof<option<_>> target && (isOptional (inner ()) || inner () = typeof<Value>)) ->
        null
    | _ when isA typedefof<option<_>> target || isOptional target ->
        union target "Some" [| toArgument (inner ()) value |]
    | Value.Bool flag when target = typeof<Scalar> -> Scalar.Bool flag
    | Value.Int number when target = typeof<Scalar> -> Scalar.Int number
    | Value.Float number when target = typeof<Scalar> -> Scalar.Float number
    | Value.Complex number when target = typeof<Scalar> -> Scalar.Complex number
    | Value.List items
    | Value.Tuple items ->
        if target = typeof<Ints> then
            Ints.op_Implicit [| for item in items -> item.AsInt |]
        elif target = typeof<int list> then
            [ for item in items -> Checked.int item.AsInt ]
        elif FSharpType.IsTuple target then
            let members = Array.map2 toArgument (FSharpType.GetTupleElements target) (List.toArray items)
            FSharpValue.MakeTuple(members, target)
        else
            arrayOf (inner ()) (List.map (toArgument (inner ())) items)
    | Value.Dict entries ->
        let pair (key, item) =
            let parts = Array.map2 toArgument (inner ()).GenericTypeArguments [| key; item |]
            (inner ()).GetConstructors().[0].Invoke parts

        arrayOf (inner ()) (List.map pair entries)
    | Value.Object(:? nn.AnyModule as layer) when not (target.IsInstanceOfType layer) ->
        let isCast (found: Reflection.MethodInfo) = found.Name.StartsWith "nn__as_" && found.ReturnType = target
        let cast = typeof<Tensor>.Assembly.GetType("Atenbind.NnFunctions").GetMethods() |> Array.find isCast
        cast.Invoke(null, Reflection.BindingFlags.DoNotWrapExceptions, null, [| layer |], null)
    | Value.Int token when FSharpType.IsFunction target -> callback token [] target
    | Value.Int number when target.IsEnum -> Enum.ToObject(target, number)
    | Value.Int number when target = typeof<float> -> float number
    | Value.Int seed when target = typeof<Generator> -> torch.new_generator seed
    | Value.Tensor tensor when target = typeof<Storage> -> tensor.storage ()
    | Value.Tensor data when target = typeof<ReadOnlyMemory<byte>> -> ReadOnlyMemory(data.to_array<byte> ())
    | Value.Device device when target = typeof<Stream> -> torch.current_stream device
    | _ -> FSharpValue.GetUnionFields(value, typeof<Value>) |> snd |> Array.exactlyOne

/// A curried function, which has been given some arguments so far.
and private callback token (given: Value list) (target: Type) : obj =
    if FSharpType.IsFunction target then
        let input, output = FSharpType.GetFunctionElements target
        let added argument = if input = typeof<unit> then [] else [ ofResult argument ]
        FSharpValue.MakeFunction(target, fun argument -> callback token (given @ added argument) output)
    else
        toArgument target (serve token given)

/// Replaces each part for which `change` gives a value.
let rec rewrite (change: Value -> Value option) (value: Value) : Value =
    match change value, value with
    | Some changed, _ -> changed
    | _, Value.List items -> Value.List(List.map (rewrite change) items)
    | _, Value.Tuple items -> Value.Tuple(List.map (rewrite change) items)
    | _, Value.Dict entries -> Value.Dict [ for key, item in entries -> key, rewrite change item ]
    | _ -> value
