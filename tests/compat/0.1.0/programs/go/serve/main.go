// Serves an exported model to 32 workers at once. Every fourth sends a request of the wrong size.
//
//	go run ./serve model.pt2
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"sync"

	"atenbind/torch"
)

func predict(model *torch.ExportedModel, features []float32) (score float32, err error) {
	err = torch.Try(func() {
		torch.WithScope(func(torch.Scope) {
			input := torch.Must(torch.FromSlice(features, 1, len(features)))
			outputs := torch.Must(model.Run([]*torch.Tensor{input}))
			score = torch.Must(torch.ToValue[float32](outputs[0]))
		})
	})
	return score, err
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: serve MODEL.pt2")
	}
	model, err := torch.LoadExportedModel(os.Args[1], torch.LoadExportedModelOptions{Runners: torch.Some(4)})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Free()

	var workers sync.WaitGroup
	for worker := range 32 {
		workers.Go(func() {
			size := 8
			if worker%4 == 3 {
				size = 100 + worker
			}
			if score, err := predict(model, slices.Repeat([]float32{float32(worker)}, size)); err != nil {
				fmt.Printf("worker %d: error: %q\n", worker, err)
			} else {
				fmt.Printf("worker %d: %.6f\n", worker, score)
			}
		})
	}
	workers.Wait()
}
