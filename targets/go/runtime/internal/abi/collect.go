package abi

// #include <stdint.h>
import "C"

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

var (
	collecting  sync.Mutex
	collections atomic.Uint64 // that have ended
	isRoutine   atomic.Bool   // whether the budget asked for the one that is running
)

// Collect releases the objects that are no longer reachable.
func Collect() {
	if loadError() == nil {
		collecting.Lock()
		defer collecting.Unlock()
		collect()
	}
}

// collectOrWait is for callers over the budget, who share one collection.
func collectOrWait() {
	seen := collections.Load()
	collecting.Lock()
	defer collecting.Unlock()
	if collections.Load() == seen {
		isRoutine.Store(true)
		defer isRoutine.Store(false)
		collect()
	}
}

func collect() {
	runCollection()
	collections.Add(1)
}

// This is the shim's atb_collector. It frees the dead handles itself, since a cleanup of the
// program's may block the goroutines that run cleanups.
//
//export collect_atenbind_torch
func collect_atenbind_torch() C.int64_t {
	sweeping.Lock()
	defer sweeping.Unlock()
	endReturnedLoans()
	FinishFrees()
	closeBatches((*batch).split)
	taken := takeWatches()
	if runtime.GC(); sweep(taken, patienceWithAged(isRoutine.Load())) {
		runtime.GC()
	}
	if sweepGuards() {
		runtime.GC() // so that the heap is measured without their guards
	}
	endReturnedLoans()
	traced := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(traced)
	return C.int64_t(traced[0].Value.Uint64())
}
