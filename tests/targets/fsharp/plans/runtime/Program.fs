// Replays a plan. It calls the public, typed members by reflection, which checks each value against their
// declared types, and spares the compiler hundreds of adapters.
//
// usage: driver PLAN RESULT_FILE
open System
open System.Reflection
open Atenbind

/// One way to call a function: a member, and the schema's name for each of its parameters.
type Spelling = { Member: MethodInfo; Names: string[]; Results: int }

let spellingsOf (words: string[]) =
    let home name = typeof<Tensor>.Assembly.GetType("Atenbind." + name) |> Option.ofObj

    let found =
        [ for owner in List.choose home [ words[2]; words[2] + "ForLists" ] do
              for candidate in owner.GetMethods(BindingFlags.Public ||| BindingFlags.Static) do
                  if candidate.Name = words[3] then
                      { Member = candidate; Names = words[4..]; Results = int words[1] } ]

    if found.IsEmpty then failwith $"{words[2]} has no {words[3]}" else found

let adapters =
    Adapters.table.Replace("`", "").Split('\n', StringSplitOptions.RemoveEmptyEntries)
    |> Seq.map _.Split(' ', StringSplitOptions.RemoveEmptyEntries)
    |> Seq.groupBy Array.head
    |> Seq.map (fun (name, lines) -> name, List.collect spellingsOf (List.ofSeq lines))
    |> Map

/// The members that take `int list` take neither None nor a large number.
let accepts (arguments: Value) spelling =
    Seq.zip spelling.Names (spelling.Member.GetParameters())
    |> Seq.forall (fun (name, parameter) ->
        match arguments.TryFind name with
        | Some value when List.contains parameter.ParameterType [ typeof<int list>; typeof<int list option> ] ->
            value <> Value.None && value.AsList |> List.forall (fun item -> int64 (int item.AsInt) = item.AsInt)
        | _ -> true)

let run (arguments: Value) spelling : Value list =
    let convert place (parameter: ParameterInfo) =
        // A member with no parameters has one of type unit.
        Array.tryItem place spelling.Names
        |> Option.bind arguments.TryFind
        |> Option.map (Convert.toArgument parameter.ParameterType)
        |> Option.toObj

    let values = Array.mapi convert (spelling.Member.GetParameters())
    let result = spelling.Member.Invoke(null, BindingFlags.DoNotWrapExceptions, null, values, null) |> Convert.ofResult

    match spelling.Results with
    | 0 -> []
    | 1 -> [ result ]
    | _ -> result.AsList

let earlier = ResizeArray<Value>()

let referredTo value =
    let follow (found: Value) key =
        match key with
        | Value.String name -> found[name]
        | _ -> found[int key.AsInt]

    match value with
    | Value.Dict [ Value.String "$ref", Value.List(step :: path) ] ->
        Some(List.fold follow earlier[int step.AsInt] path)
    | _ -> None

let storable value =
    match value with
    | Value.Object _ -> Some Value.None
    | Value.Device device -> Some(Value.String(torch.device_name device))
    | _ -> None

/// Gives what the step reports.
let take (step: Value) : Value option =
    let name, arguments, isReported = step[0].AsString, Convert.rewrite referredTo step[1], step[2].AsBool
    let usable = List.filter (accepts arguments) adapters[name]

    try
        // The steps take turns among a function's spellings.
        let results = Value.List(run arguments usable[earlier.Count % usable.Length])
        earlier.Add results
        if isReported then Some(Convert.rewrite storable results) else None
    with :? TorchException as error ->
        if not isReported then
            eprintfn $"step {earlier.Count}: {error.Message}"
            exit 1

        earlier.Add(Value.List [])
        Some(Value.Of [ ("$error", Value.Of error.Message) ])

[<EntryPoint>]
let main arguments =
    let reports = List.choose take (torch.load_checkpoint arguments[0]).AsList
    torch.save_checkpoint (arguments[1], Value.List reports)
    0
