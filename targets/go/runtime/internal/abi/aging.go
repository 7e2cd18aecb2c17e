package abi

import (
	"math"
	"slices"
	"sync/atomic"
	"unsafe"
)

// Guards make a cycle several times as slow as their objects alone would. So once many small tensors
// have outlived their batches, they go into new ones, which are split only now and then.
const (
	leastAged    = 1 << 15
	sweepsOfRest = 32
)

// Set when an aged tensor has been written to, since it may no longer be small.
var hasAgedGrown atomic.Bool

// patienceWithAged is how many sweeps a collection lets a batch survive. Only a routine one leaves the aged.
func patienceWithAged(isRoutine bool) int {
	if hasAgedGrown.Swap(false) || !isRoutine {
		return math.MinInt
	}
	return 0
}

// age takes the small tensors from among some live guards into batches, and returns the other guards.
func age(watched []watchedGuard) []watchedGuard {
	b := &batch{}
	watched = slices.DeleteFunc(watched, func(w watchedGuard) bool {
		g := w.guard.Value()
		if g == nil || g.small == nil || !atomic.CompareAndSwapUint32(&g.small.state, small, aged) {
			return false
		}
		g.small.owner = unsafe.Pointer(b)
		if b.objects = append(b.objects, g.small); len(b.objects) == batchSize {
			b.watch(-sweepsOfRest)
			b = &batch{make([]*Object, 0, batchSize)}
		}
		return true
	})
	b.watch(-sweepsOfRest)
	return watched
}
