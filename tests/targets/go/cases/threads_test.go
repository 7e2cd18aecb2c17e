package cases

import (
	"iter"
	"runtime"
	"sync"
	"testing"

	"atenbind/torch"
)

// workers runs them all at once, and passes on a panic of any.
func workers(count int, work func(worker int)) {
	var group sync.WaitGroup
	problems := make([]any, count)
	for worker := range count {
		group.Go(func() {
			defer func() { problems[worker] = recover() }()
			work(worker)
		})
	}
	group.Wait()
	for _, problem := range problems {
		require(problem == nil, "%v", problem)
	}
}

func records(x *torch.Tensor) bool {
	runtime.Gosched() // invites a move to another OS thread
	return x.MulScalar(2).RequiresGrad()
}

func TestThreads(t *testing.T) {
	test(t, "modes do not leak between workers", func() {
		x := ones(2, 2).SetRequiresGrad()
		workers(16, func(worker int) {
			plain := func(body func()) { body() }
			mixed := func(body func()) { torch.Autocast(torch.DeviceCpu, torch.Bfloat16, body) }
			[]func(func()){plain, mixed, torch.NoGrad, torch.InferenceMode}[worker%4](func() {
				for range 200 {
					equal(records(x), worker%4 < 2)
					y := x.Mm(x)
					equal(y.Dtype() == torch.Bfloat16, worker%4 == 1)
					equal(y.IsInference(), worker%4 == 3)
				}
			})
		})
	})
	test(t, "blocks mix with iterators and coroutines", func() {
		x := ones(1).SetRequiresGrad()
		next, stop := iter.Pull(func(yield func(bool) bool) {
			yield(records(x))
			torch.NoGrad(func() {
				for yield(records(x)) {
				}
			})
		})
		defer stop()
		pulled := func() bool {
			value, _ := next()
			return value
		}
		torch.InferenceMode(func() { equal(pulled(), true) })
		torch.WithScope(func(torch.Scope) { equal([]bool{pulled(), records(x)}, []bool{false, true}) })
		equal([]bool{pulled(), records(x)}, []bool{false, true})
	})
	test(t, "a goroutine that ends in a block leaves nothing to the next", func() {
		x := ones(1).SetRequiresGrad()
		for range 100 {
			workers(8, func(int) {
				equal(records(x), true)
				torch.NoGrad(runtime.Goexit)
			})
		}
	})
}
