// Prints the seconds that a training step takes, and the last loss.
//
// usage: train-bench cnn|transformer STEPS
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

func cnn() (model *nn.Module, x, y *torch.Tensor) {
	padded := nn.Conv2dOptions{Padding: 1}
	model = nn.Sequential([]*nn.Module{
		nn.Conv2d(1, 16, []int{3}, padded), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d([]int{2}),
		nn.Conv2d(16, 32, []int{3}, padded), nn.BatchNorm2d(32), nn.ReLU(), nn.MaxPool2d([]int{2}),
		nn.Flatten(), nn.Linear(1568, 10),
	})
	return model, torch.Must(torch.Randn([]int{16, 1, 28, 28})), torch.Must(torch.Randint(10, []int{16}))
}

func transformer() (model *nn.Module, x, y *torch.Tensor) {
	sizes := nn.TransformerEncoderLayerOptions{DimFeedforward: torch.Some(128), BatchFirst: torch.Some(true)}
	model = nn.Sequential([]*nn.Module{
		nn.Embedding(100, 64), nn.TransformerEncoderLayer(64, 4, sizes), nn.TransformerEncoderLayer(64, 4, sizes),
		nn.Flatten(), nn.Linear(2048, 10),
	})
	return model, torch.Must(torch.Randint(100, []int{8, 32})), torch.Must(torch.Randint(10, []int{8}))
}

func main() {
	works := map[string]func() (*nn.Module, *torch.Tensor, *torch.Tensor){"cnn": cnn, "transformer": transformer}
	if len(os.Args) != 3 || works[os.Args[1]] == nil {
		log.Fatal("usage: train-bench cnn|transformer STEPS")
	}
	steps := torch.Must(strconv.Atoi(os.Args[2]))
	if err := torch.ManualSeed(0); err != nil {
		log.Fatal(err)
	}
	model, x, y := works[os.Args[1]]()
	adam, criterion := optim.AdamW(model.Parameters()), nn.CrossEntropyLoss()
	var start time.Time
	var last torch.Scalar
	for step := -3; step < steps; step++ {
		if step == 0 {
			start = time.Now()
		}
		torch.WithScope(func(torch.Scope) {
			adam.ZeroGrad()
			loss := criterion.ForwardLoss(model.Forward(x), y)
			loss.Backward()
			adam.Step()
			if step == steps-1 {
				last = loss.Item()
			}
		})
	}
	fmt.Printf("%.8e %.8e\n", time.Since(start).Seconds()/float64(steps), last)
}
