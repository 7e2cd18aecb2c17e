//go:build linux

package cases

import (
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"

	"atenbind/torch"
)

func threadOf(run func(inside func())) (own, other int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	run(func() { other = syscall.Gettid() })
	return syscall.Gettid(), other
}

func TestCallbackThreads(t *testing.T) {
	test(t, "on the CPU, only a deeply nested backward leaves the caller's", func() {
		own, other := threadOf(func(inside func()) { nested(2, inside) })
		equal(other, own)
		own, other = threadOf(func(inside func()) { nested(pastReentrantLimit, inside) })
		require(other != 0 && other != own, "it ran on the caller's thread")
	})
}

func TestCUDA(t *testing.T) {
	if !must(torch.DeviceAvailable(torch.DeviceCuda)) {
		t.Skip("there is no CUDA device")
	}
	moveTo(t, torch.CUDA(0))
	test(t, "a custom gradient runs on libtorch's own thread", func() {
		x := leaf(2)
		own, other := threadOf(func(inside func()) { cube(x, inside).Backward() })
		holds(x.Grad(), []int{1}, 12.0)
		require(other != 0 && other != own, "it ran on the caller's thread")
		require(torch.Backward(cube(x, func() { panic(io.EOF) })) == io.EOF, "another error")
	})
	test(t, "out of memory with garbage on the device", func() {
		// Only running out may start a collection.
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		check(torch.SetMemoryBudget(math.MaxInt / 4))
		defer func() { check(torch.SetMemoryBudget(0)) }()
		allocate := func(bytes int) error {
			_, err := torch.Empty([]int{bytes}, torch.EmptyOptions{Dtype: torch.Some(torch.Uint8), Device: torch.Some(device)})
			return err
		}
		before := forcedCollections()
		for range 512 { // a terabyte, none of it freed
			check(allocate(2 << 30))
		}
		require(forcedCollections() > before, "memory never ran out")
		hasKind(allocate(1<<42), torch.KindOutOfMemory, "")
		holds(tensor(1, 2).Sum(), nil, 3)
		torch.Collect()
		check(torch.EmptyCache(torch.DeviceCuda))
	})
}
