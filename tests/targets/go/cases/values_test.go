package cases

import (
	"testing"

	"atenbind/torch"
	"atenbind/torch/private"
)

func TestValues(t *testing.T) {
	useDevice(t)
	one := []int{1}
	test(t, "defaulted Scalar", func() {
		holds(tensor(-1.0).LeakyRelu(torch.LeakyReluOptions{NegativeSlope: 0.2}), one, -0.2)
	})
	test(t, "no operator excluded", func() {
		holds(tensor(3.0, 4.0).LinalgVectorNorm(torch.LinalgVectorNormOptions{Ord: 1}), nil, 7.0)
	})
	test(t, "zero is not unset", func() { holds(tensor(1.0).Add(tensor(1.0), torch.AddOptions{Alpha: 0}), one, 1.0) })
	test(t, "empty-list default", func() {
		equal(zeros(1, 1, 28, 28).MaxPool2d([]int{2, 2}).Shape(), []int{1, 1, 14, 14})
	})
	test(t, "omitted is not None", func() {
		equal(must(torch.Randint(5, []int{2})).Dtype(), torch.Int64)
		equal(must(torch.Randint(5, []int{2}, torch.RandintOptions{Dtype: torch.None[torch.ScalarType]()})).Dtype(), torch.Float32)
	})
	test(t, "None is not empty", func() {
		equal(grid().AnyDims().Shape(), []int{})
		equal(grid().AnyDims(torch.AnyDimsOptions{Dim: []int{}}).Shape(), []int{2, 3})
	})
	test(t, "optional Scalar", func() { holds(tensor(-1, 5).Clamp(torch.ClampOptions{Max: 2}), []int{2}, -1, 2) })
	test(t, "empty list", func() {
		equal(zeros().Shape(), []int{})
		holds(grid().Roll(one), []int{2, 3}, 5, 0, 1, 2, 3, 4)
	})
	test(t, "list of optionals", func() { holds(grid().Index([]*torch.Tensor{nil, tensor(2)}), []int{2, 1}, 2, 5) })
	test(t, "Scalar width", func() { equal[any](tensor(0).AddScalar(1<<53+1).Item(), 9007199254740993) })
	test(t, "Scalar kind", func() {
		for value, dtype := range map[any]torch.ScalarType{1: torch.Int64, 1.0: torch.Float32, true: torch.Bool, 1i: torch.Complex64} {
			equal(must(torch.Full(one, value)).Dtype(), dtype)
		}
	})
	test(t, "undefined results", func() {
		pair := []int{1, 1}
		input, weight, bias := ones(1, 1, 2, 2).ConvolutionBackward(ones(1, 1, 3, 3), ones(1, 1, 2, 2), nil,
			pair, []int{0, 0}, pair, false, []int{0, 0}, 1, []bool{true, false, false})
		equal(input.Shape(), []int{1, 1, 3, 3})
		require(weight == nil && bias == nil, "got %v and %v", weight, bias)
	})
	test(t, "receiver is not first", func() { holds(tensor(1, 2).Where(tensor(true, false), tensor(8, 9)), []int{2}, 1, 9) })
	test(t, "escapes in a default", func() {
		must(private.TestStringDefault(ones(1))) // the kernel checks both
		_, err := private.TestStringDefault(ones(1), private.TestStringDefaultOptions{B: torch.Some("x")})
		hasKind(err, torch.KindRuntime, "Default B failed")
	})
	test(t, "many results", func() {
		state, weights := []*torch.Tensor{zeros(1, 2, 4), zeros(1, 2, 4)}, []*torch.Tensor{ones(16, 3), ones(16, 4)}
		output, h, c := ones(5, 2, 3).Lstm(state, weights, false, 1, 0, false, false, false)
		equal([][]int{output.Shape(), h.Shape(), c.Shape()}, [][]int{{5, 2, 4}, {1, 2, 4}, {1, 2, 4}})
	})
	test(t, "slices", func() {
		holds(must(torch.Arange(5)).At(torch.From(0).Step(4)), []int{2}, 0, 4)
		holds(grid().At(torch.Ellipsis, torch.NewAxis, torch.Between(1, -1)), []int{2, 1, 1}, 1, 4)
		holds(grid().At(-1, []int{2, 0}), []int{2}, 5, 3)
	})
	test(t, "mixed indices", func() { equal(zeros(2, 3, 4, 5).At(0, 1, tensor(0, 1, 2), tensor(0, 1, 2)).Shape(), []int{3}) })
	test(t, "assignment", func() {
		x := grid()
		x.SetAt(9, torch.Whole, 0)
		x.SetAt(tensor(7, 8), 1, torch.From(1))
		x.SetAt(0, x.EqScalar(2))
		holds(x, []int{2, 3}, 9, 1, 0, 9, 7, 8)
	})
	test(t, "host copy", func() {
		holds(grid().T(), []int{3, 2}, 0, 3, 1, 4, 2, 5)
		holds(tensor(7).Expand([]int{3}), []int{3}, 7, 7, 7)
		holds(must(torch.FromValue(2.5)), nil, 2.5)
		holds[float32](zeros(0, 3), []int{0, 3})
		holds(tensor(1+2i).Conj(), one, 1-2i)
	})
	test(t, "host types", func() {
		holds(tensor(true, false).ToDtype(torch.Int8), []int{2}, int8(1), 0)
		holds(tensor[uint8](200).ToDtype(torch.Int16), one, int16(200))
		holds(tensor[int32](-3).ToDtype(torch.Complex64), one, complex64(-3))
		holds(tensor[torch.Float16Bits](0x3e00).ToDtype(torch.Bfloat16), one, torch.Bfloat16Bits(0x3fc0))
		equal(must(torch.ToValue[float32](ones(1, 1))), 1)
	})
}

func TestErrors(t *testing.T) {
	test(t, "not implemented", func() {
		flags := grid().ToDtype(torch.Bool)
		failure := fails(torch.KindNotImplemented, "Bool", func() { flags.Mm(flags.T()) })
		equal(failure.Operator, "mm")
		require(len(failure.Backtrace()) > len(failure.Message), "no backtrace")
		require(len(failure.Error()) < 200, "the message holds the backtrace")
	})
	test(t, "linear algebra", func() { fails(torch.KindLinearAlgebra, "singular", func() { zeros(2, 2).LinalgInv() }) })
	test(t, "index", func() { fails(torch.KindIndex, "index 9", func() { zeros(2).Select(0, 9) }) })
	test(t, "out of memory", func() { fails(torch.KindOutOfMemory, "allocate", func() { must(torch.Empty([]int{1 << 45})) }) })
	test(t, "missing backend", func() {
		for _, device := range []torch.Device{torch.CUDA(0), torch.MPS} {
			if _, err := torch.Zeros([]int{1}, torch.ZerosOptions{Device: torch.Some(device)}); !must(torch.DeviceAvailable(device.Type)) {
				hasKind(err, torch.KindMissingBackend, "built without")
			}
		}
	})
	test(t, "second backward", func() {
		y := ones(1).SetRequiresGrad().Exp()
		y.Backward()
		fails(torch.KindRuntime, "second time", func() { y.Backward() })
	})
	test(t, "bad host copies", func() {
		hasKind(torch.CopyToSlice(ones(3), make([]float32, 2)), torch.KindValue, "room for 2")
		hasKind(torch.CopyToSlice(ones(3), make([]int32, 3)), torch.KindValue, "float32 elements, not int32")
		hasKind(torch.CopyToSlice(ones(3).ToDevice(torch.Meta), make([]float32, 3)), torch.KindValue, "meta")
		fails(torch.KindValue, "shape", func() { must(torch.FromSlice([]int{1, 2, 3}, 2, 2)) })
	})
	test(t, "bad arguments", func() {
		fails(torch.KindValue, "99", func() { ones(1).ToDtype(99) })
		fails(torch.KindType, "number", func() { ones(1).AddScalar("one") })
		fails(torch.KindValue, "3 items", func() {
			ones(1).NativeLayerNormBackward(ones(1), []int{1}, ones(1), ones(1), nil, nil, []bool{true})
		})
	})
	test(t, "freed, nil and zero handles", func() {
		freed := ones(1)
		freed.Free()
		for _, bad := range []*torch.Tensor{freed, nil, {}} {
			fails(torch.KindHandle, "'self'", func() { bad.Relu() })
			fails(torch.KindHandle, "'tensors'", func() { must(torch.Cat([]*torch.Tensor{ones(1), bad})) })
			fails(torch.KindHandle, "", func() { must(torch.ToSlice[float32](bad)) })
			fails(torch.KindHandle, "", func() { ones(1).SetAt(bad, 0) })
			require(bad.String() != "", "no text")
			bad.Unscope().Free()
		}
		fails(torch.KindHandle, "", func() { must((*torch.ScriptModule)(nil).Run(nil)) })
	})
}
