// The pages of the manual that hold for every language show fragments of this program.
package main

import (
	"fmt"
	"log"
	"maps"
	"slices"

	"atenbind/torch"
	"atenbind/torch/autodiff"
	"atenbind/torch/dist"
	"atenbind/torch/functional"
	"atenbind/torch/lrscheduler"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const epochs, rows, batch = 3, 8, 4

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type network struct{ Embed, Head *nn.Module }

func (n network) Forward(tokens *torch.Tensor) *torch.Tensor {
	return n.Head.Forward(n.Embed.Forward(tokens))
}

func layers() {
	tokens := torch.Must(torch.FromSlice([]int64{1, 2, 3}, 3))
	targets := tokens.AddScalar(1)

	model := nn.ModuleOf(network{nn.Embedding(50, 16), nn.Linear(16, 50)})
	model.Tie("head.weight", "embed.weight")
	adam := optim.AdamW(model.Parameters())

	torch.WithScope(func(torch.Scope) {
		adam.ZeroGrad()
		model.Forward(tokens).CrossEntropyLoss(targets).Backward()
		adam.Step()
	})
	err := model.Save("model.pth")
	check(err)
	fmt.Println("parameters, a tied one once:", len(model.Parameters()))
}

func weights() {
	weights, err := torch.LoadTensors("model.pth") // map[string]*torch.Tensor
	check(err)
	err = torch.SaveCheckpoint("epoch4.pt", map[string]any{"epoch": 4, "model": weights})
	check(err)
	state, err := torch.LoadCheckpoint("epoch4.pt") // the whole nested value
	check(err)
	fmt.Println("keys:", slices.Sorted(maps.Keys(weights)))
	fmt.Println("epoch:", torch.Must(torch.Lookup[int](state, "epoch")))
}

func gradients() {
	x := torch.Must(torch.FromSlice([]float32{-1, 0.25, 2}, 3))
	x.SetRequiresGrad()

	hook := x.RegisterHook(func(gradient *torch.Tensor) *torch.Tensor {
		return gradient.Clamp(torch.ClampOptions{Min: -1, Max: 1})
	})
	x.Square().Sum().Backward()
	hook.Remove()
	fmt.Println("clipped gradient:", x.Grad())

	x.ClearGrad()
	forward := func(context *torch.FunctionContext, inputs []*torch.Tensor) []*torch.Tensor {
		if err := context.SaveForBackward(inputs); err != nil {
			panic(err)
		}
		return []*torch.Tensor{inputs[0].RaisedTo(3)}
	}
	backward := func(context *torch.FunctionContext, gradients []*torch.Tensor) []*torch.Tensor {
		return []*torch.Tensor{gradients[0].Times(3).Times(torch.Must(context.SavedTensors())[0].Square())}
	}
	cubes, err := torch.ApplyFunction(forward, backward, []*torch.Tensor{x})
	check(err)
	cubes[0].Sum().Backward()
	fmt.Println("the cube's gradient:", x.Grad())
}

func optimisers(model *nn.Module, inputs, labels *torch.Tensor) {
	batches := map[*torch.Tensor]*torch.Tensor{inputs: labels}
	before := model.Forward(inputs).CrossEntropyLoss(labels)

	adam := optim.AdamW(model.Parameters(), optim.AdamWOptions{Lr: torch.Some(3e-4)})
	schedule := lrscheduler.CosineAnnealingLR(adam, epochs)
	for range epochs {
		for x, y := range batches {
			torch.WithScope(func(torch.Scope) {
				adam.ZeroGrad()
				model.Forward(x).CrossEntropyLoss(y).Backward()
				adam.Step()
			})
		}
		schedule.Step()
	}
	loss := model.Forward(inputs).CrossEntropyLoss(labels)
	fmt.Println("the loss fell:", loss.Lt(before), "and the last rate is", schedule.LastLr())

	scaler := optim.NewGradScaler(optim.NewGradScalerOptions{Device: torch.Some("cpu")})
	scaler.Scale(loss).Backward()
	scaler.Unscale(adam)         // only if the gradients are to be clipped now
	stepped := scaler.Step(adam) // false if they overflowed
	scaler.Update()
	fmt.Println("stepped:", stepped)

	err := torch.SaveCheckpoint("run.pt", map[string]any{"model": model.StateDict(), "adam": adam.StateDict()})
	check(err)

	adam = optim.AdamW(model.Parameters())
	saved := torch.Must(torch.LoadCheckpoint("run.pt"))
	_, _, err = model.LoadStateDict(torch.Must(torch.Lookup[map[string]*torch.Tensor](saved, "model")))
	check(err)
	err = adam.LoadStateDict(torch.Must(torch.Lookup[any](saved, "adam")))
	check(err)
	fmt.Println("steps after a load:", torch.Must(torch.Lookup[*torch.Tensor](adam.StateDict(), "state", 0, "step")))
}

func distributed(model *nn.Module, inputs, labels *torch.Tensor) {
	adam := optim.AdamW(model.Parameters())
	lossOf := func(rows *torch.Tensor) *torch.Tensor {
		return model.Forward(inputs.At(rows)).CrossEntropyLoss(labels.At(rows))
	}
	before := lossOf(torch.ArangeOf(rows))

	group, err := dist.InitProcessGroup()
	check(err)
	_, err = dist.NewDataParallel(group, model)
	check(err)
	for epoch := range epochs {
		share := group.SampleIndices(rows, dist.ProcessGroupSampleIndicesOptions{Epoch: torch.Some(epoch)})
		for start := 0; start+batch <= share.Size(0); start += batch {
			adam.ZeroGrad()
			lossOf(share.Narrow(0, start, batch)).Backward()
			adam.Step()
		}
	}
	group.Leave()
	fmt.Println("the loss fell in a group:", lossOf(torch.ArangeOf(rows)).Lt(before))
}

func lora() {
	layer := nn.TransformerEncoderLayer(16, 2, nn.TransformerEncoderLayerOptions{DimFeedforward: torch.Some(32)})

	layer.Freeze()
	layer.SetChild("linear1", nn.DefineModule("Lora", func(self *nn.Module) {
		base := self.Add("base", layer.Child("linear1"))
		down := self.Add("down", nn.Linear(16, 2))
		up := self.AddParameter("up", torch.ZerosOf(32, 2))
		self.SetForward(func(x *torch.Tensor) *torch.Tensor {
			return base.Forward(x).Add(down.Forward(x).Linear(up))
		})
	}))
	layer.Forward(torch.RandnOf(3, 16)).Sum().Backward()
	for _, each := range layer.NamedParameters() {
		if each.Second.Grad() != nil {
			fmt.Println("trained:", each.First)
		}
	}
}

func transforms(model *nn.Module, inputs, labels *torch.Tensor) {
	type tensors = []*torch.Tensor
	perSample := autodiff.Vmap(func(sample tensors) tensors {
		return autodiff.Grad(func(weights tensors) tensors {
			return tensors{functional.CrossEntropy(model.FunctionalCall(weights, sample[0]), sample[1])}
		}, model.Parameters())
	}, tensors{inputs, labels})
	functional.CrossEntropy(model.Forward(inputs), labels).Backward()
	mean := perSample[0].MeanDim([]int{0})
	fmt.Println("per-sample gradients:", perSample[0].Shape(), mean.Allclose(model.Parameter("weight").Grad()))
}

func main() {
	check(torch.ManualSeed(0))
	layers()
	weights()
	gradients()
	inputs := torch.Must(torch.Randn([]int{rows, 2}))
	labels := inputs.At(torch.Whole, 0).GtScalar(0).ToDtype(torch.Int64)
	optimisers(nn.Linear(2, 2), inputs, labels)
	distributed(nn.Linear(2, 2), inputs, labels)
	lora()
	transforms(nn.Linear(2, 2), inputs, labels)
}
