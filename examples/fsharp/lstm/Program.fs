// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//     dotnet run --project lstm ../text.txt [STEPS]
open System.IO
open Atenbind

let hidden, window, batch = 64, 32, 16
let rate, beta1, beta2 = 0.01, 0.9, 0.999

/// A tensor, and the two running averages that Adam keeps for it.
type Parameter(shape: int list) =
    let value = (torch.randn shape * 0.1).set_requires_grad ()
    let mean, square = torch.zeros shape, torch.zeros shape

    member _.Value = value

    member _.Update(step: int) =
        let grad = value.grad().Value
        let mean = mean.lerp_ (grad, 1.0 - beta1) / (1.0 - pown beta1 step)
        let square = square.lerp_ (grad.square (), 1.0 - beta2) / (1.0 - pown beta2 step)
        value.sub_(mean * rate / (square.sqrt () + 1e-8)).clear_grad ()

type Model(alphabetSize: int) =
    let embedding = Parameter [ alphabetSize; hidden ]
    let input = Parameter [ 4 * hidden; hidden ]
    let recurrent = Parameter [ 4 * hidden; hidden ]
    let output = Parameter [ alphabetSize; hidden ]

    member _.Parameters = [ embedding; input; recurrent; output ]

    /// Maps [batch, time] characters to [batch, time, alphabet] scores, and the next state.
    member _.Forward(characters: Tensor, state: Tensor list) =
        let x = torch.embedding (embedding.Value, characters)
        let y, h, c = x.lstm (state, [ input.Value; recurrent.Value ], false, 1, 0.0, true, false, true)
        y.linear output.Value, [ h; c ]

let emptyState batch = List.replicate 2 (torch.zeros [ 1; batch; hidden ])

let train (model: Model) (text: Tensor) steps =
    let windows = text.unfold (0, int64 window + 1L, 1)

    for step in 1..steps do
        use _ = torch.scope ()
        let rows = windows[torch.randint (windows.size 0, [ batch ])]
        let scores, _ = model.Forward(rows[*, TensorIndex.First window], emptyState batch)
        let loss = scores.transpose(1, 2).cross_entropy_loss rows[*, 1..]
        loss.backward ()
        use _ = torch.no_grad ()

        for parameter in model.Parameters do
            parameter.Update step

        if step = 1 || step % 50 = 0 then
            printfn $"step {step} loss %.4f{float loss}"

let sample (model: Model) (first: int) =
    use _ = torch.no_grad ()
    let codes = ResizeArray [ first ]
    let mutable state = emptyState 1

    while codes.Count < 200 do
        use scope = torch.scope ()
        let scores, next = model.Forward(torch.tensor ([ int64 (Seq.last codes) ], [ 1; 1 ]), state)
        state <- scope.replace (state, next)
        codes.Add(int ((scores[0] * 2).softmax(-1).multinomial 1))

    codes

let run path steps =
    let characters = [| for character in File.ReadAllText(path).EnumerateRunes() -> character |]
    let alphabet = characters |> Array.distinct |> Array.sortBy _.Value
    let text = torch.tensor [| for character in characters -> int64 (System.Array.BinarySearch(alphabet, character)) |]
    torch.manual_seed 0
    let model = Model alphabet.Length
    train model text steps
    printfn "sample:\n%s" (String.concat "" [ for code in sample model (int text[0]) -> string alphabet[code] ])
    0

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] -> run path 300
    | [| path; steps |] -> run path (int steps)
    | _ ->
        eprintfn "usage: lstm TEXT_FILE [STEPS]"
        2
