// One program that must run unchanged on every release of libtorch.
package main

import (
	"fmt"

	"atenbind/torch"
)

func main() {
	x := torch.Must(torch.FromSlice([]float32{0, 1, 2, 3, 4, 5}, 2, 3)).SetRequiresGrad()
	y := x.Matmul(x.Transpose(0, 1))
	fmt.Println(y.Detach())
	torch.NoGrad(func() { fmt.Println(y.SumDim([]int{1})) })
	y.Sum().Backward()
	fmt.Println(x.Grad())
	if _, err := torch.Select(x, 0, 9); err.(*torch.Error).Kind == torch.KindIndex {
		fmt.Println("caught an index error")
	}
}
