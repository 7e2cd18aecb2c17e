// Runs a causal attention block whose weights, and input, PyTorch saved as safetensors.
//
//     dotnet run --project attention attention.safetensors
open Atenbind

let width, heads = 16L, 4L

type Attention() =
    inherit nn.Layer()
    let norm = nn.LayerNorm [ width ]
    let qkv = nn.Linear(width, 3L * width)
    let out = nn.Linear(width, width)

    override _.forward x =
        let shape = [ x.size 0; x.size 1; 3L; heads; width / heads ]
        let parts = qkv.forward(norm.forward x).view(shape).permute [ 2; 0; 3; 1; 4 ]
        let mixed = torch.scaled_dot_product_attention (parts[0], parts[1], parts[2], is_causal = true)
        x + out.forward (mixed.transpose(1, 2).reshape_as x)

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        let weights = torch.load_tensors path
        let input = weights["input"]
        weights.Remove "input" |> ignore
        let model = Attention()
        model.load_state_dict weights |> ignore
        model.eval ()
        let output = torch.inference_mode (fun () -> model.forward input)
        printfn $"{output.to_text (precision = 8)}"
        0
    | _ ->
        eprintfn "usage: attention WEIGHTS"
        2
