// The loop of the conformance driver. It calls the public, typed members by reflection, which checks
// each value against their declared types, and spares the compiler thousands of adapters.
open System
open System.Reflection
open Microsoft.FSharp.Reflection
open Atenbind

/// One way to call an operator: a member, and the schema's name for each of its parameters.
type Spelling = { Member: MethodInfo; Names: string[] }

// An extension member compiles to a static method with a name such as torch.add.Static or Tensor.add.
let members =
    typeof<Tensor>.Assembly.GetExportedTypes()
    |> Seq.filter (fun owner -> not (owner.Name.StartsWith "Numbers")) // the cases try those
    |> Seq.collect _.GetMethods(BindingFlags.Public ||| BindingFlags.Static)
    |> Seq.groupBy (fun found -> found.Name, found.DeclaringType.Name.StartsWith "Overloads")
    |> Map

let signature (found: MethodInfo) =
    [ for parameter in found.GetParameters() -> parameter.Name, parameter.ParameterType ]

let spellingsOf (words: string[]) =
    let name, shared, receiver, names = words[1], words[2], words[3], words[4..]

    let named (compiled: string -> string) order =
        let own = members[compiled name, false] |> List.ofSeq
        let isSame other = own |> List.exists (fun found -> signature found = signature other)
        let overloads = if shared = "-" then [] else members[compiled shared, true] |> Seq.filter isSame |> List.ofSeq

        if shared <> "-" && overloads.Length <> own.Length then
            failwith $"{words[0]} is not among the overloads of {shared}"

        [ for found in own @ overloads -> { Member = found; Names = order } ]

    let statics = named (fun name -> $"torch.{name}.Static") names

    if receiver = "-" then
        statics
    else
        // The result tells the method get_device from the getter of the property device.
        let methods =
            named (fun name -> $"Tensor.{name}") [| receiver; yield! Array.except [ receiver ] names |]
            |> List.filter (fun spelling -> spelling.Member.ReturnType = statics.Head.Member.ReturnType)

        List.zip statics methods |> List.collect (fun (first, second) -> [ first; second ])

let adapters =
    Adapters.table.Replace("`", "").Split('\n', StringSplitOptions.RemoveEmptyEntries)
    |> Array.mapi (fun place line ->
        let words = line.Split(' ', StringSplitOptions.RemoveEmptyEntries)
        words[0], (place, lazy (spellingsOf words)))
    |> Map

let accepts (arguments: Map<string, Value>) spelling =
    (spelling.Names, spelling.Member.GetParameters())
    ||> Array.forall2 (fun name parameter ->
        match arguments.TryFind name with
        | Some value when List.contains parameter.ParameterType [ typeof<int list>; typeof<int list option> ] ->
            Convert.fitsIntList value
        | _ -> true)

let run (arguments: Map<string, Value>) spelling =
    let convert name (parameter: ParameterInfo) =
        arguments.TryFind name |> Option.map (Convert.toArgument parameter.ParameterType) |> Option.toObj

    let values = Array.map2 convert spelling.Names (spelling.Member.GetParameters())
    let result = spelling.Member.Invoke(null, BindingFlags.DoNotWrapExceptions, null, values, null)

    if spelling.Member.ReturnType = typeof<Void> then []
    elif FSharpType.IsTuple spelling.Member.ReturnType then List.ofArray (FSharpValue.GetTupleFields result)
    else [ result ]

let call name (arguments: Value list) = torch.call_operator ("conformance::" + name, arguments)

let reportError (kind: ErrorKind) message =
    call "report_error" [ Value.Int(int64 kind); Value.String message ]

let step name arguments style =
    match adapters.TryFind name with
    | None -> reportError ErrorKind.Load "no adapter"
    | Some(place, spellings) ->
        // An operator may have more spellings than calls, so each starts at another one.
        let usable = List.filter (accepts arguments) spellings.Value

        let outcome =
            try
                Ok(run arguments usable[(place + style) % usable.Length])
            with :? TorchException as error ->
                Error error

        match outcome with
        | Ok results -> call "report" [ Value.List(List.map Convert.ofResult results) ]
        | Error error -> reportError error.Kind error.Reason

let next () =
    use _ = torch.scope ()

    match call "next" [] with
    | [| Value.String ""; _; _ |] -> false
    | [| Value.String name; Value.Dict pairs; Value.Int style |] ->
        let keyed (key, value) = Convert.toArgument typeof<string> key :?> string, value
        step name (Map(List.map keyed pairs)) (int style) |> ignore
        true
    | other -> failwith $"next returned %A{other}"

[<EntryPoint>]
let main arguments =
    torch.load_library arguments[0]

    while next () do
        ()

    Convert.toArgument typeof<int64> (call "finish" [] |> Array.exactlyOne) :?> int64 |> int
