package abi

import (
	"sync"
	"time"
)

// A call holds an OS thread until it returns. So a heavy one takes a permit first, and a goroutine
// that waits for one holds no thread.
//
// A callback gives its call's heavy permit back while it runs, since it may wait for a goroutine that
// needs one. It still holds a thread, so the calls that run callbacks have a limit of their own.
var (
	heavyPermits    = semaphore{limit: &Hooks.HeavyCallLimit}
	callbackPermits = semaphore{limit: &Hooks.CallbackCallLimit}
)

// A limit may rise with no permit being given back, so a queue looks this often.
const betweenLooks = 5 * time.Millisecond

// A semaphore gives out permits in the order of arrival. Asking for its limit is a call of its own, so
// it asks only where the answer matters.
type semaphore struct {
	limit *func() int
	sync.Mutex
	taken     int
	waiting   []chan struct{}
	isWatched bool
}

func (s *semaphore) acquire() {
	s.Lock()
	if s.taken <= 0 && len(s.waiting) == 0 {
		s.taken++
		s.Unlock()
		return
	}
	turn := make(chan struct{})
	s.waiting = append(s.waiting, turn)
	s.Unlock()
	s.admit()
	<-turn
}

func (s *semaphore) release() {
	s.Lock()
	s.taken--
	hasWaiters := len(s.waiting) > 0
	s.Unlock()
	if hasWaiters {
		s.admit()
	}
}

func (s *semaphore) admit() {
	limit := (*s.limit)()
	s.Lock()
	defer s.Unlock()
	for ; s.taken < limit && len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		s.taken++
		close(s.waiting[0])
	}
	if len(s.waiting) > 0 && !s.isWatched {
		s.isWatched = true
		time.AfterFunc(betweenLooks, s.lookAgain)
	}
}

func (s *semaphore) lookAgain() {
	s.Lock()
	s.isWatched = false
	s.Unlock()
	s.admit()
}

// lendDuring lets another call have a permit while body runs, and then takes it back with no wait.
func (s *semaphore) lendDuring(body func()) {
	s.release()
	body()
	s.Lock()
	defer s.Unlock()
	s.taken++
}

// The permits that one call holds.
type permits struct{ heavy, callback bool }

// permitsFor waits for those that a declined call needs. One that waits for a peer takes none, since
// it would keep them from the call that the peer waits for.
func permitsFor(flags uint64) permits {
	p := permits{heavy: flags&flagWaits == 0, callback: flags&flagCallsBack != 0}
	if p.callback {
		callbackPermits.acquire()
	}
	if p.heavy {
		heavyPermits.acquire()
	}
	return p
}

func (p permits) release() {
	if p.heavy {
		heavyPermits.release()
	}
	if p.callback {
		callbackPermits.release()
	}
}
