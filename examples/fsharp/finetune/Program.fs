// Fine-tunes ResNet-18 on labelled images. It saves a checkpoint after each epoch, and resumes from one.
//
//     dotnet run --project finetune model.safetensors data.pt checkpoint.pt EPOCHS
open System.IO
open Atenbind

let batch = 8

let conv (inputs: int) (outputs: int) (size: int) (stride: int) =
    nn.Conv2d(inputs, outputs, size, stride, padding = size / 2, bias = false)

type Block(inputs: int, outputs: int) =
    inherit nn.Layer()
    let conv1 = conv inputs outputs 3 (outputs / inputs)
    let bn1 = nn.BatchNorm2d outputs
    let conv2 = conv outputs outputs 3 1
    let bn2 = nn.BatchNorm2d outputs

    let downsample =
        if inputs = outputs then nn.Identity() else nn.Sequential [ conv inputs outputs 1 2; nn.BatchNorm2d outputs ]

    override _.forward x =
        let y = x |> conv1.forward |> bn1.forward |> torch.relu |> conv2.forward |> bn2.forward
        torch.relu (y + downsample.forward x)

type ResNet18() =
    inherit nn.Layer()
    let stage inputs outputs = [ Block(inputs, outputs); Block(outputs, outputs) ]
    let conv1 = conv 3 64 7 2
    let bn1 = nn.BatchNorm2d 64
    let layer1 = stage 64 64
    let layer2 = stage 64 128
    let layer3 = stage 128 256
    let layer4 = stage 256 512
    member val fc = nn.Linear(512, 1000) with get, set

    override net.forward images =
        let x = bn1.forward(conv1.forward images).relu().max_pool2d (3, stride = 2, padding = 1)
        let y = (x, layer1 @ layer2 @ layer3 @ layer4) ||> List.fold (fun x block -> block.forward x)
        net.fc.forward (y.adaptive_avg_pool2d(1).flatten 1)

let run weights (data: string) checkpoint epochs =
    let data = torch.load_tensors data
    let images, labels = data["images"], data["labels"]
    let model = ResNet18()
    model.load weights
    torch.manual_seed 0
    model.fc <- nn.Linear(512, int64 (labels.max ()) + 1L)
    let sgd = optim.SGD(model.parameters (), lr = 0.001, momentum = 0.9)
    let mutable finished = 0

    if File.Exists checkpoint then
        let saved = torch.load_checkpoint checkpoint
        model.load_state_dict saved["model"].AsTensors |> ignore
        sgd.load_state_dict saved["optimizer"]
        finished <- int saved["epoch"].AsInt
        printfn $"resuming after epoch {finished}"

    for epoch in finished + 1 .. epochs do
        use _ = torch.scope ()
        torch.manual_seed epoch
        let order, batches = torch.randperm (labels.size 0), int (labels.size 0) / batch

        for number in 1..batches do
            use _ = torch.scope ()
            let rows = order[batch * (number - 1) .. batch * number - 1]
            sgd.zero_grad ()
            let loss = model.forward(images[rows]).cross_entropy_loss labels[rows]
            loss.backward ()
            sgd.step ()
            printfn $"epoch {epoch} batch {number}/{batches} loss %.4f{float loss}"

        let state = [ "model", Value.Of(model.state_dict ()); "optimizer", sgd.state_dict (); "epoch", Value.Of epoch ]
        torch.save_checkpoint (checkpoint, Value.Of state)

    0

[<EntryPoint>]
let main arguments =
    match arguments with
    | [| weights; data; checkpoint; epochs |] -> run weights data checkpoint (int epochs)
    | _ ->
        eprintfn "usage: finetune WEIGHTS DATA CHECKPOINT EPOCHS"
        2
