// Trains a small classifier on FOLDER, which has a folder of JPEG and PNG files for each class. It
// writes the weights to classifier.pt, and the loss curve to loss.svg.
//
//	go run ./classify FOLDER EPOCHS
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strconv"

	"atenbind/torch"
	"atenbind/torch/datasets"
	"atenbind/torch/functional"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
	"atenbind/torch/vision"
)

const curve = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -%[3]f %[1]d %[3]f" width="600" height="300" preserveAspectRatio="none"><polyline points="%[2]s" fill="none" stroke="teal" vector-effect="non-scaling-stroke"/></svg>`

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: classify FOLDER EPOCHS")
	}
	check(torch.Try(func() { train(os.Args[1], torch.Must(strconv.Atoi(os.Args[2]))) }))
}

func train(folder string, epochs int) {
	check(torch.ManualSeed(0))
	augment := vision.Compose([]*nn.Module{
		vision.RandomResizedCrop([]int{64}, vision.RandomResizedCropOptions{Scale: []float64{0.5, 1}}),
		vision.RandomHorizontalFlip(),
		vision.ToDtype(torch.Float32, vision.ToDtypeOptions{Scale: torch.Some(true)}),
		vision.Normalize([]float64{0.5}, []float64{0.25}),
	})
	images := torch.Must(vision.ImageFolder(folder, vision.ImageFolderOptions{Transform: augment}))
	loader := datasets.DataLoader(images, datasets.DataLoaderOptions{BatchSize: torch.Some(16), Shuffle: torch.Some(true)})

	model := nn.Sequential(nil)
	for _, width := range [][2]int{{3, 16}, {16, 32}, {32, 64}} {
		conv := nn.Conv2d(width[0], width[1], []int{3}, nn.Conv2dOptions{Stride: []int{2}})
		model.Append(nn.Sequential([]*nn.Module{conv, nn.BatchNorm2d(width[1]), nn.ReLU()}))
	}
	model.Append(nn.Sequential([]*nn.Module{nn.AdaptiveAvgPool2d([]int{1}), nn.Flatten(), nn.Linear(64, len(images.Classes()))}))
	adam := optim.AdamW(model.Parameters(), optim.AdamWOptions{Lr: torch.Some(0.003)})

	points, steps := "", 0
	for epoch := range epochs {
		right, seen := 0, 0
		for batch, err := range loader.All() {
			check(err)
			torch.WithScope(func(torch.Scope) {
				scores := model.Forward(batch[0])
				loss := functional.CrossEntropy(scores, batch[1])
				adam.ZeroGrad()
				loss.Backward()
				adam.Step()
				right += scores.ArgmaxAlong(1).Eq(batch[1]).Sum().ItemInt()
				seen, steps, points = seen+scores.Size(0), steps+1, points+fmt.Sprintf("%d,-%.3f ", steps, loss.Item())
				fmt.Printf("\repoch %d: %d/%d images, loss %.3f, %d%% right ", epoch+1, seen, images.Length(), loss.Item(), 100*right/seen)
			})
		}
		fmt.Println()
	}
	check(model.Save("classifier.pt"))
	check(os.WriteFile("loss.svg", fmt.Appendf(nil, curve, steps, points, 1.5*math.Log(float64(len(images.Classes())))), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
