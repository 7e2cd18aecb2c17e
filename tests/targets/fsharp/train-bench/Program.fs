// Prints the seconds that a training step takes, and the last loss.
//
// usage: train-bench cnn|transformer STEPS
open System.Diagnostics
open Atenbind

let cnn () =
    let stage inputs outputs =
        [ nn.Conv2d(inputs, outputs, [ 3 ], padding = 1); nn.BatchNorm2d outputs; nn.ReLU(); nn.MaxPool2d [ 2 ] ]

    let model = nn.Sequential(stage 1 16 @ stage 16 32 @ [ nn.Flatten(); nn.Linear(1568, 10) ])
    model, torch.randn [ 16; 1; 28; 28 ], torch.randint (10, [ 16 ])

let transformer () =
    let layer () = nn.TransformerEncoderLayer(64, 4, dim_feedforward = 128, batch_first = true)
    let model = nn.Sequential [ nn.Embedding(100, 64); layer (); layer (); nn.Flatten(); nn.Linear(2048, 10) ]
    model, torch.randint (100, [ 8; 32 ]), torch.randint (10, [ 8 ])

let measure (make: unit -> nn.Module * Tensor * Tensor) steps =
    torch.manual_seed 0
    let model, x, y = make ()
    let adam, criterion = optim.AdamW(model.parameters ()), nn.CrossEntropyLoss()

    let step isLast =
        use _ = torch.scope ()
        adam.zero_grad ()
        let loss = criterion.forward_loss (model.forward x, y)
        loss.backward ()
        adam.step ()
        if isLast then float loss else nan

    for _ in 1..3 do
        step false |> ignore

    let start = Stopwatch.GetTimestamp()
    let losses = Array.init steps (fun index -> step (index = steps - 1))
    let seconds = (Stopwatch.GetElapsedTime start).TotalSeconds
    printfn $"%.9g{seconds / float steps} %.9g{Array.last losses}"
    0

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| "cnn"; steps |] -> measure cnn (int steps)
    | [| "transformer"; steps |] -> measure transformer (int steps)
    | _ ->
        eprintfn "usage: train-bench cnn|transformer STEPS"
        2
