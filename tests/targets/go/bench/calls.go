package main

import (
	"sync"

	"atenbind/torch"
)

func ones(shape ...int) *torch.Tensor { return torch.Must(torch.Ones(shape)) }

func times(round func()) func(int) {
	return func(count int) {
		for range count {
			round()
		}
	}
}

// inScopes gives each scope 100 rounds, as a step of a real model might have.
func inScopes(round func()) func(int) {
	return func(count int) {
		for range count / 100 {
			torch.WithScope(func(torch.Scope) { times(round)(100) })
		}
	}
}

func inThreads(threads int) func(int) {
	return func(count int) {
		var group sync.WaitGroup
		for range threads {
			group.Go(func() {
				a, b := ones(1), ones(1)
				times(func() { a.Add(b).Free() })(count)
			})
		}
		group.Wait()
	}
}

func trainingStep() func() {
	x, y := ones(64, 128), ones(64, 10)
	weights := []*torch.Tensor{ones(128, 256), ones(256), ones(256, 10), ones(10)}
	for _, weight := range weights {
		weight.MulScalarInPlace(0.01).SetRequiresGrad()
	}
	return func() {
		torch.WithScope(func(torch.Scope) {
			x.Matmul(weights[0]).Add(weights[1]).Relu().Matmul(weights[2]).Add(weights[3]).MseLoss(y).Backward()
			torch.NoGrad(func() {
				for _, weight := range weights {
					weight.SubInPlace(weight.Grad(), torch.SubInPlaceOptions{Alpha: 1e-6}).ClearGrad()
				}
			})
		})
	}
}

// calls has the works of tests/benchmarks/baseline.cpp.
func calls() map[string]func(count int) {
	a, b, image, kernel, grid := ones(1), ones(1), ones(1, 1, 4, 4), ones(1, 1, 2, 2), ones(2, 3, 4)
	large := ones(25_000_000)
	host := torch.Must(torch.ToSlice[float32](large))
	return map[string]func(count int){
		"add_scope": inScopes(func() { a.Add(b) }),
		"add_free":  times(func() { a.Add(b).Free() }),
		"add_gc":    func(count int) { times(func() { a.Add(b) })(count); torch.Collect() },
		"conv2d": inScopes(func() {
			image.Conv2d(kernel, torch.Conv2dOptions{Stride: []int{2, 2}, Padding: []int{1, 1}})
		}),
		"cat": inScopes(func() {
			torch.Must(torch.Cat([]*torch.Tensor{grid, grid, grid}, torch.CatOptions{Dim: torch.Some(1)}))
		}),
		"sum":       inScopes(func() { grid.SumDim([]int{0, 2}, torch.SumDimOptions{Keepdim: torch.Some(true)}) }),
		"train":     times(trainingStep()),
		"threads_1": inThreads(1),
		"threads_2": inThreads(2),
		"copy_in":   times(func() { torch.Must(torch.FromSlice(host)).Free() }),
		"copy_out":  times(func() { torch.Must(torch.ToSlice[float32](large)) }),
	}
}
