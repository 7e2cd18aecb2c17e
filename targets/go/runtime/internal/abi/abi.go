// Package abi is the only code that calls the C shim. The generated functions fill a Frame, run
// it, and read its results.
package abi

/*
#include <atenbind/abi.h>
#include <stdlib.h>

enum { SHORT_LIST = 8 };

// What follows a frame in its memory.
typedef struct {
	atb_error *error;
	atb_value items[SHORT_LIST];
} outcome;

// Moves a short list of plain values out of the shim's memory, which would take another call to free.
static void move_if_short(atb_value *list, atb_value *room) {
	const atb_value *items = list->data;
	if (list->count > SHORT_LIST)
		return;
	for (int64_t i = 0; i < list->count; i++)
		if ((room[i] = items[i]).tag >= ATB_STRING)
			return;
	atb_memory_free(items);
	list->data = room;
}

// cgo is quickest for a function that takes no pointer and returns nothing. The frame is C
// memory. It also frees one handle, unless that is zero, which saves a cgo call.
// runtime.asmcgocall would be a little quicker than cgo, but is private to Go's runtime.
static void call_frame(uintptr_t address, atb_handle freed) {
	if (freed)
		atb_free(freed);
	atb_frame *frame = (atb_frame *)address;
	outcome *after = (outcome *)(frame + 1);
	frame->results->tag = ATB_OMITTED;
	after->error = atb_call(frame);
	if (!after->error && frame->results->tag == ATB_LIST)
		move_if_short(frame->results, after->items);
}

static void free_handle(atb_handle handle) { atb_free(handle); }

void serve_atenbind_torch(uint64_t token, atb_scope scope, atb_modes modes);
int64_t collect_atenbind_torch(void);
*/
import "C"

import (
	"reflect"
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

	TagUnsigned = C.ATB_UNSIGNED
	TagObject   = C.ATB_OBJECT
	tagLoan     = C.ATB_LOAN
)

// What a Value with TagObject is, if it is no script's object.
const (
	ObjectGenerator = C.ATB_OBJECT_GENERATOR
	ObjectStorage   = C.ATB_OBJECT_STORAGE
	ObjectStream    = C.ATB_OBJECT_STREAM
)

const (
	flagScoped     = C.ATB_SCOPED
	flagCollect    = C.ATB_COLLECT
	flagRetry      = C.ATB_RETRY
	flagWait       = C.ATB_WAIT
	flagMayDecline = C.ATB_MAY_DECLINE
	flagDeclined   = C.ATB_DECLINED
	flagReturned   = C.ATB_RETURNED
	flagWaits      = C.ATB_WAITS
	flagSmall      = C.ATB_SMALL
	flagCallsBack  = C.ATB_CALLS_BACK
)

const shortList = C.SHORT_LIST

// An int is passed as an int64_t, so this fails to compile where it is narrower.
const _ = unsafe.Sizeof(int(0)) - 8

// Hooks let this package make and read the types of the package above it.
var Hooks struct {
	NewError          func(kind int, operator, message string, native *NativeError) error
	NewValueError     func(message string) error
	PutAny            func(f *Frame, slot *Value, value any)
	PutScalar         func(f *Frame, slot *Value, value any)
	PutTree           func(f *Frame, slot *Value, value reflect.Value)
	TakeAny           func(f *Frame, slot *Value) any
	TakeTree          func(f *Frame, slot *Value, into reflect.Value)
	HeavyCallLimit    func() int
	CallbackCallLimit func() int
	FailCallback      func(cause any, message string) error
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
	if token := C.atb_error_cause(e, trampoline()); token != 0 {
		defer freeError(e)
		return loanOf(uint64(token)).value.(error)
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
	awaitCycle()
	err := takeError(C.atb_init(1, version))
	if err == nil {
		C.atb_set_collector(C.atb_collector(C.collect_atenbind_torch))
	}
	return err
}

func invoke(memory *frameMemory, flags, freed uint64) {
	memory.flags = flags
	C.call_frame(C.uintptr_t(uintptr(unsafe.Pointer(memory))), C.atb_handle(freed))
}

// afterFailure repeats a call once if a collection may help it, and returns its error. The tokens
// of a call that lent something are on their way back, and cannot be passed again.
func afterFailure(memory *frameMemory, hasLent bool) error {
	if memory.flags&flagRetry != 0 && hasLent {
		memory.flags |= flagCollect
	} else if memory.flags&flagRetry != 0 {
		freeError(memory.failure)
		Collect()
		invoke(memory, 0, 0)
	}
	return takeError(memory.failure)
}

func allocate(size int) unsafe.Pointer { return C.malloc(C.size_t(size)) }
func deallocate(memory unsafe.Pointer) { C.free(memory) }
func freeResult(value *Value)          { C.atb_value_free((*C.atb_value)(unsafe.Pointer(value))) }
func freeHandle(handle uint64)         { C.free_handle(C.atb_handle(handle)) }
func freeError(e *failure)             { C.atb_error_free(e) }
func unscopeHandle(handle uint64)      { C.atb_unscope(C.atb_handle(handle)) }
func runCollection()                   { C.atb_collect() }
func holdModes(modes uint64)           { C.atb_modes_hold(C.atb_modes(modes)) }
func releaseModes(modes uint64)        { C.atb_modes_release(C.atb_modes(modes)) }

func freeHandles(handles []uint64) {
	C.atb_free_many((*C.atb_handle)(unsafe.SliceData(handles)), C.int64_t(len(handles)))
}

func trampoline() C.atb_trampoline { return C.atb_trampoline(C.serve_atenbind_torch) }

func takeReturned(room []uint64) []uint64 {
	return room[:C.atb_take_returned(trampoline(), (*C.uint64_t)(unsafe.Pointer(&room[0])), C.int64_t(len(room)))]
}

func keepHandle(scope, handle uint64) { C.atb_scope_keep(C.atb_scope(scope), C.atb_handle(handle)) }

func openScope(parent uint64) uint64 { return uint64(C.atb_scope_open(C.atb_scope(parent))) }
func closeScope(scope uint64)        { C.atb_scope_close(C.atb_scope(scope)) }

func withGrad(modes uint64, enabled bool) uint64 {
	return uint64(C.atb_modes_with_grad(C.atb_modes(modes), C.bool(enabled)))
}

func withInference(modes uint64) uint64 {
	return uint64(C.atb_modes_with_inference(C.atb_modes(modes), true))
}

func withAutocast(modes uint64, deviceType, dtype int) (uint64, error) {
	changed := C.atb_modes(modes)
	err := takeError(C.atb_modes_set_autocast(&changed, C.int64_t(deviceType), C.int64_t(dtype)))
	return uint64(changed), err
}
