/// Between the protocol's dynamic values and the declared types of the binding's members.
module Convert

open System
open Microsoft.FSharp.Reflection
open Atenbind

let private isA (definition: Type) (target: Type) =
    target.IsGenericType && target.GetGenericTypeDefinition() = definition

let private union (target: Type) name fields =
    FSharpValue.MakeUnion(FSharpType.GetUnionCases target |> Array.find (fun case -> case.Name = name), fields)

let private scalar value =
    match value with
    | Value.Bool flag -> Scalar.Bool flag
    | Value.Int number -> Scalar.Int number
    | Value.Float number -> Scalar.Float number
    | Value.Complex number -> Scalar.Complex number
    | _ -> failwith $"{value} is not a number"

/// Whether the members that take `int list` can be given this value.
let fitsIntList value =
    let fits item =
        match item with
        | Value.Int number -> int64 (int number) = number
        | _ -> false

    match value with
    | Value.List items -> List.forall fits items
    | _ -> false

let rec toArgument (target: Type) (value: Value) : obj =
    let inner () = target.GenericTypeArguments[0]
    let integers items = [| for item in items -> toArgument typeof<int64> item :?> int64 |]

    match value with
    | Value.None when isA typedefof<Optional<_>> target -> union target "None" [||]
    | Value.None when not (isA typedefof<option<_>> target && isA typedefof<Optional<_>> (inner ())) -> null
    | _ when isA typedefof<option<_>> target || isA typedefof<Optional<_>> target ->
        union target "Some" [| toArgument (inner ()) value |]
    | _ when target = typeof<Scalar> -> scalar value
    | Value.List items when target = typeof<Ints> -> Ints.op_Implicit (integers items)
    | Value.List items when target = typeof<int list> -> [ for item in integers items -> Checked.int item ]
    | Value.List items ->
        let array = Array.CreateInstance(inner (), items.Length)
        items |> List.iteri (fun index item -> array.SetValue(toArgument (inner ()) item, index))
        array
    | Value.Int number when target.IsEnum -> Enum.ToObject(target, number)
    | Value.Int seed when target = typeof<Generator> -> torch.new_generator seed
    | Value.Tensor tensor when target = typeof<Storage> -> tensor.storage ()
    | Value.Device device when target = typeof<Stream> -> torch.current_stream device
    | Value.Bool flag -> flag
    | Value.Int number -> number
    | Value.Float number -> number
    | Value.String text -> text
    | Value.Device device -> device
    | Value.Tensor tensor -> tensor
    | _ -> failwith $"{value} does not fit {target}"

let rec ofResult (result: obj) : Value =
    match result with
    | null -> Value.None
    | :? Tensor as tensor -> if tensor.is_absent then Value.None else Value.Tensor tensor
    | :? option<Tensor> as tensor -> ofResult tensor.Value
    | :? Handle as handle -> Value.Object handle
    | :? bool as flag -> Value.Bool flag
    | :? int64 as number -> Value.Int number
    | :? float as number -> Value.Float number
    | :? Numerics.Complex as number -> Value.Complex number
    | :? string as text -> Value.String text
    | :? Device as device -> Value.Device device
    | :? Enum as choice -> Value.Int(System.Convert.ToInt64 choice)
    | :? Scalar -> ofResult (snd (FSharpValue.GetUnionFields(result, typeof<Scalar>)) |> Array.exactlyOne)
    | :? Collections.IEnumerable as items -> Value.List [ for item in items -> ofResult item ]
    | _ -> failwith $"no value stands for {result}"
