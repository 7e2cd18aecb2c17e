// Package torch has every operator of libtorch, PyTorch's C++ library.
//
// This package's functions and objects return errors, as does any call that can fail in a correct
// program, while a tensor's methods, the short forms, the blocks and all other calls panic with the
// error, so that they chain. [Try] turns such a panic back into an error:
//
//	x, err := torch.Randn([]int{64, 8}) // or torch.RandnOf(64, 8), which panics
//	h := x.Matmul(w).Add(b).Relu().SumAlong(1)
//
// Arguments that have a default are fields of an options struct, which may be left out. A nil
// tensor, slice or [Scalar] is None, or takes the default where there is one.
//
// A tensor is released by [Tensor.Free], by the end of [WithScope], or by the garbage collector.
package torch
