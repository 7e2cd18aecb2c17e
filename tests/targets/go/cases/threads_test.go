package cases

import (
	"fmt"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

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
	test(t, "each worker gets its own errors", func() {
		x := tensor(10, 20)
		workers(64, func(worker int) {
			for range 50 {
				_, err := torch.Select(x, 0, 100+worker)
				hasKind(err, torch.KindIndex, fmt.Sprintf("index %d ", 100+worker))
				holds(x.AddScalar(worker), []int{2}, 10+worker, 20+worker)
			}
		})
	})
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
	test(t, "modes nest, and end on any exit", func() {
		x := ones(1).SetRequiresGrad()
		torch.NoGrad(func() {
			torch.NoGrad(func() {})
			equal(records(x), false)
			torch.EnableGrad(func() { equal(records(x), true) })
			fails(torch.KindIndex, "", func() { torch.EnableGrad(func() { x.Select(0, 9) }) })
			equal(records(x), false)
		})
		fails(torch.KindIndex, "", func() { torch.InferenceMode(func() { x.Select(0, 9) }) })
		equal(records(x), true)
		torch.Autocast(torch.DeviceCpu, torch.Bfloat16, func() {
			torch.NoAutocast(torch.DeviceCpu, func() { equal(must(torch.IsAutocastEnabled(torch.DeviceCpu)), false) })
			equal(must(torch.IsAutocastEnabled(torch.DeviceCpu)), true)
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
	test(t, "a free races with uses", func() {
		for range 200 {
			x := ones(1000)
			workers(4, func(worker int) {
				for round := 0; ; round++ {
					if worker < 2 && round == 3 {
						x.Free()
					}
					sum, err := torch.Sum(x)
					if err != nil {
						hasKind(err, torch.KindHandle, "freed")
						return
					}
					equal[any](sum.Item(), 1000.0)
					runtime.Gosched()
				}
			})
		}
	})
	test(t, "a long call does not stall the others", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		big := ones(2000, 2000)
		var done atomic.Bool
		rounds := 0
		workers(2, func(worker int) {
			if worker == 0 {
				big.Mm(big)
				done.Store(true)
			}
			for worker == 1 && !done.Load() {
				runtime.GC() // which would wait for a call that held on to its goroutine
				rounds++
				time.Sleep(time.Millisecond)
			}
		})
		require(rounds > 2, "only %d rounds ran during the call", rounds)
	})
	test(t, "the thread count reaches every worker", func() {
		for _, count := range []int{2, 1} {
			check(torch.SetNumThreads(count))
			workers(8, func(int) { equal(must(torch.NumThreads()), count) })
		}
	})
}
