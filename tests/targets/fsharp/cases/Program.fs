// The cases that other bindings got wrong, and all that a program needs besides operators.
//
// usage: cases FIXTURES SCRATCH [GROUP]. It leaves SCRATCH/written.safetensors for PyTorch to read.
open Atenbind

let groups =
    [ "values", Values.run
      "errors", Errors.run
      "runtime", Functions.run
      "files", Functions.files
      "scripts", Scripts.run
      "threads", Threads.run
      "memory", Memory.run
      "bounds", Isolated.runBounds
      "exit", Isolated.runExits ]

let runGroups (arguments: string[]) =
    torch.set_num_threads 1

    for name, run in groups do
        if arguments.Length < 3 || arguments[2] = name then
            run ()

    printfn $"cases: {passed} ok, {failed} wrong"
    if failed > 0 || passed = 0 then 1 else 0

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| _; "--alone"; name |] -> Isolated.runChild name
    | _ -> runGroups arguments
