package main

import (
	"atenbind/torch"
	"atenbind/torch/nn"
)

func main() {
	x := torch.OnesOf(1, 1)
	nn.Linear(1, 1).ForwardLstm(x)            // refused
	nn.LSTM(1, 1).Forward(x).Relu()           // refused
	nn.MSELoss().Forward(x)                   // refused
	nn.MultiheadAttention(1, 1).Forward(x, x) // refused
	nn.MSELoss().Forward(x, x)
}
