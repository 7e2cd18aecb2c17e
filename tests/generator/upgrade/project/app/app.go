// Package app is a program for libtorch 2.10.0. It once called x.Qr(), and a comment is no call.
package app

import (
	"os"

	"atenbind/torch"
	"atenbind/torch/private"
)

func Rename(name string) error { return os.Rename(name, "x.Cholesky()") }

func Solve(x *torch.Tensor) error {
	x = x.Matmul(x.Transpose(0, 1))
	_ = x.Cholesky()
	_ = x.LinalgCholesky()
	_, _, _ = torch.Qr(x)
	_ = torch.QrOptions{}
	_ = x.SumDim([]int{0}).Softmax(0)
	_ = x.SoftmaxDimname("rows")
	_ = x.Rename([]string{"rows"})
	_, _ = private.CdistBackward(x, x, x, 2, x)
	return Rename(`
		x.Qr()`)
}
