package abi

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// A batch stands in for the guards of small tensors, nearly all of which die young. It and its
// objects point to each other, so it is collected when they all are. One that survives is split:
// each object gets a guard after all, and the next cycle tells the dead from the living.
type batch struct{ objects []*Object }

const batchSize = 128

// A watch is what is left of a batch once it takes no more objects.
type watch struct {
	batch   weak.Pointer[batch]
	handles []uint64
	sweeps  int // that found it alive, less those that it may rest for
}

var watches struct {
	sync.Mutex
	list []watch
}

// sweeping is held by whoever has taken watches off the list.
var sweeping sync.Mutex

// adopt leaves a new small tensor to the collector, and tells whether a collection is now due.
func (l *lane) adopt(o *Object) (isDue bool) {
	l.filling.Lock()
	if l.open == nil {
		l.open = &batch{make([]*Object, 0, 16)}
	}
	b := l.open
	o.owner = unsafe.Pointer(b)
	if last := len(b.objects) - 1; last >= 0 && b.objects[last].isFreed() {
		b.objects[last].owner, b.objects[last] = nil, o
	} else if b.objects = append(b.objects, o); len(b.objects) == batchSize {
		isDue = countAbandoned(b.watch(0))
		l.open = &batch{make([]*Object, 0, batchSize)}
	}
	l.filling.Unlock()
	return isDue
}

// watch returns how many of the objects have not been freed by hand.
func (b *batch) watch(sweeps int) int {
	handles := make([]uint64, 0, len(b.objects))
	for _, o := range b.objects {
		if !o.isFreed() {
			handles = append(handles, o.handle)
		}
	}
	if len(handles) > 0 {
		addWatches(watch{batch: weak.Make(b), handles: handles, sweeps: sweeps})
	}
	return len(handles)
}

// The batch goes on pointing to its objects, for a program that has copied one by value.
func (b *batch) split() {
	for _, o := range b.objects {
		if o.owner = nil; !o.isFreed() {
			atomic.CompareAndSwapUint32(&o.state, aged, small)
			o.owner = newGuard(o.handle)
			(*guard)(o.owner).small = o
		}
	}
}

func addWatches(added ...watch) {
	watches.Lock()
	defer watches.Unlock()
	watches.list = append(watches.list, added...)
}

func takeWatches() (taken []watch) {
	watches.Lock()
	defer watches.Unlock()
	taken, watches.list = watches.list, nil
	return taken
}

func closeBatches(finish func(*batch)) {
	for i := range lanes {
		l := &lanes[i]
		l.filling.Lock()
		if l.open != nil {
			finish(l.open)
			l.open = nil
		}
		l.filling.Unlock()
	}
}

// sweep releases the batches that have been collected, splits those that it has now found alive
// more than patience times, and tells whether there were any such.
func sweep(taken []watch, patience int) (hasSplit bool) {
	for i := range taken {
		taken[i].sweeps++
	}
	addWatches(slices.DeleteFunc(taken, func(w watch) bool {
		b := w.batch.Value()
		if b == nil {
			freeHandles(w.handles)
		} else if w.sweeps > patience {
			b.split()
			hasSplit = true
		}
		return b == nil || w.sweeps > patience
	})...)
	return hasSplit
}

// afterCycle runs after each cycle of the collector, as the cleanup of an object that nothing holds.
func afterCycle(struct{}) {
	awaitCycle()
	if sweeping.TryLock() {
		defer sweeping.Unlock()
		sweep(takeWatches(), 1)
		sweepGuards()
		closeBatches(func(b *batch) { b.watch(0) })
		FinishFrees()
	}
}

func awaitCycle() { runtime.AddCleanup(new(*byte), afterCycle, struct{}{}) }
