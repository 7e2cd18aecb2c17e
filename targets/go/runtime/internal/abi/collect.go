package abi

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"atenbind/torch/internal/goroutine"
)

var (
	collecting  sync.Mutex
	collections atomic.Uint64 // that have ended
)

// Collect releases the objects that are no longer reachable.
func Collect() {
	if !isCleaner() {
		collecting.Lock()
		defer collecting.Unlock()
		collect()
	}
}

// collectOrWait is for callers over the budget, who share one collection.
func collectOrWait() {
	if seen := collections.Load(); !isCleaner() {
		collecting.Lock()
		defer collecting.Unlock()
		if collections.Load() == seen {
			collect()
		}
	}
}

func collect() {
	sweeping.Lock()
	FinishFrees()
	closeBatches((*batch).split)
	taken := takeWatches()
	if runtime.GC(); sweep(taken, 0) {
		runtime.GC()
	}
	sweeping.Unlock()
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(counts)
	// Another package's cleanup may block, so the wait has an end.
	queued, deadline := counts[0].Value.Uint64(), time.Now().Add(2*time.Second)
	for counts[1].Value.Uint64() < queued && time.Now().Before(deadline) {
		time.Sleep(50 * time.Microsecond)
		metrics.Read(counts[1:])
	}
	endReturnedLoans()
	noteCollection()
	collections.Add(1)
}

// A collection waits for the goroutines that run cleanups, so a program's cleanup that calls an
// operator must not wait in turn. Those goroutines never end, and are known from running ours.
var (
	cleaners    sync.Map
	lastCleaner atomic.Uintptr
)

func noteCleaner() {
	if id := goroutine.ID(); !goroutine.HoldsThread && lastCleaner.Load() != id {
		lastCleaner.Store(id)
		cleaners.Store(id, nil)
	}
}

func isCleaner() bool {
	_, found := cleaners.Load(goroutine.ID())
	return found
}
