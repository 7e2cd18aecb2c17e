package cases

import (
	"context"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"atenbind/torch"
	"atenbind/torch/nn"
)

type scaled struct {
	Scale  *torch.Tensor
	offset *torch.Tensor
	parent *network
}

func (s *scaled) Forward(x *torch.Tensor) *torch.Tensor { return x.Times(s.Scale).Plus(s.offset) }

type network struct {
	LMHead  *nn.Module
	rnn     nn.RnnModule
	Blocks  []*scaled
	Heads   map[string]*nn.Module
	Norm    *nn.Module    `torch:"LayerNorm"`
	Cache   *torch.Tensor `torch:"-"`
	Missing *nn.Module
	Logger  *log.Logger
	Words   []string
}

func keysOf[V any](entries map[string]V) (keys []string) {
	for key := range torch.InOrder(entries) {
		keys = append(keys, key)
	}
	return keys
}

func TestFields(t *testing.T) {
	test(t, "a struct's fields are its members", func() {
		net := &network{
			LMHead: nn.PReLU(), rnn: nn.GRU(1, 1, nn.GRUOptions{Bias: torch.Some(false)}), Norm: nn.PReLU(),
			Heads: map[string]*nn.Module{"b": nn.PReLU(), "a": nn.PReLU()}, Cache: ones(1), Logger: log.Default(),
		}
		net.Blocks = []*scaled{{leaf(1), zeros(1), net}}
		module := nn.ModuleOf(net)
		equal(keysOf(module.StateDict()), []string{
			"lm_head.weight", "rnn.weight_ih_l0", "rnn.weight_hh_l0", "blocks.0.scale", "blocks.0.offset",
			"heads.a.weight", "heads.b.weight", "LayerNorm.weight",
		})
		module.Freeze()
		equal(len(nn.ModuleOf(net).Parameters()), 7)
		module.ToDtype(torch.Float64)
		equal([]torch.ScalarType{net.Blocks[0].Scale.Dtype(), net.Blocks[0].offset.Dtype()}, []torch.ScalarType{torch.Float64, torch.Float64})
		output, _ := nn.AsRnn(module.Child("rnn")).Forward(ones(2, 1).ToDtype(torch.Float64))
		equal(output.Shape(), []int{2, 1})
		fails(torch.KindType, "forward_rnn", func() { nn.AsLstm(module.Child("rnn")) })
		fails(torch.KindType, "no struct", func() { nn.ModuleOf(struct{ N int }{}) })
		fails(torch.KindType, "no struct", func() { nn.ModuleOf(nil) })
	})
	test(t, "a struct's Forward is its module's, and a copy has its own tensors", func() {
		layer := scaled{Scale: tensor[float32](2).SetRequiresGrad(), offset: ones(1)}
		model := nn.Sequential([]*nn.Module{nn.ModuleOf(layer), nn.ReLU()})
		twin := model.DeepCopy()
		nn.InitZeros(layer.Scale)
		equal([]float64{model.Forward(ones(1)).ItemFloat(), twin.Forward(ones(1)).ItemFloat()}, []float64{1, 3})
	})
	test(t, "a state dict keeps its order through a file", func() {
		state := nn.Linear(1, 1).StateDict()
		state["a"] = ones(1)
		path := filepath.Join(t.TempDir(), "state.pt")
		check(torch.SaveCheckpoint(path, map[string]any{"model": state}))
		read := must(torch.Lookup[map[string]*torch.Tensor](must(torch.LoadCheckpoint(path)), "model"))
		equal(keysOf(read), []string{"weight", "bias", "a"})
		equal(keysOf(maps.Clone(read)), slices.Sorted(maps.Keys(read)))
		equal(keysOf(map[string]int(nil)), nil)
	})
	test(t, "short forms and typed items", func() {
		holds(torch.CatAlong(-1, grid(), torch.FullOf([]int{2, 1}, 9)).ArgmaxAlong(1), []int{2}, 3, 3)
		holds(grid().SumAlong(0, 1), nil, 15)
		equal([]any{tensor(-2.5).ItemInt(), tensor(3).ItemFloat(), tensor(0.5).ItemBool()}, []any{-2, 3.0, true})
		equal(fails(torch.KindValue, "6 elements", func() { grid().ItemFloat() }).Operator, "ItemFloat")
		fails(torch.KindValue, "does not fit", func() { tensor(0x1p63).ItemInt() })
		fails(torch.KindValue, "complex", func() { tensor(1i).ItemFloat() })
	})
}

func TestFieldsOfTheTypeAnyAreFound(t *testing.T) {
	model := nn.ModuleOf(struct {
		Head, Numbers any
		Parts         []any
	}{nn.PReLU(), []float32{1}, []any{"text", nn.PReLU()}})
	if keys := keysOf(model.StateDict()); !slices.Equal(keys, []string{"head.weight", "parts.1.weight"}) {
		t.Errorf("the keys are %v", keys)
	}
}

type masked interface {
	Apply(x, mask *torch.Tensor) *torch.Tensor
}

type gate struct{ Inner any }

func (gate) Apply(x, mask *torch.Tensor) *torch.Tensor { return x.Mul(mask) }

func TestTheProgramsOwnInterfacesAreLookedIntoAtAnyDepth(t *testing.T) {
	model := nn.ModuleOf(struct {
		First   masked
		Rest    []gate
		Request context.Context
		Log     *log.Logger
	}{gate{nn.PReLU()}, []gate{{gate{nn.PReLU()}}}, context.WithValue(t.Context(), gate{}, nn.PReLU()), log.Default()})
	if keys := keysOf(model.StateDict()); !slices.Equal(keys, []string{"first.inner.weight", "rest.0.inner.inner.weight"}) {
		t.Errorf("the keys are %v", keys)
	}
}
