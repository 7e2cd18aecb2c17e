/// The works of tests/benchmarks/model_works.py.
module Models

open Atenbind

let vocabulary, width, heads, layers, tokens = 512, 128, 4, 4, 64
let packed, hidden = 3 * width, 4 * width

type Cache = { mutable Keys: Tensor; mutable Values: Tensor }

let decoderBlock () =
    let attentionNorm, mlpNorm = nn.LayerNorm [ width ], nn.LayerNorm [ width ]
    let qkv = nn.Linear(width, packed)
    let projection = nn.Linear(width, width)
    let mlp = nn.Sequential [ nn.Linear(width, hidden); nn.GELU(); nn.Linear(hidden, width) ]

    fun (scope: Scope) (x: Tensor) cache ->
        let parts = qkv.forward(attentionNorm.forward x).view([ 1; 3 * heads; 1; -1 ]).chunk (3, dim = 1)
        cache.Keys <- scope.replace (cache.Keys, torch.cat ([ cache.Keys; parts[1] ], dim = 2))
        cache.Values <- scope.replace (cache.Values, torch.cat ([ cache.Values; parts[2] ], dim = 2))
        let mixed = parts[0].scaled_dot_product_attention (cache.Keys, cache.Values)
        let x = x + projection.forward (mixed.reshape [ 1; width ])
        x + mlp.forward (mlpNorm.forward x)

let generation () =
    let words, places = nn.Embedding(vocabulary, width), nn.Embedding(tokens, width)
    let blocks = Array.init layers (fun _ -> decoderBlock ())
    let head = nn.Sequential [ nn.LayerNorm [ width ]; nn.Linear(width, vocabulary) ]
    let empty () = torch.zeros [ 1; heads; 0; width / heads ]

    fun () ->
        let caches = Array.init layers (fun _ -> { Keys = empty (); Values = empty () })
        let mutable token = 0L
        let mutable scores = torch.zeros [ 0 ]

        for place in 0 .. tokens - 1 do
            use scope = torch.scope ()
            let x = words.forward (torch.tensor [ token ]) + places.forward (torch.tensor [ int64 place ])
            let x = Array.fold2 (fun x block cache -> block scope x cache) x blocks caches
            scores <- scope.replace (scores, head.forward x)
            token <- scores.argmax().to_item<int64> ()

        scores

let convolution (inputs: int) (outputs: int) (size: int) (stride: int) =
    let layer = nn.Conv2d(inputs, outputs, [ size ], stride = [ stride ], padding = size / 2, bias = false)
    nn.Sequential [ layer; nn.BatchNorm2d outputs ]

let residualBlock (inputs, outputs) =
    let stride = outputs / inputs
    let first, second = convolution inputs outputs 3 stride, convolution outputs outputs 3 1
    let path = nn.Sequential [ first; nn.ReLU(inplace = true); second ]
    let shortcut = if stride = 1 then nn.Identity() else convolution inputs outputs 1 stride
    path.eval ()
    shortcut.eval ()
    fun (x: Tensor) -> path.forward(x).add_(shortcut.forward x).relu_ ()

let classification () =
    let pool = nn.MaxPool2d([ 3 ], stride = [ 2 ], padding = [ 1 ])
    let stem = nn.Sequential [ convolution 3 64 7 2; nn.ReLU(inplace = true); pool ]
    stem.eval ()
    let blocks = [ 64; 64; 64; 128; 128; 256; 256; 512; 512 ] |> List.pairwise |> List.map residualBlock
    let head = nn.Sequential [ nn.AdaptiveAvgPool2d [ 1 ]; nn.Flatten(); nn.Linear(512, 1000) ]
    let image = torch.randn [ 1; 3; 224; 224 ]
    fun () -> head.forward (List.fold (|>) (stem.forward image) blocks)

let pointwise () =
    let x = torch.randn [ 10_000_000 ]
    fun () -> (x * 2 + x).relu ()

let training (x: Tensor) (layers: nn.Module list) =
    let model, y = nn.Sequential layers, torch.randint (10, [ x.size 0 ])
    let adam, criterion = optim.AdamW(model.parameters ()), nn.CrossEntropyLoss()

    fun () ->
        adam.zero_grad ()
        let loss = criterion.forward_loss (model.forward x, y)
        loss.backward ()
        adam.step ()
        loss

let cnn () =
    let stage inputs outputs =
        [ nn.Conv2d(inputs, outputs, [ 3 ], padding = 1); nn.BatchNorm2d outputs; nn.ReLU(); nn.MaxPool2d [ 2 ] ]

    training (torch.randn [ 16; 1; 28; 28 ]) (stage 1 16 @ stage 16 32 @ [ nn.Flatten(); nn.Linear(1568, 10) ])

let transformer () =
    let layer () = nn.TransformerEncoderLayer(64, 4, dim_feedforward = 128, batch_first = true)
    let x = torch.randint (100, [ 8; 32 ])
    training x [ nn.Embedding(100, 64); layer (); layer (); nn.Flatten(); nn.Linear(2048, 10) ]

let works (path: string) =
    let rounds (make: unit -> unit -> Tensor) isInference =
        let round = ref Unchecked.defaultof<unit -> Tensor>

        fun count ->
            if count = 0 then
                torch.manual_seed 0
                round.Value <- make ()

            use _ = if isInference then torch.inference_mode () else torch.enable_grad ()

            for _ in 1 .. max count 1 do
                use _ = torch.scope ()
                round.Value() |> ignore

            if count = 0 then
                torch.save_safetensors (path, Map [ ("result", round.Value()) ])

    Map [ "generate", rounds generation true
          "resnet", rounds classification true
          "pointwise", rounds pointwise true
          "cnn", rounds cnn false
          "transformer", rounds transformer false ]
