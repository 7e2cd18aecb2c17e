// usage: extension LIBRARY. The package is a subset, generated with the settings.yaml here.
open Acme.Tensors

[<EntryPoint>]
let main arguments =
    let x = torch.tensor [ 1f; 2f ]

    try
        torch.myops_scale x |> ignore
    with :? TorchException as error when error.Kind = ErrorKind.NotImplemented ->
        printfn "not loaded yet"

    torch.load_library arguments[0]
    printfn $"{x.myops_scale ()}"
    printfn $"{x.myops_scale(k = 3.0).add (x.myops_scale ())}"
    0
