package abi

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// The handle in a guard's cell is freed once the guard has been collected. Making a weak pointer costs
// as much as a small operator, so a guard whose object is freed by hand goes on to serve another.
type guard struct {
	cell  *uint64
	small *Object // its object, if that came from a batch
}

type watchedGuard struct {
	guard weak.Pointer[guard]
	cell  *uint64
}

var watchedGuards struct {
	sync.Mutex
	list []watchedGuard
}

var guards = sync.Pool{New: func() any {
	g := &guard{cell: new(uint64)}
	watched := watchedGuard{weak.Make(g), g.cell}
	watchedGuards.Lock()
	defer watchedGuards.Unlock()
	watchedGuards.list = append(watchedGuards.list, watched)
	return g
}}

func newGuard(handle uint64) unsafe.Pointer {
	g := guards.Get().(*guard)
	*g.cell = handle
	return unsafe.Pointer(g)
}

func (g *guard) holdsSmall() bool {
	return g.small != nil && atomic.LoadUint32(&g.small.state) == small
}

// The collection came after the last write to the cell, which the race detector cannot know.
//
//go:norace
func (w watchedGuard) handle() uint64 { return *w.cell }

// sweepGuards frees the handles of the guards that have been collected, and tells whether it has aged
// others. The caller holds sweeping.
func sweepGuards() (hasAged bool) {
	watchedGuards.Lock()
	taken := watchedGuards.list
	watchedGuards.list = nil
	watchedGuards.Unlock()
	var dead []uint64
	smallCount := 0
	taken = slices.DeleteFunc(taken, func(w watchedGuard) bool {
		g := w.guard.Value()
		if g == nil {
			dead = append(dead, w.handle())
		} else if g.holdsSmall() {
			smallCount++
		}
		return g == nil
	})
	freeHandles(dead)
	if hasAged = smallCount >= leastAged; hasAged {
		taken = age(taken)
	}
	if len(taken) < cap(taken)/4 {
		taken = slices.Clone(taken)
	}
	watchedGuards.Lock()
	defer watchedGuards.Unlock()
	watchedGuards.list = append(taken, watchedGuards.list...)
	return hasAged
}
