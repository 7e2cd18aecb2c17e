package cases

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

func TestLayers(t *testing.T) {
	useDevice(t)
	test(t, "a model's names, printing and files", func() {
		model := nn.NewModule()
		embed := model.Add("embed", nn.Embedding(50, 16))
		head := model.Add("head", nn.Linear(16, 50, nn.LinearOptions{Bias: torch.Some(false)}))
		equal(fmt.Sprint(head), "Linear(in_features=16, out_features=50, bias=False)")
		named := model.NamedParameters()
		equal([]string{named[0].First, named[1].First}, []string{"embed.weight", "head.weight"})
		path, saved := filepath.Join(t.TempDir(), "model.pth"), named[0].Second.Clone()
		check(model.Save(path))
		nn.InitZeros(embed.Parameter("weight"))
		check(model.Load(path))
		require(model.StateDict()["embed.weight"].Equal(saved), "other weights")
	})
	test(t, "only what is fallible returns an error", func() {
		layer := nn.Linear(2, 2)
		require(layer.Load(filepath.Join(t.TempDir(), "missing.pth")) != nil, "no error")
		missing, unexpected, err := layer.LoadStateDict(map[string]*torch.Tensor{"other": ones(1)}, nn.ModuleLoadStateDictOptions{Strict: torch.Some(false)})
		check(err)
		equal([][]string{missing, unexpected}, [][]string{{"weight", "bias"}, {"other"}})
		require(torch.Try(func() { layer.Child("none") }) != nil, "no panic")
		layer.Free()
		fails(torch.KindHandle, "freed", func() { layer.Forward(ones(2)) })
		fails(torch.KindHandle, "", func() { nn.Sequential([]*nn.Module{nil}) })
		require(strings.HasPrefix(layer.String(), "invalid: "), "got %v", layer)
	})
	test(t, "nested arguments", func() {
		entries := []torch.Tuple2[string, *nn.Module]{{First: "z", Second: nn.ReLU()}, {First: "a", Second: nn.Tanh()}}
		children := nn.ModuleDict(nn.ModuleDictOptions{Modules: entries}).NamedChildren()
		equal([]string{children[0].First, children[1].Second.ClassName()}, []string{"z", "Tanh"})
		eps := []torch.Opt[float64]{torch.None[float64](), torch.Some(0.5)}
		factored := optim.Adafactor(tensors{leaf(1)}, optim.AdafactorOptions{Eps: eps})
		equal(must(torch.Lookup[[]torch.Opt[float64]](factored.Option("eps"))), eps)
		factored.AddParamGroup(tensors{leaf(1)}, optim.OptimizerAddParamGroupOptions{Options: map[string]any{"lr": 0.25}})
		equal(factored.Lr(optim.OptimizerLrOptions{Group: torch.Some(1)}), 0.25)
	})
}
