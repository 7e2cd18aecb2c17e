open System.Threading.Tasks
open Atenbind

let predict (weight: Tensor) =
    task {
        use scope = torch.scope ()
        use _ = torch.no_grad ()
        do! Task.Delay 1
        return scope.keep ((weight * 2 + 1).relu ())
    }

let result = predict (torch.ones(2).set_requires_grad ()) |> _.Result
printfn $"{result} {result.requires_grad}"
