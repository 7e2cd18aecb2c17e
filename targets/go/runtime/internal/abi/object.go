package abi

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// An Object is a handle of the shim. Its methods take a nil receiver.
type Object struct {
	handle uint64
	// The *guard or *batch whose collection releases the handle, or nil if only a scope will.
	owner unsafe.Pointer
	// These are accessed atomically, except while the object is being made.
	state     uint32
	isWatched uint32 // 1 once it has been given an owner
}

// A Handle is a type that is defined as Object.
type Handle interface {
	~struct {
		handle    uint64
		owner     unsafe.Pointer
		state     uint32
		isWatched uint32
	}
}

// The states of an Object, which say what Free must do.
const (
	ordinary = iota // release it
	guarded         // release it, and pass its guard on
	small           // leave its release to the next call
	aged            // the same, in a batch of tensors that have lived long
	freed           // nothing: the shim may still have it, but no call may use it
)

// deadHandle stands in for that of a freed object, so that the shim words the error.
const deadHandle = math.MaxUint64

func (o *Object) isFreed() bool { return atomic.LoadUint32(&o.state) == freed }

// noteWrite is for a call that may grow the tensor, or give it a graph.
func (o *Object) noteWrite() {
	for state := atomic.LoadUint32(&o.state); state == small || state == aged; state = atomic.LoadUint32(&o.state) {
		if atomic.CompareAndSwapUint32(&o.state, state, ordinary) && state == aged {
			hasAgedGrown.Store(true)
		}
	}
}

func (o *Object) leaveToCollector() {
	if o.isFreed() || !atomic.CompareAndSwapUint32(&o.isWatched, 0, 1) {
		return
	}
	o.owner = newGuard(o.handle)
	if state := atomic.LoadUint32(&o.state); state != freed {
		atomic.CompareAndSwapUint32(&o.state, state, guarded)
	}
}

// Free releases the handle. Doing that again does nothing.
func (o *Object) Free() {
	if o == nil {
		return
	}
	switch atomic.SwapUint32(&o.state, freed) {
	case small, aged:
		currentLane().freeSoon(o.handle)
	case ordinary:
		freeHandle(o.handle)
	case guarded:
		freeHandle(o.handle)
		guards.Put((*guard)(o.owner))
		o.owner = nil
	}
}

// Keep passes the object from a scope to its parent. The collector may release it before that ends.
func (o *Object) Keep(scope uint64) {
	if o != nil {
		keepHandle(scope, o.handle)
		o.leaveToCollector()
	}
}

// Unscope passes the object from any scope to the collector.
func (o *Object) Unscope() {
	if o != nil {
		unscopeHandle(o.handle)
		o.leaveToCollector()
	}
}
