// Serves sentence embeddings to 32 workers at once. Every fourth sends a text that is too long.
// docs/models.md shows how Python exports the model.
//
//     dotnet run --project serve encoder.pt2
open System
open Atenbind

let embed (model: ExportedModel) (tokens: int64[]) =
    use _ = torch.scope ()
    let ids = torch.tensor (tokens, [ 1; tokens.Length ])
    let outputs = torch.no_grad (fun () -> model.run [ ids; torch.ones_like ids ])
    outputs[0].to_array<float32> ()

/// Stands in for a tokenizer.
let request worker =
    Array.init (if worker % 4 = 3 then 600 + worker else 3 + worker) (fun i -> int64 (1000 + 7 * worker + i))

let work model worker =
    async {
        // Unlike printfn, WriteLine writes a line in one piece.
        try
            Console.WriteLine $"""worker {worker}: {String.Join(' ', embed model (request worker))}"""
        with :? TorchException as error ->
            Console.WriteLine $"""worker {worker}: error: {error.Message.ReplaceLineEndings " "}"""
    }

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        use model = torch.load_exported_model path
        List.init 32 (work model) |> Async.Parallel |> Async.Ignore |> Async.RunSynchronously
        0
    | _ ->
        eprintfn "usage: serve MODEL.pt2"
        2
