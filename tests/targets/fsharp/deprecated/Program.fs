open Atenbind

let x = torch.ones 2
printfn $"{x.ger x}" // refused
printfn $"{ScalarType.QInt8}" // refused
