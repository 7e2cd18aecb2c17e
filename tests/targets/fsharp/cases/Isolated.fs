/// Cases that need a process to themselves: bounds on memory, and the way that it ends.
module Isolated

open System
open System.Diagnostics
open System.IO
open System.Runtime.CompilerServices
open System.Runtime.InteropServices
open System.Threading
open Atenbind

[<Literal>]
let private AddressSpace = 9

[<DllImport("libc")>]
extern int private setrlimit(int resource, uint64[] limits)

let private statusKB (key: string) =
    let line = File.ReadLines "/proc/self/status" |> Seq.find _.StartsWith(key)
    int64 (String.filter Char.IsDigit line)

/// The body must raise the peak of resident memory by at most that many megabytes.
let private growsBy (limit: int64) (body: unit -> unit) =
    torch.ones([ 1 ]).Dispose()
    let before = statusKB "VmRSS"
    body ()
    let growth = (statusKB "VmHWM" - before) >>> 10
    require (growth <= limit) $"memory grew by {growth} MB"

/// Makes that many megabytes of garbage.
[<MethodImpl(MethodImplOptions.NoInlining)>]
let private drop (megabytes: int) = torch.ones [ megabytes <<< 18 ] |> ignore

let private repeat count (body: unit -> unit) =
    for _ in 1..count do
        body ()

let private threads count (body: unit -> unit) =
    let all = List.init count (fun _ -> Thread(body, IsBackground = true))
    all |> List.iter _.Start()
    all

let private workers count body = threads count body |> List.iter _.Join()

let private besideALargeHeap () =
    let heap = Array.create (100 <<< 20) 1uy
    growsBy 1024L (fun () -> repeat 20_000 (fun () -> drop 4))
    GC.KeepAlive heap

let private scopedWorkers () =
    growsBy 500L <| fun () ->
        workers 32 (fun () -> repeat 100 (fun () -> using (torch.scope ()) (fun _ -> drop 4)))

let private noNeedlessCollections () =
    let weight = torch.ones([ 4 <<< 20 ]).set_requires_grad ()
    let before = GC.CollectionCount 2

    repeat 60 <| fun () ->
        use _ = torch.scope ()
        weight.clear_grad ()
        weight.dot(weight).backward ()
        weight.grad () |> ignore

    let count = GC.CollectionCount 2 - before
    require (count <= 1) $"{count} collections, with no garbage"

/// A call by name cannot be repeated, so it must collect where it is.
let private fullMemory () =
    let x = torch.ones [ 32 <<< 20 ]
    let negate () = torch.call_operator ("aten::neg", [ Value.Tensor x ])
    torch.set_memory_budget (1L <<< 30)
    drop 200
    let limit = uint64 (statusKB "VmSize" <<< 10) + (100UL <<< 20)
    setrlimit (AddressSpace, [| limit; limit |]) |> equal 0
    negate().Length |> equal 1
    fails ErrorKind.OutOfMemory "" (fun () -> drop 800)

let private capturingHooks () =
    let weight = torch.ones([ 1 <<< 19 ]).set_requires_grad ()

    let layer (input: Tensor) _ =
        let x = input.exp().log ()
        x.register_hook (fun gradient -> Some(gradient.view_as input)) |> ignore
        x

    growsBy 500L (fun () -> repeat 60 (fun () -> (List.fold layer weight [ 1..16 ]).sum().backward ()))

let private keptState () =
    let next (state: Tensor) _ = using (torch.scope ()) (fun scope -> scope.keep (state + 1))
    use _ = torch.scope ()
    growsBy 500L (fun () -> (List.fold next (torch.ones [ 2 <<< 20 ]) [ 1..150 ]).max () |> holds [] [ 151f ])

/// Each finalizer goes over the budget, and first needs a lock that the workers hold while they do.
let private finalizersThatCall () =
    torch.set_memory_budget (32L <<< 20)
    let gate, left = obj (), new CountdownEvent 20

    let finalizer () =
        lock gate ignore
        drop 40
        left.Signal() |> ignore

    growsBy 500L <| fun () ->
        workers 4 <| fun () ->
            repeat 5 <| fun () ->
                Finalizable finalizer |> ignore
                lock gate (fun () -> drop 40)
                drop 40

        GC.Collect()
        left.Wait()

let private bounds () =
    [ "scoped workers", scopedWorkers
      "no needless collections", noNeedlessCollections
      "garbage beside a large heap", besideALargeHeap
      "full memory", fullMemory
      "hooks that capture their layer's input", capturingHooks
      "state that a loop keeps, inside a scope", keptState
      "finalizers that call", finalizersThatCall ]

/// Returns while four workers are in operators. The main thread never calls the shim.
let private leaveDuring (prepare: unit -> unit -> unit) () =
    let started = new CountdownEvent 4

    threads 4 (fun () ->
        let step = prepare ()
        started.Signal() |> ignore

        while true do
            step ())
    |> ignore

    started.Wait()
    Thread.Sleep 50

let private shortOperators () =
    let x = torch.ones [ 64; 64 ]
    fun () -> x.mm x |> ignore

let private model () =
    let model = torch.load_script_module (fixture "mlp.pt")
    let step () = model.run [ Value.Tensor(torch.ones [ 1; 8 ]) ] |> ignore
    step ()
    step

let private callbacks () =
    let x = torch.ones([ 1 ]).set_requires_grad ()
    fun () -> (Callbacks.cube x).backward ()

/// Takes hours, and no memory.
let private endlessOperator () =
    let x = torch.ones([ 1 ]).expand [ 1L <<< 48 ]
    fun () -> x.sum () |> ignore

let private exits () =
    [ "exit during short operators", leaveDuring shortOperators
      "exit during a model", leaveDuring model
      "exit during callbacks", leaveDuring callbacks
      "exit during a long operator", leaveDuring endlessOperator ]

[<Literal>]
let private OwnStatus = 7

let runChild name =
    (Map(bounds () @ exits ()))[name] ()
    OwnStatus

/// The time limit only turns a hang into a failure.
let private inChild name =
    let arguments = [ Reflection.Assembly.GetExecutingAssembly().Location; name ]
    use child = Process.Start(Environment.ProcessPath, arguments)

    if not (child.WaitForExit(TimeSpan.FromMinutes 3.0)) then
        child.Kill()
        failwith "it hangs"

    child.ExitCode |> equal OwnStatus

let runBounds () =
    for name, _ in bounds () do
        test name <| fun () ->
            skipUnless (OperatingSystem.IsLinux()) "it reads Linux's /proc"
            inChild name

let runExits () =
    for name, _ in exits () do
        test $"{name}, ten times" (fun () -> repeat 5 (fun () -> Array.Parallel.iter inChild [| name; name |]))
