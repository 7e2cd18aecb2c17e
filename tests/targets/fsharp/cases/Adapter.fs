/// Offers the cases to `dotnet test`. The SDK has its object model and its host, so no package is needed.
module Adapter

open System
open System.Diagnostics
open Microsoft.VisualStudio.TestPlatform.ObjectModel
open Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter
open Atenbind

[<Literal>]
let private Executor = "executor://atenbind/cases"

let private groups () =
    [ "values", Values.run
      "everyday", Everyday.run
      "errors", Errors.run
      "layers", Layers.run
      "models", Models.run
      "callbacks", Callbacks.run
      "sharing", Sharing.run
      "cuda", Cuda.run
      "threads", Threads.run
      "memory", Memory.run
      "collecting", Collecting.run
      "bounds", Isolated.runBounds
      "exit", Isolated.runExits ]

let private all source =
    [ for group, declare in groups () do
          for name, body in casesOf declare -> TestCase($"{group}.{name}", Uri Executor, source), body ]

let private run (report: IFrameworkHandle) (case: TestCase, body: unit -> unit) =
    report.RecordStart case
    let result, start = TestResult(case, Outcome = TestOutcome.Passed), Stopwatch.GetTimestamp()

    try
        torch.set_num_threads 1
        body ()
    with
    | Skipped reason ->
        result.Outcome <- TestOutcome.Skipped
        result.ErrorMessage <- reason
    | problem ->
        result.Outcome <- TestOutcome.Failed
        result.ErrorMessage <- $"{problem.GetType().Name}: {problem.Message}"
        result.ErrorStackTrace <- problem.StackTrace

    result.Duration <- Stopwatch.GetElapsedTime start
    report.RecordResult result
    report.RecordEnd(case, result.Outcome)

[<FileExtension ".dll"; DefaultExecutorUri(Executor); ExtensionUri(Executor)>]
type Cases() =
    let mutable cancelled = false

    // One at a time, because many count the process's handles.
    let runEach report cases =
        for case in cases do
            if not cancelled then
                run report case

    interface ITestDiscoverer with
        member _.DiscoverTests(sources, _, _, sink) =
            Seq.collect all sources |> Seq.iter (fst >> sink.SendTestCase)

    interface ITestExecutor with
        member _.Cancel() = cancelled <- true

        member _.RunTests(sources: seq<string>, context: IRunContext, report: IFrameworkHandle) =
            let filter = context.GetTestCaseFilter([ "FullyQualifiedName"; "DisplayName"; "Name" ], fun _ -> null)

            let isWanted (case: TestCase, _) =
                isNull filter || filter.MatchTestCase(case, fun _ -> case.FullyQualifiedName)

            Seq.collect all sources |> Seq.filter isWanted |> runEach report

        member _.RunTests(wanted: seq<TestCase>, _: IRunContext, report: IFrameworkHandle) =
            let find (case: TestCase) =
                all case.Source |> List.find (fun (other, _) -> other.FullyQualifiedName = case.FullyQualifiedName)

            Seq.map find wanted |> runEach report
