/// usage: stress SEED FOLDER. tests/bindings/test_stress.py describes it.
module Program

open System
open System.Threading.Tasks
open Atenbind

let width = 128
let seed, folder = int (Environment.GetCommandLineArgs()[1]), Environment.GetCommandLineArgs()[2]
let file name number = $"{folder}/%s{name}%d{number}.pt"

/// It also yields, after which the task may be on another thread.
let choose (random: Random) (count: int) =
    task {
        do! Task.Yield()
        return random.Next count
    }

let newVersion version =
    let model = nn.Sequential [ nn.Embedding(1, width); nn.Linear(width, width, bias = false) ]

    for weight in model.parameters () do
        nn.init_constant (weight, version)

    model

torch.manual_seed seed
let untrained = nn.Sequential [ for _ in 1..5 -> nn.Linear(8, 8) ]
let batch, tokens = torch.randn (4, 8), torch.randint (1, [ width ])
let served, versions = newVersion 1.0, List.map newVersion [ 1.0; 2.0; 3.0 ]

let requireOneOf unit multiples (x: Tensor) =
    let least, most = float (x.min ()), float (x.max ())

    if least <> most || not (List.contains (least / float unit) multiples) then
        failwith $"versions are mixed: {least} to {most}"

let ask (model: nn.Module) =
    torch.no_grad (fun () ->
        task {
            do! Task.Yield()
            let answer = model.forward tokens

            if answer.requires_grad then
                failwith "an answer has a graph"

            requireOneOf width [ 1.0; 4.0; 9.0 ] answer
        })

let hook random =
    task {
        let table = served.parameter "0.weight"
        let added = table.register_hook Some
        let loss = served.forward(tokens).sum ()
        let! _ = choose random 1

        try
            torch.autograd_grad([ loss ], [ table ]).[0] |> requireOneOf (width * width) [ 1.0; 2.0; 3.0 ]
        with :? TorchException as error when error.Kind = ErrorKind.Runtime ->
            ()

        added.remove ()
    }

let promptly (write: unit -> unit) =
    let watch = Diagnostics.Stopwatch.StartNew()
    write ()

    if watch.Elapsed.TotalSeconds > 20.0 then
        failwith "a writer has waited too long"

let reload random =
    task {
        let! version = choose random 3

        match! choose random 2 with
        | 0 -> promptly (fun () -> served.load (file "version" version))
        | _ -> promptly (fun () -> served.load_state_dict (versions[version].state_dict ()) |> ignore)
    }

let move random =
    task {
        let! way = choose random 2
        promptly (fun () -> served.to_dtype (if way = 0 then ScalarType.Float32 else ScalarType.Float64))
    }

let save _ =
    task {
        let other = served.deep_copy ()
        do! ask other
        served.save (file "saved" 0)
        other.load (file "saved" 0)
        do! ask other
    }

let collect random =
    task {
        let! _ = choose random 1
        GC.Collect()
    }

let train number random =
    task {
        let model = untrained.deep_copy ()
        let adam = optim.Adam(model.parameters ())
        let schedule = lr_scheduler.ExponentialLR(adam, 0.95)

        for _ in 1..40 do
            adam.zero_grad ()
            let trunk, branches = model.child_at(0).forward batch, ResizeArray()

            for branch in model.children().[1..] do
                let! _ = choose random 1
                branches.Add(branch.forward trunk)

            torch.stack(branches).square().sum().backward ()
            adam.step ()
            schedule.step ()

        model.save (file "trained" number)
    }

let repeat (goesOn: int -> bool) (run: Random -> Task<unit>) (random: Random) =
    task {
        for _ in Seq.initInfinite id |> Seq.takeWhile goesOn do
            do! run random
    }

let startAll (tasks: (Random -> Task<unit>) list) : Task =
    Task.WhenAll(tasks |> List.mapi (fun number run -> Task.Run<unit>(fun () -> run (Random(100 * seed + number)))))

Threading.ThreadPool.SetMinThreads(12, 1) |> ignore
versions |> List.iteri (fun number version -> version.save (file "version" number))
let rounds = List.map (repeat (fun round -> round < 60)) [ hook; hook; reload; move; save; collect ]
let workers = startAll (train 0 :: train 1 :: rounds)
let servers = startAll (List.replicate 3 (repeat (fun _ -> not workers.IsCompleted) (fun _ -> ask served)))
Task.WaitAll(workers, servers)
