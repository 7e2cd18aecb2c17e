import Torch

let x = try ones(1, 1)
_ = try NN.Linear(1, 1).forwardLstm(x)  // refused
_ = try NN.LSTM(1, 1)(x).relu()  // refused
_ = try NN.MSELoss()(x)  // refused
_ = try NN.MultiheadAttention(1, 1)(x, x)  // refused
_ = try NN.MSELoss()(x, x)
