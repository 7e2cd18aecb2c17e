// The loop of the conformance driver.
open System
open Atenbind

exception Own

let held, scopes = ResizeArray<Value>(), Collections.Generic.Stack<Scope>()

let call name (arguments: Value list) = torch.call_operator ("conformance::" + name, arguments)

let referredTo value =
    match value with
    | Value.Tuple [ Value.String "$ref"; Value.Int number ] -> Some held[int number]
    | _ -> None

let reported holds (values: Value list) =
    Value.List values
    |> Convert.rewrite (function
        | Value.Tensor _
        | Value.Object _ as part ->
            if holds then held.Add part
            Some(if part.IsTensor then part else Value.String "$object")
        | _ -> None)

let tasks = ResizeArray<Threading.Tasks.Task<Value list>>()

let repeat (request: Value) () =
    let results, messages = ref [], Collections.Generic.HashSet<Value>()

    for style in 1 .. int request["count"].AsInt do
        try
            results.Value <- Members.tryCall request["name"].AsString request["arguments"] style |> Option.get
        with :? TorchException as error ->
            messages.Add(Value.String error.Reason) |> ignore

    [ Value.List results.Value; Value.List(List.ofSeq messages) ]

let act name (arguments: Value) : Value list option =
    let argument (key: string) = Convert.toArgument typeof<Handle> (arguments[key]) :?> Handle
    let device () = enum<DeviceType> (int arguments["device_type"].AsInt)
    let body () = Convert.serve arguments["body"].AsInt [] |> ignore
    let finished () = Some []

    let inScope () =
        use scope = torch.scope ()
        scopes.Push scope
        try body () finally scopes.Pop() |> ignore

    match name with
    | "$echo" -> Some [ arguments["value"] ]
    | "$free" -> (argument "object").Dispose() |> finished
    | "$keep" -> scopes.Peek().keep (argument "object") |> ignore |> finished
    | "$unscope" -> torch.unscope (argument "object") |> ignore |> finished
    | "$start" ->
        let ownThread = Threading.Tasks.TaskCreationOptions.LongRunning
        tasks.Add(Threading.Tasks.Task.Factory.StartNew(repeat arguments, ownThread))
        Some [ Value.Of(tasks.Count - 1) ]
    | "$join" -> Some tasks[int arguments["task"].AsInt].Result
    | "$collect" -> GC.Collect() |> GC.WaitForPendingFinalizers |> finished
    | "$scope" -> inScope () |> finished
    | "$no_grad" -> torch.no_grad body |> finished
    | "$enable_grad" -> torch.enable_grad body |> finished
    | "$inference_mode" -> torch.inference_mode body |> finished
    | "$autocast" -> torch.autocast (device (), enum (int arguments["dtype"].AsInt), body) |> finished
    | "$no_autocast" -> torch.no_autocast (device (), body) |> finished
    | _ -> None

let step (name: string) (arguments: Value) style =
    let reportError (kind: ErrorKind) (message: string) = call "report_error" [ Value.Of(int kind); Value.Of message ]

    try
        match (if name.StartsWith '$' then act name arguments else Members.tryCall name arguments style) with
        | Some results -> call "report" [ reported (arguments.TryFind "$hold").IsSome results ]
        | None -> reportError ErrorKind.Load "no adapter"
    with
    | :? TorchException as error -> reportError error.Kind error.Reason
    | Own -> reportError ErrorKind.Runtime "$raise"

/// Gives a value if the kit has ended the run or a callback. Code that the JIT has not optimised keeps its
/// temporaries alive until it returns, so each request has a frame of its own.
[<Runtime.CompilerServices.MethodImpl(Runtime.CompilerServices.MethodImplOptions.NoInlining)>]
let answer () : Value option =
    let next = call "next" []

    match next[0].AsString, Convert.rewrite referredTo next[1] with
    | "", _ -> Some Value.None
    | "$return", arguments -> Some arguments["value"]
    | "$raise", _ -> raise Own
    | name, arguments -> step name arguments (int next[2].AsInt) |> fun _ -> None

let loop () = Seq.initInfinite ignore |> Seq.pick answer

[<EntryPoint>]
let main arguments =
    Convert.serve <-
        fun token given -> call "report_callback" [ Value.Int token; reported true given ] |> ignore |> loop

    torch.load_library arguments[0]
    loop () |> ignore
    int (call "finish" [] |> Array.exactlyOne).AsInt
