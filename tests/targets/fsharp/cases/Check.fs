/// What the cases share.
[<AutoOpen>]
module Check

open System
open System.IO
open Atenbind

let mutable passed = 0
let mutable failed = 0

/// Runs one case, which fails by raising.
let test name (body: unit -> unit) =
    try
        body ()
        passed <- passed + 1
        printfn $"ok {name}"
    with problem ->
        failed <- failed + 1
        printfn $"FAILED {name}: {problem}"

let fixture name = Path.Combine(Environment.GetCommandLineArgs()[1], name)
let scratch name = Path.Combine(Environment.GetCommandLineArgs()[2], name)
let numbersIn name = File.ReadAllLines(fixture name) |> Array.map float

let require condition (problem: string) = if not condition then failwith problem
let equal<'T when 'T: equality> (want: 'T) (got: 'T) = if got <> want then failwith $"got %A{got}, want %A{want}"
let near (want: float) tolerance got = require (abs (got - want) <= tolerance) $"got {got}, want {want}"
let shaped (shape: int list) (tensor: Tensor) = equal shape [ for size in tensor.shape -> int size ]

let holds shape (data: 'T list) (tensor: Tensor) =
    shaped shape tensor
    equal data (List.ofArray (tensor.to_array<'T> ()))

let errorOf (body: unit -> 'T) =
    try
        body () |> ignore
        failwith "no error"
    with :? TorchException as error ->
        error

let fails kind (phrase: string) (body: unit -> 'T) =
    let error = errorOf body
    require (error.Kind = kind && error.Reason.Contains phrase) $"got {error.Kind}: {error.Message}"

let grid () = torch.arange(6).view [ 2; 3 ]

type Finalizable(work: unit -> unit) =
    override _.Finalize() = work ()
