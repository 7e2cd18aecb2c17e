package abi

import "sync"

// A call holds an OS thread until it returns. So heavy ones take one of a few places first, and a
// goroutine that waits for its turn holds no thread.
var places struct {
	sync.Mutex
	taken   int
	waiting []chan struct{}
}

// Asking for the limit is a call of its own, so these two do it only where the answer matters.
func takePlace() {
	places.Lock()
	isFirst := places.taken == 0 && len(places.waiting) == 0
	if isFirst {
		places.taken++
	}
	places.Unlock()
	if isFirst {
		return
	}
	limit := Hooks.HeavyCallLimit()
	places.Lock()
	if places.taken < limit && len(places.waiting) == 0 {
		places.taken++
		places.Unlock()
		return
	}
	turn := make(chan struct{})
	places.waiting = append(places.waiting, turn)
	admit(limit)
	places.Unlock()
	<-turn
}

func leavePlace() {
	places.Lock()
	places.taken--
	hasWaiters := len(places.waiting) > 0
	places.Unlock()
	if hasWaiters {
		limit := Hooks.HeavyCallLimit()
		places.Lock()
		defer places.Unlock()
		admit(limit)
	}
}

// withPlaceFreed lets one more heavy call run during a callback, which may wait for a goroutine that
// needs the place of the callback's own caller.
func withPlaceFreed(body func()) {
	leavePlace()
	body()
	places.Lock()
	defer places.Unlock()
	places.taken++
}

// The limit may have changed, so that more than one, or none, can go on.
func admit(limit int) {
	for ; places.taken < limit && len(places.waiting) > 0; places.waiting = places.waiting[1:] {
		places.taken++
		close(places.waiting[0])
	}
}
