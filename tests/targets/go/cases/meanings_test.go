package cases

import (
	"math"
	"testing"

	"atenbind/torch"
)

// These are the Go values that could mean something else to libtorch.
func TestMeanings(t *testing.T) {
	one := []int{1}
	test(t, "only NewAxis adds an axis", func() {
		fails(torch.KindType, "NewAxis", func() { grid().At(torch.Arange(2)) })
		fails(torch.KindType, "NewAxis", func() { grid().SetAt(torch.Ones(one)) })
		fails(torch.KindType, "no index", func() { grid().At(torch.Tuple{0, 1, 1}) })
		fails(torch.KindType, "no index", func() { grid().At(torch.Uint8) })
		equal(grid().At(torch.NewAxis).Shape(), []int{1, 2, 3})
	})
	test(t, "lists as indices", func() {
		holds(tensor(5, 6, 7).At([]bool{true, false, true}), []int{2}, 5, 7)
		holds(tensor(5, 6, 7).At([][]int32{{2}, {0}}), []int{2, 1}, 7, 5)
		x := grid()
		x.SetAt(9, [][]bool{{true, false, false}, {false, false, true}})
		holds(x, []int{2, 3}, 9, 1, 2, 3, 4, 9)
	})
	test(t, "half-precision bits are their number", func() {
		all := make([]torch.Float16Bits, 1<<16)
		for bits := range all {
			all[bits] = torch.Float16Bits(bits)
		}
		for bits, want := range must(torch.ToSlice[float32](tensor(all...).ToDtype(torch.Float32))) {
			got := all[bits].Float32()
			require(math.Float32bits(got) == math.Float32bits(want) || math.IsNaN(float64(got+want)), "%x: %v", bits, got)
		}
		holds(ones(1).MulScalar(torch.Float16Bits(0x3e00)), one, float32(1.5))
		holds(ones(1).MulScalar(torch.Bfloat16Bits(0xbfc0)), one, float32(-1.5))
	})
	test(t, "an enum is no number, and a number no enum", func() {
		fails(torch.KindType, "not a number", func() { ones(1).AddScalar(torch.Float32) })
		fails(torch.KindType, "not a number", func() { ones(1).SetAt(torch.ReductionSum, 0) })
		fails(torch.KindValue, "'reduction'", func() {
			ones(1, 2).CrossEntropyLoss(tensor(0), torch.CrossEntropyLossOptions{Reduction: torch.Some(torch.Reduction(7))})
		})
		fails(torch.KindValue, "float16", func() { torch.Autocast(torch.DeviceCpu, -1, func() {}) })
	})
	test(t, "the widest unsigned number", func() {
		widest := uint64(math.MaxUint64)
		equal[any](must(torch.Full(one, widest, torch.FullOptions{Dtype: torch.Some(torch.Uint64)})).Item(), widest)
		equal[any](tensor[uint64](7).Item(), 7)
	})
	test(t, "an error names the function that was called", func() {
		equal(fails(torch.KindValue, "float32", func() { must(torch.ToSlice[float64](ones(1))) }).Operator, "ToSlice")
		equal(fails(torch.KindRuntime, "", func() { must(torch.LoadSafetensors("")) }).Operator, "load_safetensors")
		equal(fails(torch.KindIndex, "", func() { ones(1).At(5) }).Operator, "At")
	})
	test(t, "a copy too large for memory", func() {
		fails(torch.KindOutOfMemory, "too many", func() { must(torch.ToSlice[float32](ones(1).Expand([]int{1 << 37}))) })
	})
}
