package cases

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"atenbind/torch"
)

// Small tensors reach the collector in batches, and their Free may wait for the next call.
func TestThreadsWithSmallTensors(t *testing.T) {
	test(t, "the living outlast their dead neighbours", func() {
		before, one := settled(), ones(1)
		kept := make([][]*torch.Tensor, 4)
		var group sync.WaitGroup
		for worker := range kept {
			group.Go(func() {
				for round := range 10_000 {
					if x := one.MulScalar(round); round%100 == 0 {
						kept[worker] = append(kept[worker], x)
					} else if round%3 == 0 {
						x.Free()
					}
				}
			})
		}
		group.Wait()
		equal(settled(), before+1+400)
		for _, own := range kept {
			for i, x := range own {
				holds(x, []int{1}, float32(100*i))
			}
		}
		runtime.KeepAlive(one)
	})
	test(t, "dropping them brings collections, and freeing them brings none", func() {
		before, one := settled(), ones(1)
		forced := forcedCollections()
		for range 20_000 {
			first, second := one.Neg(), one.Neg()
			first.Free()
			second.Free()
		}
		equal(forcedCollections(), forced)
		for range 200_000 {
			one.Neg()
		}
		require(live()-before < 150_000, "%d are still held", live()-before)
	})
	test(t, "Go's own cycles release them", func() {
		before := settled()
		for range 10 {
			ones(1)
		}
		for deadline := time.Now().Add(time.Minute); live() > before; runtime.GC() {
			require(time.Now().Before(deadline), "%d are still held", live()-before)
		}
	})
	test(t, "a freed one is refused at once, in any goroutine", func() {
		x := ones(1)
		x.Free()
		refusal := make(chan error)
		go func() {
			_, err := torch.Cat([]*torch.Tensor{x})
			refusal <- err
		}()
		hasKind(<-refusal, torch.KindHandle, "freed")
	})
}
