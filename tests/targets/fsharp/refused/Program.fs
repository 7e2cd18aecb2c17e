open Atenbind

let x = torch.ones (1, 1)
let plain () = nn.Linear(1, 1).forward_lstm x // refused
let recurrent () : Tensor = nn.LSTM(1, 1).forward x // refused
let loss () = nn.MSELoss().forward x // refused
let attention () = nn.MultiheadAttention(1, 1).forward (x, x) // refused
nn.MSELoss().forward (x, x) |> ignore
