// The README's program: it learns the line y = 3x - 1.
package main

import (
	"fmt"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

func main() {
	x := torch.TensorOf([][]float32{{0}, {1}, {2}, {3}})
	y := x.Times(3).Minus(1)
	model := nn.Linear(1, 1)
	sgd := optim.SGD(model.Parameters(), optim.SGDOptions{Lr: torch.Some(0.1)})
	for range 500 {
		sgd.ZeroGrad()
		model.Forward(x).MseLoss(y).Backward()
		sgd.Step()
	}
	fmt.Println(model.Forward(torch.TensorOf([]float32{10})).Detach())
}
