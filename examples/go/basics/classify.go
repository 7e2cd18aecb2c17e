package main

import (
	"fmt"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

// classify trains a small network to tell whether a point's two coordinates have the same sign.
func classify() {
	points := torch.RandnOf(200, 2)
	labels := points.At(torch.Whole, 0).Times(points.At(torch.Whole, 1)).GreaterThan(0).ToDtype(torch.Int64)
	trainX, testX := points.At(torch.Until(160)), points.At(torch.From(160))
	trainY, testY := labels.At(torch.Until(160)), labels.At(torch.From(160))

	model := nn.Sequential([]*nn.Module{nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 2)})
	optimizer := optim.Adam(model.Parameters(), optim.AdamOptions{Lr: torch.Some(0.05)})

	for epoch := 1; epoch <= 60; epoch++ {
		optimizer.ZeroGrad()
		loss := model.Forward(trainX).CrossEntropyLoss(trainY)
		loss.Backward()
		optimizer.Step()
		if epoch%20 == 0 {
			fmt.Printf("epoch %d loss %.3f\n", epoch, loss.Item())
		}
	}

	model.Eval()
	torch.NoGrad(func() {
		predicted := model.Forward(testX).Argmax(torch.ArgmaxOptions{Dim: torch.Some(1)})
		fmt.Printf("accuracy %.3f\n", predicted.EqualTo(testY).ToDtype(torch.Float32).Mean().Item())
	})
}
