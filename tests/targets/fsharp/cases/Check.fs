/// What the cases share.
[<AutoOpen>]
module Check

open System
open System.IO
open System.Runtime.CompilerServices
open Atenbind

/// Ends a case that cannot run here.
exception Skipped of reason: string

let mutable private declared: (string * (unit -> unit)) list = []

/// Declares one case, which fails by raising.
let test name (body: unit -> unit) = declared <- (name, body) :: declared

/// The cases that a group declares. None of them is run.
let casesOf (group: unit -> unit) =
    declared <- []
    group ()
    List.rev declared

let skipUnless condition reason = if not condition then raise (Skipped reason)

let fixture name = Path.Combine(Environment.GetEnvironmentVariable "FIXTURES", name)

let require condition (problem: string) = if not condition then failwith problem
let equal<'T when 'T: equality> (want: 'T) (got: 'T) = if got <> want then failwith $"got %A{got}, want %A{want}"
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

/// The live count, once earlier cases' garbage has gone.
let settled () =
    GC.Collect()
    GC.WaitForPendingFinalizers()
    torch.live_handles ()

/// Code that the JIT has not optimised keeps its temporaries alive until it returns.
[<MethodImpl(MethodImplOptions.NoInlining)>]
let inOwnFrame (body: unit -> unit) = body ()
