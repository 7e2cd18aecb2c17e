package abi

import (
	"sync"
	"sync/atomic"

	"atenbind/torch/internal/goroutine"
)

// A lane is what a goroutine's calls leave for later. Goroutines are spread over the lanes by a
// hash, so two may share one, and the collector visits them all.
type lane struct {
	// A small tensor that has been freed. Crossing into C costs more than releasing it, so the next
	// call takes it along. It is cleared only afterwards: a second release does nothing.
	pending atomic.Uint64
	filling sync.Mutex
	open    *batch
	_       [40]byte // a cache line each
}

const laneBits = 10

var lanes [1 << laneBits]lane

func laneOf(id uintptr) *lane { return &lanes[hash(id, laneBits)] }
func currentLane() *lane      { return laneOf(goroutine.ID()) }

func (l *lane) freeSoon(handle uint64) {
	if !l.pending.CompareAndSwap(0, handle) {
		freeHandle(handle)
	}
}

// FinishFrees releases every tensor that has been freed, for a call that counts them.
func FinishFrees() {
	for i := range lanes {
		if handle := lanes[i].pending.Load(); handle != 0 {
			freeHandle(handle)
			lanes[i].pending.CompareAndSwap(handle, 0)
		}
	}
}
