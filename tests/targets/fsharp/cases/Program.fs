// The cases that other bindings got wrong, and all that a program needs besides operators.
//
// usage: cases FIXTURES SCRATCH [GROUP]. It leaves SCRATCH/written.safetensors for PyTorch to read.
open Atenbind

let groups =
    [ "values", Values.run
      "errors", Errors.run
      "runtime", Functions.run
      "files", Functions.files
      "threads", Threads.run
      "memory", Memory.run ]

[<EntryPoint>]
let main arguments =
    torch.set_num_threads 1

    for name, run in groups do
        if arguments.Length < 3 || arguments[2] = name then
            run ()

    printfn $"cases: {passed} ok, {failed} wrong"
    if failed > 0 || passed = 0 then 1 else 0
