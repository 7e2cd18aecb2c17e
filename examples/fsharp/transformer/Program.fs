// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//     dotnet run --project transformer model.pt2
open System
open Atenbind

let digits, longest, width = 10, 16, 32

type Model() =
    inherit nn.Layer()
    let embed = nn.Embedding(digits, width)
    let place = nn.Embedding(longest, width)
    let block = nn.TransformerEncoderLayer(width, 4, dim_feedforward = 64, batch_first = true)
    let head = nn.Linear(width, digits)

    /// Maps [batch, length] digits to [batch, length, digits] scores.
    override _.forward rows =
        let length = rows.size 1
        let x = embed.forward rows + place.forward (torch.arange length)
        head.forward (block.forward_encoder (x, mask = nn.causal_mask length))

let randomRows (batch: int) (length: int) = torch.randint (digits, [ batch; length ])

let train (model: Model) =
    let adam = optim.Adam(model.parameters (), lr = 0.01)

    for _ in 1..150 do
        use _ = torch.scope ()
        let rows = randomRows 32 longest
        let largest, _ = rows.cummax 1
        adam.zero_grad ()
        model.forward(rows).transpose(1, 2).cross_entropy_loss(largest).backward ()
        adam.step ()

    model.eval ()

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        torch.manual_seed 0
        let model = Model()
        train model

        // The batch size and the length differ between the examples, so both are dynamic.
        use named = nn.module_of model // which gives the weights their fields' names
        use exported = torch.export_model (Array.map named.forward, [ [ randomRows 2 5 ]; [ randomRows 3 8 ] ])
        exported.save path
        let scores = model.forward(torch.tensor ([ 3L; 1L; 4L; 1L ], [ 1; 4 ]))
        Console.WriteLine(String.Join(' ', scores.to_array<float32> ()))
        0
    | _ ->
        eprintfn "usage: transformer MODEL.pt2"
        2
