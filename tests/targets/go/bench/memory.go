package main

import (
	"os"
	"sync"

	"atenbind/torch"
)

const workers, wide = 4, 1024

func train(steps int) float64 {
	check(torch.ManualSeed(0))
	first := randn(16, 3, 3, 3).MulScalar(0.1).SetRequiresGrad()
	second := randn(16, 16, 3, 3).MulScalar(0.1).SetRequiresGrad()
	var loss *torch.Tensor
	for range steps {
		loss = randn(32, 3, 64, 64).Conv2d(first).Relu().Conv2d(second).Square().Mean()
		loss.Backward()
		torch.NoGrad(func() {
			for _, weight := range []*torch.Tensor{first, second} {
				weight.SubInPlace(weight.Grad().MulScalar(0.01)).ClearGrad()
			}
		})
	}
	return loss.Item().(float64)
}

func serve(requests int) (total float64) {
	model := torch.Must(torch.LoadScriptModule(os.Args[2]))
	var sums [workers]float64
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			torch.NoGrad(func() {
				for n := range requests {
					input := torch.Must(torch.Ones([]int{8, 3, 128, 128})).MulScalar(n)
					sums[worker] += torch.Must(model.Run([]any{input})).(*torch.Tensor).Mean().Item().(float64)
				}
			})
		})
	}
	group.Wait()
	for _, sum := range sums {
		total += sum
	}
	return total
}

func generate(tokens int) float64 {
	check(torch.ManualSeed(0))
	toKey, toValue := randn(wide, wide).MulScalar(0.03), randn(wide, wide).MulScalar(0.03)
	x := randn(1, wide)
	keys, values := x, x
	for range tokens {
		keys = torch.Must(torch.Cat([]*torch.Tensor{keys, x.Linear(toKey)}))
		values = torch.Must(torch.Cat([]*torch.Tensor{values, x.Linear(toValue)}))
		x = x.ScaledDotProductAttention(keys, values).Add(randn(1, wide)).Tanh()
	}
	return x.Square().Mean().Item().(float64)
}

// memory has the works of tests/benchmarks/memory_works.py, with no scope and no free.
var memory = map[string]func(int) float64{
	"train": train, "serve": serve, "generate": generate,
	"budget": func(int) float64 { return float64(torch.Must(torch.MemoryBudget())) },
	"handles": func(int) float64 {
		torch.Collect()
		return float64(torch.Must(torch.LiveHandles()))
	},
}
