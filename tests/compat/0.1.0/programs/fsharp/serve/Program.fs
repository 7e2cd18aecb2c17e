// Serves an exported model to 32 workers at once. Every fourth sends a request of the wrong size.
//
//     dotnet run --project serve model.pt2
open System
open Atenbind

let predict (model: ExportedModel) (features: float32[]) =
    use _ = torch.scope ()
    let outputs = model.run [ torch.tensor (features, [ 1; features.Length ]) ]
    float outputs[0]

let work model worker =
    async {
        let size = if worker % 4 = 3 then 100 + worker else 8

        // Unlike printfn, WriteLine writes a line in one piece.
        try
            Console.WriteLine $"worker {worker}: %.6f{predict model (Array.create size (float32 worker))}"
        with :? TorchException as error ->
            Console.WriteLine $"""worker {worker}: error: {error.Message.ReplaceLineEndings " "}"""
    }

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        use model = torch.load_exported_model (path, runners = 4)
        List.init 32 (work model) |> Async.Parallel |> Async.Ignore |> Async.RunSynchronously
        0
    | _ ->
        eprintfn "usage: serve MODEL.pt2"
        2
