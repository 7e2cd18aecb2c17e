package abi

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// An Object is a handle of the shim. Its methods take a nil receiver.
type Object struct {
	handle uint64
	// A *guard, or nil while a scope owns the handle and once it is freed. It is accessed
	// atomically, except while the object is being made.
	guard unsafe.Pointer
}

// A Handle is a type that is defined as Object.
type Handle interface {
	~struct {
		handle uint64
		guard  unsafe.Pointer
	}
}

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

func (o *Object) isGuarded() bool   { return atomic.LoadPointer(&o.guard) != nil }
func (o *Object) leaveToCollector() { atomic.StorePointer(&o.guard, newGuard(o.handle)) }

// Free releases the handle. Doing that again does nothing.
func (o *Object) Free() {
	if o == nil {
		return
	}
	freeHandle(o.handle)
	if g := atomic.SwapPointer(&o.guard, nil); g != nil {
		guards.Put((*guard)(g))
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
