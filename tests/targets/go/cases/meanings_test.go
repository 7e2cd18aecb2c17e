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
	test(t, "a query describes the tensor itself", func() {
		z := tensor(1i, 2i, 3i).At(torch.From(1)).Conj()
		torch.InferenceMode(func() {
			equal([]bool{z.IsConj(), z.IsInference(), z.Imag().IsNeg()}, []bool{true, false, true})
			equal(z.StorageOffset(), 1)
		})
	})
	test(t, "an error names the function that was called", func() {
		equal(fails(torch.KindValue, "float32", func() { must(torch.ToSlice[float64](ones(1))) }).Operator, "ToSlice")
		equal(fails(torch.KindIndex, "", func() { ones(1).At(5) }).Operator, "At")
	})
	test(t, "an error about a file names the function too", func() {
		equal(fails(torch.KindRuntime, "torch.save", func() { must(torch.LoadSafetensors(fixture("weights.pth"))) }).Operator, "LoadSafetensors")
	})
	test(t, "a copy too large for memory", func() {
		fails(torch.KindOutOfMemory, "too many", func() { must(torch.ToSlice[float32](ones(1).Expand([]int{1 << 37}))) })
	})
}

func TestScripts(t *testing.T) {
	needFixtures(t)
	methods := must(torch.LoadScriptModule(fixture("methods.pt")))
	run := func(method string, inputs ...any) any {
		return must(methods.Run(inputs, torch.ScriptModuleRunOptions{Method: torch.Some(method)}))
	}
	test(t, "a dict's order, both ways", func() {
		given := torch.Dict{{Key: "user", Value: tensor(1)}, {Key: "item", Value: tensor(2)}}
		equal(len(run("echo", given).(map[string]any)), 2)
		torch.WithOrderedDicts(func() {
			back := run("echo", given).(torch.Dict)
			equal([]any{back[0].Key, back[1].Key}, []any{"user", "item"})
			item, _ := back.Get("item")
			holds(item.(*torch.Tensor), []int{1}, 2)
			equal[any](run("echo", map[string]any{"user": ones(1), "item": ones(1)}).(torch.Dict)[0].Key, "item")
		})
	})
	test(t, "objects, both ways", func() {
		boxes := run("boxes", tensor(1, 2)).(torch.Tuple)[1].(*torch.ScriptObject)
		equal(must(boxes.AttributeNames()), []string{"corners"})
		holds(run("unbox", boxes).(*torch.Tensor), []int{2}, 1, 2)
		equal[any](must(run("other", 1).(*torch.ScriptObject).Attribute("name")), "BLUE")
		equal(must(run("generator", 7).(*torch.Generator).Seed()), 7)
	})
	test(t, "a script leaves no mode behind", func() {
		x := ones(1).SetRequiresGrad()
		workers(200, func(int) {
			equal(records(x), true)
			run("grad_off", x)
		})
	})
}
