package abi

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// An Object is a handle of the shim. Its methods take a nil receiver.
type Object struct {
	handle uint64
	// The *guard or *batch whose collection releases the handle, or nil if a scope will.
	owner unsafe.Pointer
	state uint32 // accessed atomically, except while the object is being made
}

// A Handle is a type that is defined as Object.
type Handle interface {
	~struct {
		handle uint64
		owner  unsafe.Pointer
		state  uint32
	}
}

// The states of an Object, which say what Free must do.
const (
	ordinary = iota // release it
	guarded         // release it, and pass its guard on
	small           // leave its release to the next call
	freed           // nothing: the shim may still have it, but no call may use it
)

// deadHandle stands in for that of a freed object, so that the shim words the error.
const deadHandle = math.MaxUint64

// A guard frees the handle in its cell when it is collected. Registering a cleanup costs as much
// as a small operator, so a guard whose object is freed by hand goes on to serve another.
type guard struct{ cell *uint64 }

var guards = sync.Pool{New: func() any {
	g := &guard{new(uint64)}
	runtime.AddCleanup(g, freeCell, g.cell)
	return g
}}

// The collection came after the last write to the cell, which the race detector cannot know.
//
//go:norace
func freeCell(cell *uint64) {
	noteCleaner()
	freeHandle(*cell)
}

func newGuard(handle uint64) unsafe.Pointer {
	g := guards.Get().(*guard)
	*g.cell = handle
	return unsafe.Pointer(g)
}

func (o *Object) isFreed() bool { return atomic.LoadUint32(&o.state) == freed }

// noteWrite is for a call that may grow the tensor, or give it a graph.
func (o *Object) noteWrite() {
	if atomic.LoadUint32(&o.state) == small {
		atomic.CompareAndSwapUint32(&o.state, small, ordinary)
	}
}

func (o *Object) leaveToCollector() {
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
	case small:
		currentLane().freeSoon(o.handle)
	case ordinary:
		freeHandle(o.handle)
	case guarded:
		freeHandle(o.handle)
		guards.Put((*guard)(o.owner))
		o.owner = nil
	}
}

// Keep passes the object from a scope to its parent, or to the collector.
func (o *Object) Keep(scope uint64) {
	if o != nil && keepHandle(scope, o.handle) {
		o.leaveToCollector()
	}
}

// Unscope passes the object from any scope to the collector.
func (o *Object) Unscope() {
	if o != nil && unscopeHandle(o.handle) {
		o.leaveToCollector()
	}
}
