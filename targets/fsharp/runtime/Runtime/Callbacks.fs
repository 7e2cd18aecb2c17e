namespace Atenbind

open System
open System.Runtime.ExceptionServices

/// An F# function that the shim calls, perhaps on a thread of libtorch's.
/// `exchange` receives its arguments, applies it, and replies with its results.
[<Sealed>]
type internal HostFunction(exchange: unit -> unit) =
    let fail (problem: exn) =
        let message =
            try
                problem.GetType().Name + ": " + problem.Message
            with _ ->
                problem.GetType().Name

        Call.Start(Shim.CallbackFail).Loan(ExceptionDispatchInfo.Capture problem).String(message).Run()

    interface Callback with
        member _.Enter(scope, modes) =
            let outer = Call.Suspend()
            let block = Block.EnterApart(scope, modes)

            // An exception must not unwind into C++. If even `fail` raises, the shim sees that nothing was replied.
            try
                try
                    exchange ()
                with problem ->
                    fail problem
            with _ ->
                ()

            block.Dispose()
            Call.Resume outer

[<AutoOpen>]
module internal CallbackSlots =
    type Call with
        member call.Callback(body: obj, exchange: unit -> unit) =
            if isNull body then call.None() else call.Loan(HostFunction exchange)
