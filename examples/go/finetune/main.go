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

func conv(in, out, size, stride int) *nn.Module {
	return nn.Conv2d(in, out, []int{size}, nn.Conv2dOptions{Stride: []int{stride}, Padding: size / 2, Bias: torch.Some(false)})
}

type block struct{ conv1, bn1, conv2, bn2, downsample *nn.Module }

func newBlock(in, out int) *nn.Module {
	b := block{conv(in, out, 3, out/in), nn.BatchNorm2d(out), conv(out, out, 3, 1), nn.BatchNorm2d(out), nn.Identity()}
	if in != out {
		b.downsample = nn.Sequential([]*nn.Module{conv(in, out, 1, 2), nn.BatchNorm2d(out)})
	}
	return nn.ModuleOf(b)
}

func (b block) Forward(x *torch.Tensor) *torch.Tensor {
	y := b.bn2.Forward(b.conv2.Forward(b.bn1.Forward(b.conv1.Forward(x)).Relu()))
	return y.Plus(b.downsample.Forward(x)).Relu()
}

func stage(in, out int) *nn.Module {
	return nn.Sequential([]*nn.Module{newBlock(in, out), newBlock(out, out)})
}

type resnet struct{ conv1, bn1, layer1, layer2, layer3, layer4, fc *nn.Module }

func (r resnet) Forward(x *torch.Tensor) *torch.Tensor {
	x = r.bn1.Forward(r.conv1.Forward(x)).Relu().MaxPool2d([]int{3}, torch.MaxPool2dOptions{Stride: []int{2}, Padding: []int{1}})
	x = r.layer4.Forward(r.layer3.Forward(r.layer2.Forward(r.layer1.Forward(x))))
	return r.fc.Forward(x.AdaptiveAvgPool2d([]int{1, 1}).ViewOf(-1, 512))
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
	data := torch.Must(torch.LoadTensors(os.Args[2]))
	images, labels := data["images"], data["labels"]

	net := resnet{conv(3, 64, 7, 2), nn.BatchNorm2d(64), stage(64, 64), stage(64, 128), stage(128, 256), stage(256, 512), nn.Linear(512, 1000)}
	check(nn.ModuleOf(net).Load(os.Args[1]))
	check(torch.ManualSeed(0))
	net.fc = nn.Linear(512, labels.Max().ItemInt()+1)
	model := nn.ModuleOf(net)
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
		order, batches := torch.RandpermOf(labels.Size(0)), labels.Size(0)/batch
		for b := range batches {
			torch.WithScope(func(torch.Scope) {
				rows := order.Narrow(0, b*batch, batch)
				sgd.ZeroGrad()
				loss := net.Forward(images.At(rows)).CrossEntropyLoss(labels.At(rows))
				loss.Backward()
				sgd.Step()
				fmt.Printf("epoch %d batch %d/%d loss %.4f\n", epoch, b+1, batches, loss)
			})
		}
		check(torch.SaveCheckpoint(path, map[string]any{"model": model.StateDict(), "optimizer": sgd.StateDict(), "epoch": epoch}))
	}
}
