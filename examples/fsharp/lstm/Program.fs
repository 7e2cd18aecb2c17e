// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//     dotnet run --project lstm ../text.txt [STEPS]
open System.IO
open Atenbind

let hidden, window, batch = 64, 32, 16

type Model(alphabetSize: int) =
    inherit nn.Model()
    let embed = nn.Embedding(alphabetSize, hidden)
    let lstm = nn.LSTM(hidden, hidden, batch_first = true)
    let head = nn.Linear(hidden, alphabetSize)

    /// Maps [batch, time] characters to [batch, time, alphabet] scores, and the next state. The first state is [].
    member _.Forward(characters: Tensor, state: Tensor list) =
        let x = embed.forward characters
        let y, h, c = lstm.forward (x, ?hidden = List.tryItem 0 state, ?cell = List.tryItem 1 state)
        head.forward y, [ h; c ]

let train (model: Model) (text: Tensor) steps =
    let windows = text.unfold (0, int64 window + 1L, 1)
    let adam = optim.Adam(model.parameters (), lr = 0.01)

    for step in 1..steps do
        use _ = torch.scope ()
        let rows = windows[torch.randint (windows.size 0, [ batch ])]
        let scores, _ = model.Forward(rows[*, TensorIndex.First window], [])
        let loss = scores.transpose(1, 2).cross_entropy_loss rows[*, 1..]
        adam.zero_grad ()
        loss.backward ()
        adam.step ()

        if step = 1 || step % 50 = 0 then
            printfn $"step {step} loss %.4f{float loss}"

let sample (model: Model) (first: int) =
    let codes = ResizeArray [ first ]
    let mutable state = []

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
    let codes = torch.no_grad (fun () -> sample model (int text[0]))
    printfn "sample:\n%s" (String.concat "" [ for code in codes -> string alphabet[code] ])
    0

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] -> run path 300
    | [| path; steps |] -> run path (int steps)
    | _ ->
        eprintfn "usage: lstm TEXT_FILE [STEPS]"
        2
