package main

import (
	"atenbind/torch"
	"atenbind/torch/nn"
)

func main() {
	x := torch.OnesOf(1, 1)
	nn.Linear(1, 1).ForwardLstm(x)                           // refused
	nn.LSTM(1, 1).Forward(x).Relu()                          // refused
	nn.MSELoss().Forward(x)                                  // refused
	nn.MultiheadAttention(1, 1).Forward(x, x)                // refused
	nn.CosineEmbeddingLoss().Forward(x, x)                   // refused
	nn.TripletMarginLoss().Forward(x, x)                     // refused
	nn.GaussianNLLLoss().Forward(x, x)                       // refused
	nn.CTCLoss().Forward(x, x)                               // refused
	nn.TransformerDecoderLayer(2, 1).Forward(x)              // refused
	nn.Transformer().Forward(x)                              // refused
	nn.AdaptiveLogSoftmaxWithLoss(4, 4, []int{2}).Forward(x) // refused
	nn.GRU(1, 1).Forward(x).Relu()                           // refused
	nn.LSTMCell(1, 1).Forward(x).Relu()                      // refused
	nn.MSELoss().Forward(x, x)
}
