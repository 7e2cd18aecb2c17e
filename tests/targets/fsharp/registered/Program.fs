// Runs a quantized linear layer through its packed-parameter class.
//
// usage: registered IN OUT
open Atenbind

[<EntryPoint>]
let main arguments =
    let given = torch.load_tensors arguments[0]
    let packed = torch.quantized_linear_prepack (given["weight"], given["bias"])
    let y = torch.quantized_linear (given["x"], packed, 0.05, 64)
    let weight, bias = torch.quantized_linear_unpack packed
    torch.save_checkpoint (arguments[1], Value.Of(Map [ "y", y; "weight", weight; "bias", bias.Value ]))
    0
