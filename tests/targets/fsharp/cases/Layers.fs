/// How F# spells namespaces, objects and checkpoints. The conformance kit checks their numbers.
module Layers

open System.IO
open Atenbind

let private model () = nn.Sequential [ nn.Linear(3, 4); nn.ReLU(); nn.Linear(4, 1, bias = false) ]

let run () =
    test "a module prints" <| fun () ->
        let layer: nn.Module = nn.Linear(3, 4)
        $"%A{layer}" |> equal "Linear(in_features=3, out_features=4, bias=True)"
        layer.Dispose()
        string layer |> equal "Module(freed)"

    test "a state keeps its order" <| fun () ->
        let layer = nn.Linear(3, 4)
        List.ofSeq (layer.state_dict ()).Keys |> equal [ "weight"; "bias" ]
        layer.named_parameters () |> Array.map fst |> equal [| "weight"; "bias" |]

    test "a state may be a map or a dictionary" <| fun () ->
        let layer = nn.Linear(1, 1)
        let state (weight: float32) = [ "bias", torch.ones [ 1 ]; "weight", torch.tensor ([ weight ], [ 1; 1 ]) ]
        layer.load_state_dict (Map(state 2f)) |> equal ([||], [||])
        layer.forward (torch.ones [ 1 ]) |> holds [ 1 ] [ 3f ]
        layer.load_state_dict (dict (state 5f).Tail, strict = false) |> equal ([| "bias" |], [||])
        layer.forward (torch.ones [ 1 ]) |> holds [ 1 ] [ 6f ]

    test "an untyped argument takes a plain value" <| fun () ->
        let x = torch.ones [ 1; 1; 4; 4 ]
        nn.Conv2d(1, 1, [ 3 ], padding = 1).forward x |> shaped [ 1; 1; 4; 4 ]
        nn.Conv2d(1, 1, [ 3 ], padding = [ 0; 2 ]).forward x |> shaped [ 1; 1; 2; 6 ]
        nn.Conv2d(1, 1, [ 3 ], padding = "same").forward x |> shaped [ 1; 1; 4; 4 ]

    test "a checkpoint is built and taken apart" <| fun () ->
        let saved, restored, path = model (), model (), Path.GetTempFileName()
        let history = Value.Of [ Value.Of 0.5; Value.Of "done" ]
        let entries = [ "model", Value.Of(saved.state_dict ()); "epoch", Value.Of 3; "history", history ]
        torch.save_checkpoint (path, Value.Of entries)
        let read = torch.load_checkpoint_from_bytes (File.ReadAllBytes path)
        File.Delete path
        restored.load_state_dict read["model"].AsTensors |> ignore
        require (restored.parameter("2.weight").equal (saved.parameter "2.weight")) "the weights differ"
        (read["epoch"].AsInt, read["history"].[0].AsFloat, read["history"].[1].AsString) |> equal (3L, 0.5, "done")
        read.TryFind "step" |> equal None
        fails ErrorKind.Index "'step'" (fun () -> read["step"])
        fails ErrorKind.Index "item 2" (fun () -> read["history"].[2])
        fails ErrorKind.Type "Value.Int, not a tensor" (fun () -> read["epoch"].AsTensor)

    test "F#'s own Event is not hidden" <| fun () ->
        let event, seen = Event<int>(), ResizeArray()
        event.Publish |> Event.map ((+) 1) |> Event.add seen.Add
        event.Trigger 1
        List.ofSeq seen |> equal [ 2 ]
