open Atenbind

let x = torch.ones (1, 1)
let plain () = nn.Linear(1, 1).forward_lstm x // refused
let recurrent () : Tensor = nn.LSTM(1, 1).forward x // refused
let loss () = nn.MSELoss().forward x // refused
let attention () = nn.MultiheadAttention(1, 1).forward (x, x) // refused
let pair () = nn.CosineEmbeddingLoss().forward (x, x) // refused
let triplet () = nn.TripletMarginLoss().forward (x, x) // refused
let gaussian () = nn.GaussianNLLLoss().forward (x, x) // refused
let ctc () = nn.CTCLoss().forward (x, x) // refused
let decoder () = nn.TransformerDecoderLayer(2, 1).forward x // refused
let transformer () = nn.Transformer().forward x // refused
let adaptive () = nn.AdaptiveLogSoftmaxWithLoss(4, 4, [ 2 ]).forward x // refused
let gated () : Tensor = nn.GRU(1, 1).forward x // refused
let cell () : Tensor = nn.LSTMCell(1, 1).forward x // refused
nn.MSELoss().forward (x, x) |> ignore
