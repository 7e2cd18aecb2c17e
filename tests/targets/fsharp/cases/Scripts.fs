/// TorchScript modules behave as in Python, and every kind of value passes both ways.
module Scripts

open Atenbind

let private load name = torch.load_script_module (fixture name)
let private one () = Value.Tensor(torch.ones [ 1 ])
let private call name (inputs: Value list) = (load "methods.pt").run (inputs, name)

let private number value =
    match value with
    | Value.Tensor tensor -> float tensor
    | _ -> failwith $"got %A{value}"

let run () =
    test "a module's hooks" <| fun () -> (load "hooks.pt").run [ one () ] |> number |> equal 112.0
    test "a shared weight" <| fun () -> (load "tied.pt").parameters () |> fst |> Array.length |> equal 1

    test "a script leaves no mode behind" <| fun () ->
        call "grad_off" [ one () ] |> ignore
        torch.ones([ 1 ]).set_requires_grad().neg().requires_grad |> equal true

    test "a script object" <| fun () ->
        use model = load "methods.pt"

        match model.run ([ one () ], "boxes") with
        | Value.Tuple [ Value.Tensor _; Value.Object(:? ScriptObject as boxes) ] ->
            boxes.attribute_names () |> equal [| "corners" |]
            boxes.attribute "corners" |> number |> equal 1.0
            boxes.run ("scaled", []) |> number |> equal 3.0
            model.run ([ Value.Object boxes ], "unbox") |> number |> equal 1.0
        | other -> failwith $"got %A{other}"

    test "a generator as a result" <| fun () ->
        match call "generator" [ Value.Int 5L ] with
        | Value.Object(:? Generator as made) -> made.seed |> equal 5L
        | other -> failwith $"got %A{other}"

    test "a dict keeps its order" <| fun () ->
        for names in [ [ "user"; "item" ]; [ "item"; "user" ] ] do
            let keys = List.map Value.String names

            match call "echo" [ Value.Dict [ for key in keys -> key, one () ] ] with
            | Value.Dict entries -> List.map fst entries |> equal keys
            | other -> failwith $"got %A{other}"

    test "an error names the argument" <| fun () ->
        fails ErrorKind.Type "'k'" (fun () -> call "forward" [ one (); Value.None; Value.String "two" ])

    test "a file of another kind" <| fun () -> fails ErrorKind.Runtime "torch.save" (fun () -> load "weights.pth")

    test "a batch of one" <| fun () ->
        use model = torch.load_exported_model (fixture "batch.pt2")
        model.run [ torch.ones [ 1; 4 ] ] |> Array.exactlyOne |> holds [ 1; 4 ] [ 3f; 3f; 3f; 3f ]
