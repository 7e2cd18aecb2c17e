package main

import (
	"fmt"

	"atenbind/torch"
)

// cluster finds three clusters of points with k-means.
func cluster() {
	truth := torch.TensorOf([][]float32{{0, 0}, {4, 4}, {-4, 3}})
	points := truth.Unsqueeze(1).Plus(torch.RandnOf(3, 40, 2).Times(0.5)).ViewOf(-1, 2)
	centres := torch.TensorOf([][]float32{{1, -1}, {2, 2}, {-1, 2}})

	var distances, nearest *torch.Tensor
	for round := 1; round <= 20; round++ {
		distances = points.Cdist(centres)
		nearest = distances.Argmin(torch.ArgminOptions{Dim: torch.Some(1)})
		var means []*torch.Tensor
		for k := range 3 {
			means = append(means, points.At(nearest.EqualTo(k)).MeanDim([]int{0}))
		}
		moved := torch.Must(torch.Stack(means))
		if moved.Allclose(centres) {
			fmt.Println("settled in round", round)
			break
		}
		centres = moved
	}

	for k, centre := range centres.Rows() {
		at := torch.Must(torch.ToSlice[float32](centre))
		fmt.Printf("cluster %d: %d points around (%.2f, %.2f)\n", k, nearest.EqualTo(k).Sum().Item(), at[0], at[1])
	}

	far := distances.Amin(torch.AminOptions{Dim: []int{1}}).GreaterThan(1)
	fmt.Println(far.Sum().Item(), "points are further than 1 from their centre")
	centres.AssertClose(truth, torch.AssertCloseOptions{Rtol: torch.Some(0.0), Atol: torch.Some(0.25)})
}
