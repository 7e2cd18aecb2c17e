package cases

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"atenbind/torch"
)

func TestRuntime(t *testing.T) {
	test(t, "printing", func() {
		equal(grid().String(), "tensor([[0, 1, 2],\n        [3, 4, 5]])")
		equal(tensor(0.5, -2).String(), "tensor([ 0.5000, -2.0000], dtype=float64)")
		equal(must(torch.Arange(2000)).String(), "tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000])")
	})
	test(t, "autograd", func() {
		x := tensor(3.0).SetRequiresGrad()
		require(x.Grad() == nil, "a gradient before backward")
		x.Mul(x).Backward(torch.BackwardOptions{Gradient: tensor(10.0)})
		holds(x.Grad(), []int{1}, 60.0)
		x.ClearGrad()
		require(x.Grad() == nil, "a gradient after clearing")
		inputs := []*torch.Tensor{x}
		first := must(torch.AutogradGrad([]*torch.Tensor{x.PowScalar(3)}, inputs, torch.AutogradGradOptions{CreateGraph: torch.Some(true)}))
		holds(must(torch.AutogradGrad(first, inputs))[0], []int{1}, 18.0)
	})
	test(t, "generators", func() {
		generator := must(torch.NewGenerator(5))
		state := must(generator.State())
		first := must(torch.RandGenerator([]int{4}, generator))
		require(!first.Equal(must(torch.RandGenerator([]int{4}, generator))), "the generator did not advance")
		check(generator.SetState(state))
		require(first.Equal(must(torch.RandGenerator([]int{4}, generator))), "the state did not come back")
		check(torch.ManualSeed(5))
		require(first.Equal(must(torch.Rand([]int{4}))), "the same seed gave other numbers")
	})
	test(t, "devices and version", func() {
		equal(ones(1).Device(), torch.CPU)
		equal(must(torch.ParseDevice("cuda:1")), torch.CUDA(1))
		equal(must(torch.DeviceCount(torch.DeviceCpu)), 1)
		equal(must(torch.DeviceAvailable(torch.DeviceCuda)), must(torch.HasCuda()))
		check(torch.Synchronize(torch.CPU))
		check(torch.EmptyCache(torch.DeviceCpu))
		require(strings.Contains(must(torch.LibtorchConfig()), "="+must(torch.LibtorchVersion())), "another version")
	})
	test(t, "call by name", func() {
		results := must(torch.CallOperator("aten::add.Tensor", []any{tensor(1), tensor(2), 10}, torch.CallOperatorOptions{Keywords: []string{"alpha"}}))
		holds(results[0].(*torch.Tensor), []int{1}, 21)
		check(torch.LoadLibrary(fixture("libmyops.so")))
		holds(must(torch.CallOperator("myops::scale", []any{tensor(1.5)}))[0].(*torch.Tensor), []int{1}, 3.0)
		fails(torch.KindNotImplemented, "nothing", func() { must(torch.CallOperator("myops::nothing", nil)) })
	})
}

func TestFiles(t *testing.T) {
	test(t, "safetensors", func() {
		tensors := must(torch.LoadSafetensors(fixture("good.safetensors")))
		metadata := must(torch.LoadSafetensorsMetadata(fixture("good.safetensors")))
		equal(metadata, map[string]string{"format": "pt"})
		equal(tensors["bfloat16"].Dtype(), torch.Bfloat16)
		holds(tensors["int16"], []int{2, 3}, int16(0), 1, 2, 3, 4, 5)
		tensors["float32"] = tensors["float32"].T().Contiguous().T() // the same values, not in row-major order
		check(torch.SaveSafetensors(filepath.Join(cmp.Or(os.Getenv("ATB_OUTPUT"), t.TempDir()), "written.safetensors"), tensors, metadata))
	})
	test(t, "bad safetensors", func() {
		paths := must(filepath.Glob(fixture("bad/*.safetensors")))
		require(len(paths) > 10, "the fixtures are missing")
		for _, path := range append(paths, fixture("missing.safetensors")) {
			fails(torch.KindRuntime, path, func() { must(torch.LoadSafetensors(path)) })
		}
	})
	test(t, "TorchScript", func() {
		module := must(torch.LoadScriptModule(fixture("nested.pt")))
		extras := map[string][]*torch.Tensor{"add": {ones(2), ones(2)}}
		result := must(module.Run([]any{torch.Tuple{tensor[float32](1, 2), 10}, extras})).(torch.Tuple)
		holds(result[0].(*torch.Tensor), []int{2}, float32(14), 16)
		equal[any](result[1], map[string]any{"shape": []any{2}})
		equal[any](result[2], torch.Tuple{"eval", nil})
		fails(torch.KindType, "", func() { must(module.Run([]any{1, 2})) })
	})
	test(t, "exported model", func() {
		model := must(torch.LoadExportedModel(fixture("model.pt2")))
		fails(torch.KindRuntime, "", func() { must(model.Run([]*torch.Tensor{ones(1, 3)})) })
		fails(torch.KindRuntime, "", func() { must(model.Run(nil)) })
		near(must(model.Run([]*torch.Tensor{ones(1, 8)}))[0].Item().(float64), numbersIn("served.txt")[1], 1e-6)
		model.Free()
	})
	test(t, "truncated models", func() {
		fails(torch.KindRuntime, "truncated.pt", func() { must(torch.LoadScriptModule(fixture("truncated.pt"))) })
		fails(torch.KindRuntime, "truncated.pt2", func() { must(torch.LoadExportedModel(fixture("truncated.pt2"))) })
	})
}
