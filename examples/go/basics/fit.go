package main

import (
	"fmt"

	"atenbind/torch"
)

// fit fits a parabola to noisy points, with autograd and updates written by hand.
func fit() {
	x := torch.Must(torch.Linspace(-1, 1, 50))
	y := x.RaisedTo(2).Times(2).Minus(x.Times(3)).Plus(1).Plus(torch.RandnOf(50).Times(0.05))

	columns := []*torch.Tensor{x.RaisedTo(2), x, x.OnesLike()}
	powers := torch.Must(torch.Stack(columns, torch.StackOptions{Dim: torch.Some(1)}))
	weights := torch.ZerosOf(3).SetRequiresGrad()

	for step := 1; step <= 200; step++ {
		loss := powers.Matmul(weights).Minus(y).RaisedTo(2).Mean()
		loss.Backward()
		torch.NoGrad(func() { weights.SubInPlace(weights.Grad().Times(0.5)) })
		weights.ClearGrad()
		if step%50 == 0 {
			fmt.Printf("step %d loss %.4f\n", step, loss.Item())
		}
	}

	w := torch.Must(torch.ToSlice[float32](weights))
	fmt.Printf("y = %.2f x^2 %+.2f x %+.2f\n", w[0], w[1], w[2])
}
