package cases

import (
	"testing"

	"atenbind/torch"
)

func TestValues(t *testing.T) {
	useDevice(t)
	one := []int{1}
	test(t, "zero is not unset", func() { holds(tensor(1.0).Add(tensor(1.0), torch.AddOptions{Alpha: 0}), one, 1.0) })
	test(t, "omitted is not None", func() {
		equal(must(torch.Randint(5, []int{2})).Dtype(), torch.Int64)
		equal(must(torch.Randint(5, []int{2}, torch.RandintOptions{Dtype: torch.None[torch.ScalarType]()})).Dtype(), torch.Float32)
	})
	test(t, "Scalar kind", func() {
		for value, dtype := range map[any]torch.ScalarType{1: torch.Int64, 1.0: torch.Float32, true: torch.Bool, 1i: torch.Complex64} {
			equal(must(torch.Full(one, value)).Dtype(), dtype)
		}
	})
	test(t, "slices", func() {
		holds(must(torch.Arange(5)).At(torch.From(0).Step(4)), []int{2}, 0, 4)
		holds(grid().At(torch.Ellipsis, torch.NewAxis, torch.Between(1, -1)), []int{2, 1, 1}, 1, 4)
		holds(grid().At(-1, []int{2, 0}), []int{2}, 5, 3)
	})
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
	test(t, "bad host copies", func() {
		hasKind(torch.CopyToSlice(ones(3), make([]float32, 2)), torch.KindValue, "room for 2")
		hasKind(torch.CopyToSlice(ones(3), make([]int32, 3)), torch.KindValue, "float32 elements, not int32")
		hasKind(torch.CopyToSlice(ones(3).ToDevice(torch.Meta), make([]float32, 3)), torch.KindValue, "meta")
		fails(torch.KindValue, "shape", func() { must(torch.FromSlice([]int{1, 2, 3}, 2, 2)) })
	})
	test(t, "bad arguments", func() {
		fails(torch.KindValue, "99", func() { ones(1).ToDtype(99) })
		fails(torch.KindType, "number", func() { ones(1).AddScalar("one") })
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
