/// `dotnet test` runs the cases, through Adapter.fs. This is only how it starts one that needs a process.
///
/// It does not start here itself, so F# initialises no module's values: every case must be made by a function.
module Program

[<EntryPoint>]
let main arguments = Isolated.runChild (Array.exactlyOne arguments)
