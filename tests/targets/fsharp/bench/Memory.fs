/// The works of tests/benchmarks/memory_works.py, with no scope and no free.
module Memory

open System
open System.Threading.Tasks
open Atenbind

let workers, width = 4, 1024

let train steps =
    torch.manual_seed 0
    let first = (torch.randn [ 16; 3; 3; 3 ] * 0.1).set_requires_grad ()
    let second = (torch.randn [ 16; 16; 3; 3 ] * 0.1).set_requires_grad ()

    let step _ =
        let loss = torch.randn([ 32; 3; 64; 64 ]).conv2d(first).relu().conv2d(second).square().mean ()
        loss.backward ()
        use _ = torch.no_grad ()

        for weight in [ first; second ] do
            weight.sub_(weight.grad().Value * 0.01).clear_grad ()

        float loss

    List.init steps step |> List.last

let serve (path: string) requests =
    let model = torch.load_script_module path

    let answer (n: int) =
        match model.run [ Value.Tensor(torch.ones [ 8; 3; 128; 128 ] * n) ] with
        | Value.Tensor output -> float (output.mean ())
        | other -> failwith $"the model gave {other}"

    let work () =
        use _ = torch.no_grad ()
        List.init requests answer |> List.sum

    Array.init workers (fun _ -> Task.Factory.StartNew(work, TaskCreationOptions.LongRunning)) |> Array.sumBy _.Result

let generate tokens =
    torch.manual_seed 0
    let toKey, toValue = torch.randn [ width; width ] * 0.03, torch.randn [ width; width ] * 0.03
    let start = torch.randn [ 1; width ]

    let next (x: Tensor, keys, values) _ =
        let keys, values = torch.cat [ keys; x.linear toKey ], torch.cat [ values; x.linear toValue ]
        (x.scaled_dot_product_attention (keys, values) + torch.randn [ 1; width ]).tanh (), keys, values

    let x, _, _ = List.fold next (start, start, start) [ 1..tokens ]
    float (x.square().mean ())

let handles _ =
    GC.Collect()
    GC.WaitForPendingFinalizers()
    float (torch.live_handles ())

let works path =
    let budget _ = float (torch.memory_budget ())
    Map [ "train", train; "serve", serve path; "generate", generate; "budget", budget; "handles", handles ]
