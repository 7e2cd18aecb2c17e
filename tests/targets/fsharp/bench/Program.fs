// The benchmark program. tests/benchmarks/README.md has its requests and answers.
open System
open System.Diagnostics
open Atenbind

let timed _ (work: int -> unit) count =
    let start = Stopwatch.GetTimestamp()
    work count
    (Stopwatch.GetElapsedTime start).TotalNanoseconds

[<EntryPoint>]
let main arguments =
    torch.set_num_threads 1

    let works =
        match arguments[0] with
        | "calls" -> Map.map timed (Calls.works ())
        | "models" -> Map.map timed (Models.works arguments[1])
        | _ -> Memory.works arguments[1]

    for line in Seq.initInfinite (fun _ -> Console.ReadLine()) |> Seq.takeWhile (isNull >> not) do
        let words = line.Split ' '
        Console.WriteLine(string (Map.find words[0] works (int words[1])))

    0
