// Reads FOLDER once for each line of its input, as tests/benchmarks/images.py does, and prints the nanoseconds.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"time"

	"atenbind/torch"
	"atenbind/torch/datasets"
	"atenbind/torch/nn"
	"atenbind/torch/vision"
)

func main() {
	steps := vision.Compose([]*nn.Module{
		vision.RandomResizedCrop([]int{224}),
		vision.RandomHorizontalFlip(),
		vision.ToDtype(torch.Float32, vision.ToDtypeOptions{Scale: torch.Some(true)}),
		vision.Normalize([]float64{0.5, 0.4, 0.3}, []float64{0.2, 0.2, 0.2}),
	})
	images := torch.Must(vision.ImageFolder(os.Args[1], vision.ImageFolderOptions{Transform: steps}))
	loader := datasets.DataLoader(images, datasets.DataLoaderOptions{BatchSize: torch.Some(32), Shuffle: torch.Some(true)})
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		start := time.Now()
		for _, err := range loader.All() {
			if err != nil {
				log.Fatal(err)
			}
		}
		fmt.Println(time.Since(start).Nanoseconds())
	}
}
