package abi

import "time"

// Go's monitor interrupts a goroutine that has run for 10 ms. If it finds the goroutine in C, it takes
// its processor away, and then wakes some sixty times in a row. Yielding sooner lets it sleep on.
const longestRun = 4 * time.Millisecond

const callsBetweenLooks = 16 // at the clock

var started = time.Now()

// A run is the calls that a frame has carried since the last yield. A processor keeps to one frame.
type run struct {
	calls uint
	since time.Duration
}

// count adds a call, and tells whether its goroutine should now yield.
func (r *run) count() (isLong bool) {
	r.calls++
	return r.calls%callsBetweenLooks == 0 && r.endIfLong()
}

func (r *run) endIfLong() bool {
	now := time.Since(started)
	if now-r.since < longestRun {
		return false
	}
	r.since = now
	return true
}
