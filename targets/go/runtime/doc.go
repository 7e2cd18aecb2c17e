// Package torch has every operator of libtorch, PyTorch's C++ library.
//
// Functions return an error. The methods of a [Tensor] chain, and panic with a [*Error], which
// [Try] turns back into an error:
//
//	x, err := torch.Randn([]int{64, 8}) // or torch.RandnOf(64, 8), which panics
//	h := x.Matmul(w).Add(b).Relu()
//	s := h.SumDim([]int{1}, torch.SumDimOptions{Keepdim: torch.Some(true)})
//
// Arguments that have a default are fields of an options struct, which may be left out. A nil
// tensor, slice or [Scalar] is None, or takes the default where there is one.
//
// A tensor is released by [Tensor.Free], by the end of [WithScope], or by the garbage collector.
package torch
