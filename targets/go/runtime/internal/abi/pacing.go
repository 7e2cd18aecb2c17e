package abi

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A call allocates so little in Go that many thousands of small tensors would die between two cycles,
// and each new one would get memory that has left the cache. So dropping them brings a cycle forward.
const leastAllowance = 4096

// A cycle takes longer in a larger heap. It is put off until it costs each tensor at most this.
const costOfEach = 200 * time.Nanosecond

// abandoned counts the small tensors since the last such cycle, less any longer wait that it earned.
var abandoned atomic.Int64

func countAbandoned(count int) (isDue bool) { return abandoned.Add(int64(count)) >= leastAllowance }

func collectEarly() {
	if sweeping.TryLock() {
		defer sweeping.Unlock()
		taken, start := takeWatches(), time.Now()
		runtime.GC()
		sweepGuards()
		abandoned.Store(min(0, leastAllowance-int64(time.Since(start)/costOfEach)))
		sweep(taken, 1)
	}
}
