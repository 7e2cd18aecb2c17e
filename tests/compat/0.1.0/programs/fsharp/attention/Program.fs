// Runs a causal attention block whose weights, and input, PyTorch saved as safetensors.
//
//     dotnet run --project attention attention.safetensors
open Atenbind

let heads = 4L

let block (w: Map<string, Tensor>) (x: Tensor) =
    let batch, time, width = x.size 0, x.size 1, x.size 2

    let qkv =
        x.layer_norm([ width ], w["norm.weight"], w["norm.bias"])
            .linear(w["qkv.weight"], w["qkv.bias"])
            .view([ batch; time; 3L; heads; width / heads ])
            .permute ([ 2; 0; 3; 1; 4 ])

    let mixed = torch.scaled_dot_product_attention (qkv[0], qkv[1], qkv[2], is_causal = true)
    x + mixed.transpose(1, 2).reshape_as(x).linear (w["out.weight"], w["out.bias"])

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| path |] ->
        let weights = torch.load_safetensors path
        use _ = torch.inference_mode ()
        let output = block weights weights["input"]
        printfn $"{output.to_text (precision = 8)}"
        0
    | _ ->
        eprintfn "usage: attention WEIGHTS"
        2
