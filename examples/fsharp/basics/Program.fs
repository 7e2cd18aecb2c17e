// Three first programs: a fit with autograd, a classifier with layers, and k-means with plain tensors.
open Atenbind

/// Fits a parabola to noisy points, with autograd and updates written by hand.
let fit () =
    torch.manual_seed 0
    let x = torch.linspace (-1, 1, 50)
    let y = 2 * x ** 2 - 3 * x + 1 + 0.05 * torch.randn 50

    let powers = torch.stack ([ x ** 2; x; torch.ones_like x ], dim = 1)
    let weights = torch.zeros(3).set_requires_grad ()

    for step in 1..200 do
        let loss = ((powers.matmul weights - y) ** 2).mean ()
        loss.backward ()
        torch.no_grad (fun () -> weights.sub_ (0.5 * weights.grad().Value) |> ignore)
        weights.clear_grad ()

        if step % 50 = 0 then
            printfn $"step {step} loss %.4f{float loss}"

    let found: float32 list = weights.tolist ()
    printfn $"y = %.2f{found[0]} x^2 %+.2f{found[1]} x %+.2f{found[2]}"

/// Trains a small network to tell whether a point's two coordinates have the same sign.
let classify () =
    torch.manual_seed 1
    let points = torch.randn (200, 2)
    let labels = (points[*, 0] * points[*, 1] .> 0).long ()
    let trainX, testX = points[..159], points[160..] // a range includes its end
    let trainY, testY = labels[..159], labels[160..]

    let model = nn.Sequential [ nn.Linear(2, 16); nn.ReLU(); nn.Linear(16, 2) ]
    let optimizer = optim.Adam(model.parameters (), lr = 0.05)

    for epoch in 1..60 do
        optimizer.zero_grad ()
        let loss = torch.cross_entropy_loss (model.forward trainX, trainY)
        loss.backward ()
        optimizer.step ()

        if epoch % 20 = 0 then
            printfn $"epoch {epoch} loss %.3f{float loss}"

    model.eval ()
    let isRight = torch.no_grad (fun () -> model.forward(testX).argmax (dim = 1) .= testY)
    printfn $"accuracy %.3f{float (isRight.float().mean ())}"

/// Finds three clusters of points with k-means.
let cluster () =
    torch.manual_seed 2
    let truth = torch.tensor [ [ 0f; 0f ]; [ 4f; 4f ]; [ -4f; 3f ] ]
    let points = (truth.unsqueeze 1 + 0.5 * torch.randn (3, 40, 2)).view (-1, 2)

    let rec settle round (centres: Tensor) =
        let nearest = torch.cdist(points, centres).argmin (dim = 1)
        let moved = torch.stack [ for k in 0..2 -> points[nearest .= k].mean (dim = 0) ]

        if round = 20 || torch.allclose (moved, centres) then
            printfn $"settled in round {round}"
            centres, nearest
        else
            settle (round + 1) moved

    let centres, nearest = settle 1 (torch.tensor [ [ 1f; -1f ]; [ 2f; 2f ]; [ -1f; 2f ] ])

    for k, centre in List.indexed (centres.tolist<float32 list list> ()) do
        let count = int ((nearest .= k).sum ())
        printfn $"cluster {k}: {count} points around (%.2f{centre[0]}, %.2f{centre[1]})"

    let far = torch.cdist(points, centres).amin (dim = 1) .> 1
    printfn $"{int (far.sum ())} points are further than 1 from their centre"
    torch.assert_close (centres, truth, rtol = 0, atol = 0.25)

fit ()
classify ()
cluster ()
