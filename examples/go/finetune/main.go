// Fine-tunes ResNet-18, whose weights have torchvision's keys, on a file of "images" and "labels".
// It saves a checkpoint after each epoch, and goes on from one that it finds.
//
//	go run ./finetune model.safetensors data.pt checkpoint.pt EPOCHS
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const batch = 8

type forward func(*torch.Tensor) *torch.Tensor

func conv(in, out, size, stride int) *nn.Module {
	return nn.Conv2d(in, out, []int{size}, nn.Conv2dOptions{Stride: []int{stride}, Padding: size / 2, Bias: torch.Some(false)})
}

// block and resnet add their layers to m, and return what runs them.
func block(m *nn.Module, in, out, stride int) forward {
	conv1, bn1 := m.Add("conv1", conv(in, out, 3, stride)), m.Add("bn1", nn.BatchNorm2d(out))
	conv2, bn2 := m.Add("conv2", conv(out, out, 3, 1)), m.Add("bn2", nn.BatchNorm2d(out))
	shortcut := nn.Identity()
	if stride != 1 {
		shortcut = m.Add("downsample", nn.Sequential([]*nn.Module{conv(in, out, 1, stride), nn.BatchNorm2d(out)}))
	}
	return func(x *torch.Tensor) *torch.Tensor {
		return bn2.Forward(conv2.Forward(bn1.Forward(conv1.Forward(x)).Relu())).Add(shortcut.Forward(x)).Relu()
	}
}

func resnet(m *nn.Module) forward {
	conv1, bn1 := m.Add("conv1", conv(3, 64, 7, 2)), m.Add("bn1", nn.BatchNorm2d(64))
	var blocks []forward
	for i, width := range []int{64, 128, 256, 512} {
		layer, stride := m.Add(fmt.Sprint("layer", i+1), nn.NewModule()), min(i+1, 2)
		blocks = append(blocks, block(layer.Append(nn.NewModule()), width/stride, width, stride))
		blocks = append(blocks, block(layer.Append(nn.NewModule()), width, width, 1))
	}
	m.Add("fc", nn.Linear(512, 1000))
	return func(x *torch.Tensor) *torch.Tensor {
		x = bn1.Forward(conv1.Forward(x)).Relu().MaxPool2d([]int{3}, torch.MaxPool2dOptions{Stride: []int{2}, Padding: []int{1}})
		for _, block := range blocks {
			x = block(x)
		}
		return m.Child("fc").Forward(x.AdaptiveAvgPool2d([]int{1, 1}).View([]int{-1, 512}))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: finetune WEIGHTS DATA CHECKPOINT EPOCHS")
	}
	path, epochs := os.Args[3], torch.Must(strconv.Atoi(os.Args[4]))
	data, err := torch.LoadTensors(os.Args[2])
	check(err)
	images, labels := data["images"], data["labels"]

	model := nn.NewModule()
	predict := resnet(model)
	check(model.Load(os.Args[1]))
	check(torch.ManualSeed(0))
	model.SetChild("fc", nn.Linear(512, labels.Max().Item().(int)+1))
	sgd, done := optim.SGD(model.Parameters(), optim.SGDOptions{Lr: torch.Some(0.001), Momentum: torch.Some(0.9)}), 0
	if _, err := os.Stat(path); err == nil {
		saved := torch.Must(torch.LoadCheckpoint(path))
		_, _, err = model.LoadStateDict(torch.Must(torch.Lookup[map[string]*torch.Tensor](saved, "model")))
		check(err)
		check(sgd.LoadStateDict(torch.Must(torch.Lookup[any](saved, "optimizer"))))
		done = torch.Must(torch.Lookup[int](saved, "epoch"))
		fmt.Println("resuming after epoch", done)
	}

	for epoch := done + 1; epoch <= epochs; epoch++ {
		check(torch.ManualSeed(epoch))
		order, batches := torch.Must(torch.Randperm(labels.Size(0))), labels.Size(0)/batch
		for b := range batches {
			torch.WithScope(func(torch.Scope) {
				rows := order.Narrow(0, b*batch, batch)
				sgd.ZeroGrad()
				loss := predict(images.At(rows)).CrossEntropyLoss(labels.At(rows))
				loss.Backward()
				sgd.Step()
				fmt.Printf("epoch %d batch %d/%d loss %.4f\n", epoch, b+1, batches, loss.Item())
			})
		}
		check(torch.SaveCheckpoint(path, map[string]any{"model": model.StateDict(), "optimizer": sgd.StateDict(), "epoch": epoch}))
	}
}
