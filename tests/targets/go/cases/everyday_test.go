package cases

import (
	"fmt"
	"testing"

	"atenbind/torch"
)

type endless []endless

func TestEveryday(t *testing.T) {
	test(t, "verbs for numbers", func() {
		equal(fmt.Sprintf("%.3f|%6.1e|%03d|%.1f", tensor(0.25), tensor[float32](1500), tensor(7), tensor(7)), "0.250|1.5e+03|007|7.0")
		equal(fmt.Sprintf("%.1f|%v|%s", tensor[float32](0.25, 1.5), tensor(1), tensor(2)), "tensor([0.2, 1.5])|tensor([1])|tensor([2])")
	})
	test(t, "a tensor prints, and a map is passed in the order of its keys", func() {
		equal(grid().String(), "tensor([[0, 1, 2],\n        [3, 4, 5]])")
		given, echo := map[string]any{"user": ones(1), "item": ones(1)}, torch.ScriptModuleRunOptions{Method: torch.Some("echo")}
		equal(must(must(torch.LoadScriptModule(fixture("methods.pt"))).Run([]any{given}, echo)).(torch.Dict)[0].Key, any("item"))
	})
	test(t, "keys of a long dict, which may change", func() {
		var long torch.Dict
		for i := range 200 {
			long = append(long, torch.DictEntry{Key: fmt.Sprint("k", i), Value: i})
		}
		equal(must(torch.Lookup[int](long, "k150")), 150)
		long[150].Key, long[3].Key = "gone", "k150"
		equal(must(torch.Lookup[int](long, "k150")), 3)
		equal(must(torch.Lookup[int](append(long, torch.DictEntry{Key: "k9", Value: -1}), "k9")), -1)
		_, found := long.Get("k3")
		equal(found, false)
	})
	test(t, "nested literals", func() {
		holds(torch.TensorOf([][]float32{{1, 2, 3}, {4, 5, 6}}), []int{2, 3}, float32(1), 2, 3, 4, 5, 6)
		holds(torch.TensorOf([][2][]int{{{1}, {2}}}), []int{1, 2, 1}, 1, 2)
		holds(torch.TensorOf(true), nil, true)
		holds[float64](torch.TensorOf([][3]float64{}), []int{0, 3})
		holds[uint8](torch.TensorOf([][]uint8{{}, nil}), []int{2, 0})
		equal(torch.TensorOf([]torch.Float16Bits{0}).Dtype(), torch.Float16)
	})
	test(t, "what is no literal", func() {
		ragged := fails(torch.KindValue, "[1, 0] has length 1, but those before it have 2", func() {
			torch.TensorOf([][][]int{{{1, 2}}, {{3}}})
		})
		equal(ragged.Operator, "TensorOf")
		for _, wrong := range []any{nil, "text", []any{1}, []torch.ScalarType{torch.Int64}, endless{}} {
			_, err := torch.FromNested(wrong)
			hasKind(err, torch.KindType, "one element type")
		}
	})
	test(t, "reading nested values back", func() {
		equal(must(torch.ToNested[[][]int](grid().T())), [][]int{{0, 3}, {1, 4}, {2, 5}})
		equal(must(torch.ToNested[[2][3]int64](grid())), [2][3]int64{{0, 1, 2}, {3, 4, 5}})
		equal(must(torch.ToNested[int](grid().Sum())), 15)
		equal(must(torch.ToNested[[][]float32](zeros(2, 0))), [][]float32{{}, {}})
		_, err := torch.ToNested[[]int](grid())
		hasKind(err, torch.KindValue, "shape [2 3] does not fit")
		_, err = torch.ToNested[[][2]int](grid())
		hasKind(err, torch.KindValue, "size 3 does not fit")
		_, err = torch.ToNested[[][]float32](grid())
		hasKind(err, torch.KindValue, "holds int64 elements, not float32")
	})
	test(t, "shapes with no slice", func() {
		holds(torch.OnesOf(1, 2), []int{1, 2}, float32(1), 1)
		holds(torch.ZerosOf(), nil, float32(0))
		holds(grid().ViewOf(3, -1).PermuteOf(1, 0), []int{2, 3}, 0, 2, 4, 1, 3, 5)
		fails(torch.KindRuntime, "invalid", func() { grid().ReshapeOf(4) })
	})
	test(t, "arithmetic with numbers and tensors", func() {
		x := tensor(-3, 4)
		holds(x.Times(2).Plus(x).Minus(1), []int{2}, -10, 11)
		holds(x.DividedBy(2), []int{2}, float32(-1.5), 2)
		holds(x.Modulo(5).RaisedTo(2), []int{2}, 4, 16)
		holds(must(torch.Minus(1, x)), []int{2}, 4, -3)
		equal(fails(torch.KindType, "not a number", func() { x.Plus(torch.Float32) }).Operator, "Plus")
		_, err := torch.Times(2, 3)
		hasKind(err, torch.KindType, "tensor")
	})
	test(t, "comparisons", func() {
		x, shape := tensor(1, 2, 3), []int{3}
		holds(x.EqualTo(2), shape, false, true, false)
		holds(x.NotEqualTo(tensor(2)), shape, true, false, true)
		holds(x.LessThan(2), shape, true, false, false)
		holds(x.AtMost(2), shape, true, true, false)
		holds(x.GreaterThan(2), shape, false, false, true)
		holds(x.AtLeast(2.0), shape, false, true, true)
	})
	test(t, "rows are views", func() {
		x := grid()
		for i, row := range x.Rows() {
			row.MulScalarInPlace(i)
		}
		for _, row := range x.Rows() {
			row.AddScalarInPlace(1)
			break
		}
		holds(x, []int{2, 3}, 1, 1, 1, 3, 4, 5)
		fails(torch.KindType, "no rows", func() {
			for range x.Sum().Rows() {
			}
		})
	})
}
