// Trains a classifier as one rank of a job. Each rank sees its own share of the data, and all end
// with the same weights. It reads RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT.
//
//     dotnet build parallel && torchrun --nproc-per-node 2 --no-python dotnet run --no-build --project parallel
open Atenbind

let rows, batch, epochs = 4096, 32, 10

[<EntryPoint>]
let main _ =
    let group = dist.init_process_group ()

    // Every rank makes the same data, and a model of its own, which rank 0's then replaces.
    torch.manual_seed 0
    let inputs = torch.randn [ rows; 16 ]
    let labels = inputs.narrow(1, 0, 4).abs().argmax (dim = 1)
    torch.manual_seed (group.rank + 1L)
    let model = nn.Sequential [ nn.Linear(16, 64); nn.ReLU(); nn.Linear(64, 4) ]
    dist.new_data_parallel (group, model) |> ignore
    let adam = optim.Adam(model.parameters (), lr = 0.01)

    for epoch in 0 .. epochs - 1 do
        use _ = torch.scope ()
        let share = group.sample_indices (rows, epoch = epoch)
        let mutable last = nan

        for start in 0..batch .. int (share.size 0) - batch do
            use _ = torch.scope ()
            let chosen = share.narrow (0, start, batch)
            adam.zero_grad ()
            let loss = model.forward(inputs[chosen]).cross_entropy_loss labels[chosen]
            loss.backward ()
            adam.step ()
            last <- float loss

        System.Console.WriteLine $"rank {group.rank} epoch {epoch + 1} loss %.4f{last}"

    let checksum = model.parameters () |> Seq.sumBy (fun weights -> float (weights.abs().sum ()))
    group.leave ()
    System.Console.WriteLine $"checksum %.6f{checksum}"
    0
