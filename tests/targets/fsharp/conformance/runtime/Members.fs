/// Calls the public, typed members by reflection, which checks each value against their declared types, and spares
/// the compiler thousands of adapters.
module Members

open System
open System.Reflection
open Atenbind

/// One way to call a function: a member, and the schema's name for each of its parameters.
type Spelling = { Member: MethodInfo; Names: string[]; Results: int }

let private kindOf (owner: Type) =
    [ "Overloads"; "Functions" ] |> List.tryFind owner.Name.Contains |> Option.defaultValue "Operators"

// An extension member compiles to a static method with a name such as torch.add.Static or Tensor.add. The one that
// C# calls is torch__add or Module__forward instead.
let private nameOf (found: MethodInfo) =
    match found.Name.Split("__", 2) with
    | [| owner; name |] when not (found.Name.Contains '.') ->
        owner + "." + name + (if Char.IsLower owner[0] then ".Static" else "")
    | _ -> found.Name

let private members =
    typeof<Tensor>.Assembly.GetExportedTypes()
    // The cases try the forms that take numbers and options.
    |> Seq.filter (fun owner -> not (owner.Name.StartsWith "Numbers" || owner.Name.StartsWith "Options"))
    |> Seq.collect _.GetMethods(BindingFlags.Public ||| BindingFlags.Static)
    |> Seq.groupBy (fun found -> kindOf found.DeclaringType, nameOf found)
    |> Map

let private signature (found: MethodInfo) =
    [ for parameter in found.GetParameters() -> parameter.Name, parameter.ParameterType ]

let private spellingsOf (words: string[]) =
    let own = List.ofSeq members[words[2], words[3]]
    let isSame other = own |> List.exists (fun found -> signature found = signature other)
    let overloads = if words[4] = "-" then [] else members["Overloads", words[4]] |> Seq.filter isSame |> List.ofSeq

    if words[4] <> "-" && overloads.Length <> own.Length then
        failwith $"{words[0]} is not among the overloads of {words[4]}"

    [ for found in own @ overloads -> { Member = found; Names = words[5..]; Results = int words[1] } ]

let private adapters =
    Adapters.table.Replace("`", "").Split('\n', StringSplitOptions.RemoveEmptyEntries)
    |> Seq.map _.Split(' ', StringSplitOptions.RemoveEmptyEntries)
    |> Seq.groupBy Array.head
    |> Seq.mapi (fun place (name, lines) -> name, (place, lazy (List.collect spellingsOf (List.ofSeq lines))))
    |> Map

/// The members that take `int list` take neither None nor a large number.
let private accepts (arguments: Value) spelling =
    Seq.zip spelling.Names (spelling.Member.GetParameters())
    |> Seq.forall (fun (name, parameter) ->
        match arguments.TryFind name with
        | Some value when List.contains parameter.ParameterType [ typeof<int list>; typeof<int list option> ] ->
            value <> Value.None && value.AsList |> List.forall (fun item -> int64 (int item.AsInt) = item.AsInt)
        | _ -> true)

let private run (arguments: Value) spelling : Value list =
    let convert place (parameter: ParameterInfo) =
        // A member with no parameters has one of type unit.
        Array.tryItem place spelling.Names
        |> Option.bind arguments.TryFind
        |> Option.map (Convert.toArgument parameter.ParameterType)
        |> Option.toObj

    // What a callback returns may be any sequence, and is an array here.
    let array (each: Type) =
        let bound = each.GetGenericParameterConstraints().[0]
        if bound.IsGenericType then bound.GenericTypeArguments.[0].MakeArrayType() else bound

    let found = spelling.Member
    let arrays = Array.map array (found.GetGenericArguments())
    let found = if found.IsGenericMethod then found.MakeGenericMethod arrays else found
    let values = Array.mapi convert (found.GetParameters())
    let result = found.Invoke(null, BindingFlags.DoNotWrapExceptions, null, values, null) |> Convert.ofResult

    match spelling.Results with
    | 0 -> []
    | 1 -> [ result ]
    | _ -> result.AsList

/// A function may have more spellings than calls, so each starts at another one.
let tryCall name (arguments: Value) (style: int) : Value list option =
    adapters.TryFind name
    |> Option.map (fun (place, spellings) ->
        let usable = List.filter (accepts arguments) spellings.Value
        run arguments usable[(place + style) % usable.Length])
