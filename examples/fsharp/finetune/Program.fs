// Fine-tunes ResNet-18 on labelled images. It saves a checkpoint after each epoch, and resumes from one.
//
//     dotnet run --project finetune model.safetensors data.pt checkpoint.pt EPOCHS
open System.IO
open Atenbind

let batch = 8

let conv (inputs: int) (outputs: int) (size: int) (stride: int) =
    nn.Conv2d(inputs, outputs, [ size ], stride = [ stride ], padding = size / 2, bias = false)

/// Adds a residual block to a module, and returns its forward pass.
let block (parent: nn.Module) name inputs (outputs: int) stride : Tensor -> Tensor =
    let block = parent.add (name, nn.new_module "BasicBlock")
    let conv1, bn1 = block.add ("conv1", conv inputs outputs 3 stride), block.add ("bn1", nn.BatchNorm2d outputs)
    let conv2, bn2 = block.add ("conv2", conv outputs outputs 3 1), block.add ("bn2", nn.BatchNorm2d outputs)

    let shortcut =
        if stride = 1 then
            id
        else
            block.add("downsample", nn.Sequential [ conv inputs outputs 1 stride; nn.BatchNorm2d outputs ]).forward

    fun x -> torch.relu ((x |> conv1.forward |> bn1.forward |> torch.relu |> conv2.forward |> bn2.forward) + shortcut x)

/// Adds ResNet-18's layers to a module, and returns the forward pass of all but the last.
let resnet (model: nn.Module) : Tensor -> Tensor =
    let conv1, bn1 = model.add ("conv1", conv 3 64 7 2), model.add ("bn1", nn.BatchNorm2d 64)

    let blocks =
        [ for number, inputs, width, stride in [ 1, 64, 64, 1; 2, 64, 128, 2; 3, 128, 256, 2; 4, 256, 512, 2 ] do
              let layer = model.add ($"layer{number}", nn.new_module ())
              block layer "0" inputs width stride
              block layer "1" width width 1 ]

    model.add ("fc", nn.Linear(512, 1000)) |> ignore

    fun images ->
        let x = bn1.forward(conv1.forward images).relu().max_pool2d ([ 3 ], stride = [ 2 ], padding = [ 1 ])
        (List.fold (|>) x blocks).adaptive_avg_pool2d([ 1; 1 ]).flatten 1

let run weights (data: string) checkpoint epochs =
    let data = torch.load_tensors data
    let images, labels = data["images"], data["labels"]
    let model = nn.new_module "ResNet"
    let features = resnet model
    model.load weights
    torch.manual_seed 0
    let fc = model.set_child ("fc", nn.Linear(512, int64 (labels.max ()) + 1L))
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
            let loss = fc.forward(features images[rows]).cross_entropy_loss labels[rows]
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
