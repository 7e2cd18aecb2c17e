// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//     dotnet run --project transformer model.pt2
open System
open Atenbind

let digits, longest, width = 10, 16, 32

type Model() =
    let layers = nn.new_module ()
    let embed = layers.add ("embed", nn.Embedding(digits, width))
    let place = layers.add ("place", nn.Embedding(longest, width))
    let block = layers.add ("block", nn.TransformerEncoderLayer(width, 4, dim_feedforward = 64, batch_first = true))
    let head = layers.add ("head", nn.Linear(width, digits))

    member _.Layers = layers

    /// Maps [batch, length] digits to [batch, length, digits] scores.
    member _.Forward(rows: Tensor) =
        let length = rows.size 1
        let x = embed.forward rows + place.forward (torch.arange length)
        head.forward (block.forward_encoder (x, mask = nn.causal_mask length))

let randomRows (batch: int) (length: int) = torch.randint (digits, [ batch; length ])

let train (model: Model) =
    let adam = optim.Adam(model.Layers.parameters (), lr = 0.01)

    for _ in 1..150 do
        use _ = torch.scope ()
        let rows = randomRows 32 longest
        let largest, _ = rows.cummax 1
        adam.zero_grad ()
        model.Forward(rows).transpose(1, 2).cross_entropy_loss(largest).backward ()
        adam.step ()

    model.Layers.eval ()

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        torch.manual_seed 0
        let model = Model()
        train model

        // The batch size and the length differ between the examples, so both are dynamic.
        use exported = torch.export_model (Array.map model.Forward, [ [ randomRows 2 5 ]; [ randomRows 3 8 ] ])
        exported.save path
        let scores = model.Forward(torch.tensor ([ 3L; 1L; 4L; 1L ], [ 1; 4 ]))
        Console.WriteLine(String.Join(' ', scores.to_array<float32> ()))
        0
    | _ ->
        eprintfn "usage: transformer MODEL.pt2"
        2
