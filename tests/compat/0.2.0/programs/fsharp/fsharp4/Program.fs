open Atenbind

let model = nn.Sequential [ nn.Linear(2, 8); nn.Tanh(); nn.Linear(8, 1, bias = false) ]
let adam = optim.AdamW(model.parameters (), lr = 0.01)
let x = torch.randn (16, 2)

model.parameter("0.weight").register_hook (fun gradient -> Some(gradient.clamp (-1, 1))) |> ignore

for _ in 1..10 do
    use _ = torch.scope ()
    adam.zero_grad ()
    model.forward(x).square().mean().backward ()
    adam.step ()

let path = System.IO.Path.GetTempFileName()
torch.save_checkpoint (path, Value.Of [ "model", Value.Of(model.state_dict ()); "step", Value.Of 10 ])
let saved = torch.load_checkpoint path
System.IO.File.Delete path
model.load_state_dict saved["model"].AsTensors |> ignore
printfn "%d %A" saved["step"].AsInt (List.ofSeq saved["model"].AsTensors.Keys)
