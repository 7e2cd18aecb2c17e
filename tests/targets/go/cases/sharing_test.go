package cases

import (
	"path/filepath"
	"runtime"
	"testing"
	"weak"

	"atenbind/torch"
)

func TestSharing(t *testing.T) {
	test(t, "a tensor over a slice", func() {
		data := []float32{1, 2, 3, 4}
		x := must(torch.FromBuffer(data, 2, 2))
		data[0] = 5
		x.MulScalarInPlace(2)
		equal(data, []float32{10, 4, 6, 8})
		holds[int](must(torch.FromBuffer([]int(nil))), []int{0})
		equal(fails(torch.KindValue, "", func() { must(torch.FromBuffer(data, 5)) }).Operator, "FromBuffer")
	})
	test(t, "the slice lives as long as any view", func() {
		data := make([]int, 1000)
		data[999] = 7
		array := weak.Make(&data[0])
		x := must(torch.FromBuffer(data))
		view := x.At(torch.From(-1))
		x.Free()
		require(!isLetGo(array), "it went early")
		holds(view, []int{1}, 7)
		view.Free()
		require(isLetGo(array), "it stays")
	})
	test(t, "a borrowed view outlasts a free", func() {
		before, x := settled(), ones(1<<20)
		check(torch.WithData(x, func(data []float32) { data[1] = 3 }))
		holds(x.At(torch.Until(2)), []int{2}, float32(1), 3)
		check(torch.WithData(x, func(data []float32) {
			x.Free()
			torch.Collect()
			zeros(1 << 20).Free()
			equal([]float32{data[1], data[len(data)-1]}, []float32{3, 1})
		}))
		equal(panicOf(func() { _ = torch.WithData(ones(1), func([]float32) { panic("mine") }) }), any("mine"))
		equal(settled(), before)
	})
	test(t, "what cannot be borrowed", func() {
		unreached := func([]int) { panic("the block ran") }
		hasKind(torch.WithData(ones(1), unreached), torch.KindValue, "float32")
		hasKind(torch.WithData(grid().T(), unreached), torch.KindValue, "contiguous")
		hasKind(torch.WithData(nil, unreached), torch.KindHandle, "")
	})
	test(t, "DLPack, out and in", func() {
		x := grid()
		y := must(torch.FromDLPack(must(torch.ToDLPack(x.T()))))
		x.AddScalarInPlace(1).Free()
		runtime.GC()
		holds(y, []int{3, 2}, 1, 4, 2, 5, 3, 6)
		fails(torch.KindValue, "", func() { must(torch.FromDLPack(nil)) })
	})
}

func TestCheckpoints(t *testing.T) {
	path := filepath.Join(t.TempDir(), "checkpoint.pt")
	check(torch.SaveCheckpoint(path, map[string]any{
		"model": map[string]*torch.Tensor{"w": grid()}, "epoch": 300, "best": nil, "device": "cuda:1",
		"groups": []any{map[string]any{"lr": 1, "betas": torch.Tuple{0.9, 0.99}}}, "state": map[int]string{4: "four"},
	}))
	saved := must(torch.LoadCheckpoint(path))
	test(t, "built from Go's values, and taken apart", func() {
		holds(must(torch.Lookup[map[string]*torch.Tensor](saved, "model"))["w"], []int{2, 3}, 0, 1, 2, 3, 4, 5)
		equal(must(torch.Lookup[float64](saved, "groups", 0, "lr")), 1)
		equal(must(torch.Lookup[[2]float64](saved, "groups", 0, "betas")), [2]float64{0.9, 0.99})
		equal(must(torch.Lookup[map[int]string](saved, "state")), map[int]string{4: "four"})
		equal(must(torch.Lookup[torch.Opt[int]](saved, "epoch")), torch.Some(300))
		equal(must(torch.Lookup[torch.Opt[int]](saved, "best")), torch.None[int]())
		equal(must(torch.Lookup[torch.Device](saved, "device")), torch.CUDA(1))
		equal(must(torch.LoadTensors(path))["model.w"].Shape(), []int{2, 3})
	})
	test(t, "a wrong guess says where", func() {
		fails(torch.KindIndex, `["groups"] is of type []interface {}, and has no [1]`, func() { must(torch.Lookup[any](saved, "groups", 1)) })
		fails(torch.KindIndex, `["best"] is None`, func() { must(torch.Lookup[any](saved, "best", "loss")) })
		fails(torch.KindIndex, "has no", func() { must(torch.Lookup[any](saved, "state", []int{4})) })
		fails(torch.KindType, `["model"]["w"] is of type *torch.Tensor, not int`, func() { must(torch.Lookup[map[string]int](saved, "model")) })
		fails(torch.KindType, "not int", func() { must(torch.Lookup[int](saved, "groups", 0, "betas", 0)) })
		fails(torch.KindType, "None, not string", func() { must(torch.Lookup[string](saved, "best")) })
		fails(torch.KindValue, "uint8 cannot hold", func() { must(torch.Lookup[uint8](saved, "epoch")) })
		fails(torch.KindValue, "uint cannot hold", func() { must(torch.Lookup[uint](-1)) })
		fails(torch.KindValue, "2 items, not 3", func() { must(torch.Lookup[[3]float64](saved, "groups", 0, "betas")) })
	})
}
