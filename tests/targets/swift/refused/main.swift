import Torch

let x = try ones(1, 1)
_ = try NN.Linear(1, 1).forwardLstm(x)  // refused
_ = try NN.LSTM(1, 1)(x).relu()  // refused
_ = try NN.MSELoss()(x)  // refused
_ = try NN.MultiheadAttention(1, 1)(x, x)  // refused
_ = try NN.CosineEmbeddingLoss()(x, x)  // refused
_ = try NN.TripletMarginLoss()(x, x)  // refused
_ = try NN.GaussianNLLLoss()(x, x)  // refused
_ = try NN.CTCLoss()(x, x)  // refused
_ = try NN.TransformerDecoderLayer(2, 1)(x)  // refused
_ = try NN.Transformer()(x)  // refused
_ = try NN.AdaptiveLogSoftmaxWithLoss(4, 4, cutoffs: [2])(x)  // refused
_ = try NN.GRU(1, 1)(x).relu()  // refused
_ = try NN.LSTMCell(1, 1)(x).relu()  // refused
_ = try NN.MSELoss()(x, x)
