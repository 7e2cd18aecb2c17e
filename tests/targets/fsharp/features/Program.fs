// Times the rounds of tests/benchmarks/features.toml. README.md, beside it, has the arguments.
open System
open System.Diagnostics
open Atenbind

let square (x: Tensor) =
    torch.apply_function (
        (fun context inputs ->
            context.save_for_backward inputs
            [ inputs[0].square () ]),
        (fun context gradients -> [ Some(context.saved_tensors().[0] * gradients[0] * 2) ]),
        [ x ]
    )
    |> Array.exactlyOne

let gradientsOf (layers: nn.Module) (row: Tensor[]) =
    autodiff.grad ((fun weights -> [ layers.functional_call(weights, row[0]).sum () ]), layers.parameters ())

type Residual(inner: nn.Module) =
    inherit nn.Layer()
    override _.forward x = inner.forward x + x

let inline inScopes perScope ([<InlineIfLambda>] round: unit -> 'T) count =
    for first in 0..perScope .. count - 1 do
        use _ = torch.scope ()

        for _ in 1 .. min perScope (count - first) do
            round () |> ignore

[<EntryPoint>]
let main arguments =
    let n, perScope = int64 arguments[0], int arguments[1]
    torch.set_num_threads (int64 arguments[2])
    let x, y = torch.randn (n, n), torch.randn (n, n)
    let leaf, hooked = torch.randn(n, n).set_requires_grad (), torch.randn(n, n).set_requires_grad ()
    hooked.register_hook (fun gradient -> Some(gradient.neg ())) |> ignore
    let host = x.to_array<float32> ()
    let layers = nn.Sequential [ nn.Linear(n, n); nn.ReLU(); nn.Linear(n, n) ]
    let own = Residual layers
    let adam = optim.Adam(layers.parameters ())
    let loader = datasets.DataLoader(datasets.TensorDataset [ x; y ], batch_size = 32, shuffle = true)
    let script, model = torch.load_script_module "script.pt", torch.load_exported_model "model.pt2"
    let frozen = if arguments.Length > 3 then model.optimize arguments[3] else model.optimize ()

    let sample =
        match torch.load_checkpoint "sample.pt" with
        | Value.Tensor tensor -> tensor
        | other -> failwith $"the sample is {other}"

    torch.save_checkpoint ("result.pt", Value.Tensor(frozen.run([ sample ]).[0]))
    let works = Collections.Generic.Dictionary<string, int -> unit>()
    // WORKS

    for line in Seq.initInfinite (fun _ -> Console.ReadLine()) |> Seq.takeWhile (isNull >> not) do
        let words = line.Split ' '
        let start = Stopwatch.GetTimestamp()
        works[words[0]](int words[1])
        Console.WriteLine(string (Stopwatch.GetElapsedTime start).TotalNanoseconds)

    0
