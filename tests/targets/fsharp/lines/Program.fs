// The lines of tests/bindings/tour/lines.py. docs/coming-from-pytorch.md shows each paragraph that ends in a report.
open Atenbind
open Atenbind.Powers

let report (name: string) (value: obj) =
    match value with
    | :? Tensor as tensor -> printfn $"{name}: {tensor.detach ()}"
    | _ -> printfn $"{name}: %A{value}"

let x = torch.tensor [ [ 1f; 2f; 3f ]; [ 4f; 5f; 6f ] ]
report "literal" x

let labels = torch.tensor [ 2L; 0L ]
report "integers" labels

let single = torch.tensor 1.5
report "number" single

let zeros = torch.zeros (2, 3)
report "zeros" zeros

let ones = torch.ones (3, dtype = ScalarType.Int64)
report "ones" ones

let upto = torch.arange 4
report "count" upto

let steps = torch.arange (0, 10, 2)
report "arange" steps

torch.manual_seed 0
let noise = torch.randn (2, 3)
report "randn" noise

let shape = x.shape
report "shape" shape

let doubles = x.to_dtype ScalarType.Float64
report "to_dtype" doubles

let floats = labels.float ()
report "float" floats

let device = if torch.has_cuda () then DeviceType.CUDA else DeviceType.CPU
let moved = x.``to`` (device = device)
report "to_device" (moved.``to`` (device = Device.CPU))

let flat = x.view (-1)
report "view" flat

let tall = x.reshape (3, 2)
report "reshape" tall

let turned = x.transpose (0, 1)
report "transpose" turned

let swapped = x.T
report "t" swapped

let batch = x.unsqueeze 0
report "unsqueeze" batch

let joined = torch.cat ([ x; zeros ], dim = 1)
report "cat" joined

let first = x[0]
report "row" first

let last = x[*, -1]
report "column" last

let right = x[*, 1..]
report "slice" right

let left = x[*, TensorIndex.Slice(stop = -1)]
report "until" left

let top = batch[0, TensorIndex.Ellipsis]
report "ellipsis" top

let mask = x .> 2
report "compare" mask

let large = x[mask]
report "mask" large

zeros[0, 1] <- 5
report "assign" zeros

zeros[1] <- first
report "assign_row" zeros

let scaled = x * 2 + 1
report "numbers" scaled

let squares = x * x - x
report "tensors" squares

let waves = exp (sqrt (abs (sin x)))
report "functions" waves

let powers = 2.0 ** x // after `open Atenbind.Powers`
report "power" powers

zeros.add_ x |> ignore
report "in_place" zeros

let gram = x.matmul turned
report "matmul" gram

let active = torch.relu (x.matmul turned - 20)
report "formula" active

let total = x.sum ()
report "sum" total

let across = x.sum (dim = 1)
report "sum_dim" across

let both = List.sum [ x; squares ]
report "sum_list" both

let means = x.mean (dim = 1, keepdim = true)
report "mean" means

let values, indices = x.max (dim = 1)
report "max" (values * indices)

let probabilities = x.softmax (dim = -1)
report "softmax" probabilities

let normal = functional.batch_norm (x, None, None, training = true)
report "none" normal

let number = float total
report "item" number

let lists: float32 list list = x.tolist ()
report "tolist" lists

let sums = [ for row in x -> float (row.sum ()) ]
report "rows" sums

let close = torch.allclose (x, x + 1e-7)
report "allclose" close

torch.assert_close (x.sqrt().square (), x)
report "assert_close" "passed"

let w = torch.ones(3).set_requires_grad ()
report "requires_grad" w.requires_grad

x.matmul(w).sum().backward ()
let gradient = w.grad().Value
report "backward" gradient

torch.no_grad (fun () -> w.sub_ (0.1 * gradient) |> ignore)
report "no_grad" w

let model = nn.Sequential [ nn.Linear(3, 4); nn.ReLU(); nn.Linear(4, 3) ]
let logits = model.forward x
report "model" logits

let conv = nn.Conv1d(2, 1, kernel_size = 3)
report "conv" (conv.forward x)

let outputs, h, c = nn.LSTM(3, 2).forward x
report "lstm" (outputs + h + c)

let loss = torch.cross_entropy_loss (logits, labels)
report "cross_entropy" loss

let same = nn.CrossEntropyLoss().forward (logits, labels)
report "criterion" same

let optimizer = optim.SGD(model.parameters (), lr = 0.1)
optimizer.zero_grad ()
loss.backward ()
optimizer.step ()
report "step" (model.forward x)

model.eval ()
let predicted = model.forward(x).argmax (dim = 1)
report "predict" predicted

torch.save_checkpoint ("model.pt", model.state_dict ())
report "save" "written"

let twin = nn.Sequential [ nn.Linear(3, 4); nn.ReLU(); nn.Linear(4, 3) ]

twin.load_state_dict (torch.load_tensors "model.pt") |> ignore
report "load" (twin.forward x)

type Net() =
    inherit nn.Layer()
    let qProj = nn.Linear(3, 4)
    let out = nn.Linear(4, 1)
    override _.forward x = out.forward (qProj.forward(x).relu ()) // part of fields

let net = Net()
report "fields" (net.forward x)

let keys = List.ofSeq (net.state_dict ()).Keys
report "keys" keys

net.forward(x).sum().backward ()
let slopes = net.parameters().[2].grad().Value
report "gradients" slopes
