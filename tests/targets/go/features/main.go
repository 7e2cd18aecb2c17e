// Times the rounds of tests/benchmarks/features.toml. README.md, beside it, has the arguments.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"atenbind/torch"
	"atenbind/torch/autodiff"
	"atenbind/torch/datasets"
	"atenbind/torch/functional"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

type tensors = []*torch.Tensor

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func relu(inputs tensors) tensors { return tensors{inputs[0].Relu()} }

func square(x *torch.Tensor) *torch.Tensor {
	forward := func(context *torch.FunctionContext, inputs tensors) tensors {
		check(context.SaveForBackward(inputs))
		return tensors{inputs[0].Square()}
	}
	backward := func(context *torch.FunctionContext, gradients tensors) tensors {
		return tensors{torch.Must(context.SavedTensors())[0].Mul(gradients[0]).MulScalar(2)}
	}
	return torch.Must(torch.ApplyFunction(forward, backward, tensors{x}))[0]
}

func gradientsOf(row tensors) tensors {
	score := func(weights tensors) tensors { return tensors{layers.FunctionalCall(weights, row[0]).Sum()} }
	return autodiff.Grad(score, layers.Parameters())
}

type residual struct{ Inner *nn.Module }

func (r residual) Forward(x *torch.Tensor) *torch.Tensor { return r.Inner.Forward(x).Plus(x) }

var (
	n, perScope, threads int
	x, y, leaf, hooked   *torch.Tensor
	sample               *torch.Tensor
	host                 []float32
	layers, own          *nn.Module
	adam                 *optim.Optimizer
	loader               *datasets.Loader
	script               *torch.ScriptModule
	model, frozen        *torch.ExportedModel
)

var _ = functional.MseLoss // only a round uses the package

var works = map[string]func(){
	// WORKS
}

func setUp() {
	number := func(index int) int { return torch.Must(strconv.Atoi(os.Args[index])) }
	n, perScope, threads = number(1), number(2), number(3)
	check(torch.SetNumThreads(threads))
	x, y = torch.RandnOf(n, n), torch.RandnOf(n, n)
	leaf, hooked = torch.RandnOf(n, n).SetRequiresGrad(), torch.RandnOf(n, n).SetRequiresGrad()
	hooked.RegisterHook(func(gradient *torch.Tensor) *torch.Tensor { return gradient.Neg() })
	host = torch.Must(torch.ToSlice[float32](x))
	layers = nn.Sequential([]*nn.Module{nn.Linear(n, n), nn.ReLU(), nn.Linear(n, n)})
	own = nn.ModuleOf(residual{layers})
	adam = optim.Adam(layers.Parameters())
	loader = datasets.DataLoader(datasets.TensorDataset(tensors{x, y}), datasets.DataLoaderOptions{BatchSize: torch.Some(32), Shuffle: torch.Some(true)})
	script, model = torch.Must(torch.LoadScriptModule("script.pt")), torch.Must(torch.LoadExportedModel("model.pt2"))
	var options torch.ExportedModelOptimizeOptions
	if len(os.Args) > 4 {
		options.Precision = torch.Some(os.Args[4])
	}
	sample, frozen = torch.Must(torch.LoadCheckpoint("sample.pt")).(*torch.Tensor), torch.Must(model.Optimize(options))
	check(torch.SaveCheckpoint("result.pt", torch.Must(frozen.Run(tensors{sample}))[0]))
}

func main() {
	setUp()
	for {
		var name string
		var count int
		if _, err := fmt.Scan(&name, &count); err != nil {
			return
		}
		work, start := works[name], time.Now()
		for ; count > 0; count -= perScope {
			torch.WithScope(func(torch.Scope) {
				for range min(count, perScope) {
					work()
				}
			})
		}
		fmt.Println(time.Since(start).Nanoseconds())
	}
}
