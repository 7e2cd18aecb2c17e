// Package abi is the only code that calls the C shim. The generated functions fill a Frame, run
// it, and read its results.
package abi

/*
#cgo pkg-config: atenbind
#include <atenbind/abi.h>
#include <stdlib.h>

// cgo is quickest for a function that takes no pointer and returns nothing. The frame is C
// memory, and the error goes just after it.
static void call_frame(uintptr_t address) {
	atb_frame *frame = (atb_frame *)address;
	frame->flags = ATB_USE_THREAD;
	*(atb_error **)(frame + 1) = atb_call(frame);
}

static void free_handle(atb_handle handle) { atb_free(handle); }
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// The tags of a Value.
const (
	TagOmitted = C.ATB_OMITTED
	TagNone    = C.ATB_NONE
	TagBool    = C.ATB_BOOL
	TagInt     = C.ATB_INT
	TagFloat   = C.ATB_FLOAT
	TagComplex = C.ATB_COMPLEX
	TagHandle  = C.ATB_HANDLE
	TagDevice  = C.ATB_DEVICE
	TagString  = C.ATB_STRING
	TagBytes   = C.ATB_BYTES
	TagList    = C.ATB_LIST
	TagTuple   = C.ATB_TUPLE
	TagDict    = C.ATB_DICT
	TagInts    = C.ATB_INTS
)

const (
	flagScoped  = C.ATB_SCOPED
	flagCollect = C.ATB_COLLECT
	flagRetry   = C.ATB_RETRY
)

// An int is passed as an int64_t, so this fails to compile where it is narrower.
const _ = unsafe.Sizeof(int(0)) - 8

// Hooks let this package make and read the types of the package above it.
var Hooks struct {
	NewError func(kind int, operator, message string, native *NativeError) error
	PutAny   func(f *Frame, slot *Value, value any)
	TakeAny  func(f *Frame, slot *Value) any
}

// A NativeError is kept so that its backtrace, which is slow to make, is made only on request.
type NativeError struct{ pointer *failure }

type failure = C.atb_error

// Backtrace returns the C++ backtrace, or "".
func (e *NativeError) Backtrace() string {
	defer runtime.KeepAlive(e)
	return C.GoString(C.atb_error_backtrace(e.pointer))
}

func takeError(e *failure) error {
	if e == nil {
		return nil
	}
	kind, function, message := int(e.kind), C.GoString(e.function), C.GoString(e.message)
	if e.has_backtrace == 0 {
		freeError(e)
		return Hooks.NewError(kind, function, message, nil)
	}
	native := &NativeError{e}
	runtime.AddCleanup(native, freeError, e)
	return Hooks.NewError(kind, function, message, native)
}

func handshake() error {
	version := C.CString(libtorchVersion)
	defer C.free(unsafe.Pointer(version))
	return takeError(C.atb_init(1, version))
}

func invoke(memory *frameMemory) { C.call_frame(C.uintptr_t(uintptr(unsafe.Pointer(memory)))) }

// afterFailure repeats a call once if a collection may help it, and returns its error.
func afterFailure(memory *frameMemory) error {
	if memory.flags&flagRetry != 0 {
		freeError(memory.failure)
		Collect()
		invoke(memory)
	}
	return takeError(memory.failure)
}

func allocate(size int) unsafe.Pointer { return C.malloc(C.size_t(size)) }
func deallocate(memory unsafe.Pointer) { C.free(memory) }
func freeResult(value *Value)          { C.atb_value_free((*C.atb_value)(unsafe.Pointer(value))) }
func freeHandle(handle uint64)         { C.free_handle(C.atb_handle(handle)) }
func freeError(e *failure)             { C.atb_error_free(e) }
func unscopeHandle(handle uint64) bool { return bool(C.atb_unscope(C.atb_handle(handle))) }
func noteCollection()                  { C.atb_collected() }

func keepHandle(scope, handle uint64) bool {
	return bool(C.atb_scope_keep(C.atb_scope(scope), C.atb_handle(handle)))
}

// A goroutine has no storage of its own, so a block ties it to its OS thread and uses the
// thread's. No other goroutine runs on that thread meanwhile.

// InScope runs body in a new scope.
func InScope(body func(scope uint64)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	parent := C.atb_thread_scope()
	scope := C.atb_scope_open(parent)
	C.atb_set_thread_scope(scope)
	defer func() {
		C.atb_set_thread_scope(parent)
		C.atb_scope_close(scope)
	}()
	body(uint64(scope))
}

func inModes(change func(C.atb_modes) C.atb_modes, body func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	outer := C.atb_thread_modes()
	C.atb_set_thread_modes(change(outer))
	defer C.atb_set_thread_modes(outer)
	body()
}

// WithGrad runs body with autograd on or off.
func WithGrad(enabled bool, body func()) {
	inModes(func(modes C.atb_modes) C.atb_modes { return C.atb_modes_with_grad(modes, C.bool(enabled)) }, body)
}

// WithInference runs body in inference mode.
func WithInference(body func()) {
	inModes(func(modes C.atb_modes) C.atb_modes { return C.atb_modes_with_inference(modes, true) }, body)
}

// WithAutocast runs body with autocast on, or off if dtype is -1. It panics if libtorch refuses.
func WithAutocast(deviceType, dtype int, body func()) {
	inModes(func(modes C.atb_modes) C.atb_modes {
		if err := takeError(C.atb_modes_set_autocast(&modes, C.int64_t(deviceType), C.int64_t(dtype))); err != nil {
			panic(err)
		}
		return modes
	}, body)
}
