package abi

import (
	"math"
	"runtime"
	"sync"
	"unsafe"
)

// A Value is an atb_value.
type Value struct{ Tag, First, Second int64 }

func (v *Value) data() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&v.First)) }

// Float reads a float, or the real part of a complex number.
func (v *Value) Float() float64 { return math.Float64frombits(uint64(v.First)) }

// Bytes are those of a string or of bytes. They last until End.
func (v *Value) Bytes() []byte { return unsafe.Slice((*byte)(v.data()), v.Second) }

// Text copies a string.
func (v *Value) Text() string { return string(v.Bytes()) }

// Items are those of a list, a tuple or a dict.
func (v *Value) Items() []Value { return unsafe.Slice((*Value)(v.data()), v.Second) }

// FloatValue returns the Value of a float.
func FloatValue(number float64) Value { return Value{TagFloat, int64(math.Float64bits(number)), 0} }

// BoolValue returns the Value of a bool.
func BoolValue(flag bool) Value {
	if flag {
		return Value{TagBool, 1, 0}
	}
	return Value{TagBool, 0, 0}
}

// frameMemory is an atb_frame and all that it points to. It is C memory, which does not move.
type frameMemory struct {
	function, scope, modes uint64
	argumentsAt, resultsAt *Value
	flags                  uint64
	failure                *failure
	items                  [shortList]Value // of a first result that needs no freeing
	arguments              [64]Value        // the generator's limits
	results                [32]Value
	room                   [4096]byte // for lists and strings
}

func (m *frameMemory) mustFree(result *Value) bool {
	return result.Tag >= TagString && result.First != int64(uintptr(unsafe.Pointer(&m.items)))
}

// A Frame is one call. After an error its methods do nothing and return zeros, and End reports it.
type Frame struct {
	memory             *frameMemory
	given, taken, used int
	untidy, succeeded  bool // whether End has more to do than most calls leave it
	permits            permits
	collectsEarly      bool // because of the small tensors that have been dropped
	lane               *lane
	run                run
	held               []*Object // so that none is collected during the call
	err, loadErr       error
	lent               []uint64 // tokens
	spilled            []unsafe.Pointer
	pinner             runtime.Pinner
	Depth              int // of the dynamic value that is being written
}

var frames = sync.Pool{New: func() any {
	memory := allocate(int(unsafe.Sizeof(frameMemory{})))
	clear(unsafe.Slice((*byte)(memory), unsafe.Sizeof(frameMemory{})))
	f := &Frame{memory: (*frameMemory)(memory), err: loadError(), loadErr: loadError()}
	f.memory.argumentsAt, f.memory.resultsAt = &f.memory.arguments[0], &f.memory.results[0]
	runtime.AddCleanup(f, deallocate, memory)
	return f
}}

var loadError = sync.OnceValue(handshake)

// Begin starts a call of the function with this id.
func Begin(function uint64) *Frame {
	f := frames.Get().(*Frame)
	f.memory.function, f.memory.flags = function, 0
	return f
}

// Fail makes the call fail without running, unless it has an error already.
func (f *Frame) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Next returns the slot of the next argument.
func (f *Frame) Next() *Value {
	f.given++
	return &f.memory.arguments[f.given-1]
}

// Reserve points a slot at room for count items of a size, which lasts until End.
func (f *Frame) Reserve(slot *Value, tag int64, count, size int) unsafe.Pointer {
	var memory unsafe.Pointer
	if bytes := (count*size + 7) &^ 7; bytes < len(f.memory.room)-f.used {
		memory = unsafe.Pointer(&f.memory.room[f.used])
		f.used += bytes
	} else {
		memory = allocate(bytes)
		f.spilled, f.untidy = append(f.spilled, memory), true
	}
	*slot = Value{tag, int64(uintptr(memory)), int64(count)}
	return memory
}

// PutItems makes a slot a list, a tuple or a dict, and returns its items for the caller to fill.
func (f *Frame) PutItems(slot *Value, tag int64, count int) []Value {
	return unsafe.Slice((*Value)(f.Reserve(slot, tag, count, int(unsafe.Sizeof(Value{})))), count)
}

// PutInts copies a list of integers.
func (f *Frame) PutInts(slot *Value, numbers []int) {
	copy(unsafe.Slice((*int)(f.Reserve(slot, TagInts, len(numbers), 8)), len(numbers)), numbers)
}

// PutText copies a string.
func (f *Frame) PutText(slot *Value, text string) {
	copy(unsafe.Slice((*byte)(f.Reserve(slot, TagString, len(text), 1)), len(text)), text)
}

// PutBytes lends memory without copying it.
func (f *Frame) PutBytes(slot *Value, bytes []byte) {
	*slot = Value{TagBytes, 0, 0}
	if len(bytes) > 0 {
		f.pinner.Pin(&bytes[0])
		f.untidy = true
		*slot = Value{TagBytes, int64(uintptr(unsafe.Pointer(&bytes[0]))), int64(len(bytes))}
	}
}

// PutObject lends an object, which may be nil.
func (f *Frame) PutObject(slot *Value, object *Object) {
	var handle uint64
	if object != nil {
		if handle = object.handle; object.isFreed() {
			handle = deadHandle
		}
		f.held = append(f.held, object)
	}
	*slot = Value{TagHandle, int64(handle), 0}
}

// NoteWrites is for a call that may write to the objects that it has been given.
//
//go:noinline
func (f *Frame) NoteWrites() {
	for _, object := range f.held {
		object.noteWrite()
	}
}

// Run makes the call.
//
//go:noinline
func (f *Frame) Run() {
	if f.err == nil {
		around, lane := caller()
		pending := lane.pending.Load()
		f.memory.scope, f.memory.modes = around.scope, around.modes
		if invoke(f.memory, flagMayDecline, pending); pending != 0 {
			lane.pending.CompareAndSwap(pending, 0)
		}
		f.lane = lane
		if f.memory.flags&flagDeclined != 0 {
			if !around.inCallback {
				f.permits = permitsFor(f.memory.flags)
			}
			invoke(f.memory, 0, 0)
		}
		if f.memory.failure != nil {
			f.err = afterFailure(f.memory, len(f.lent) > 0)
		}
	} else {
		endLoans(f.lent) // the shim never saw them
	}
	f.succeeded = f.err == nil
}

// Take returns the slot of the next result, which is zero after an error.
func (f *Frame) Take() *Value {
	f.taken++
	slot := &f.memory.results[f.taken-1]
	if !f.succeeded {
		*slot = Value{}
	} else if f.memory.mustFree(slot) {
		f.untidy = true
	}
	return slot
}

// TakeObject wraps a result's handle. An absent result is nil.
func (f *Frame) TakeObject(slot *Value) *Object {
	if slot.Tag != TagHandle && slot.Tag != TagObject {
		return nil
	}
	object := &Object{handle: uint64(slot.First)}
	switch f.memory.flags & (flagScoped | flagSmall) {
	case flagScoped | flagSmall:
		object.state = small
	case flagSmall:
		if object.state, object.isWatched = small, 1; f.lane.adopt(object) {
			f.collectsEarly = true
		}
	case 0:
		object.state, object.isWatched, object.owner = guarded, 1, newGuard(object.handle)
	}
	return object
}

// End finishes the call, once its results have been taken. If a callback left by a panic that is no
// error, or by Goexit, End carries that on.
func (f *Frame) End() error {
	err, flags, held, collectsEarly := f.err, f.memory.flags, f.permits, f.collectsEarly
	f.collectsEarly = false
	if f.untidy || err != nil {
		f.tidy()
	}
	for i := len(f.held); i > 0; i-- { // quicker than clear, for so few
		f.held[i-1] = nil
	}
	f.given, f.taken, f.used, f.permits, f.held = 0, 0, 0, permits{}, f.held[:0]
	yields := f.run.count()
	frames.Put(f)
	if flags&flagReturned != 0 {
		endReturnedLoans()
	}
	if flags&flagCollect != 0 && err != nil { // memory ran out, so an earlier collection will not do
		Collect()
	} else if flags&(flagCollect|flagWait) != 0 {
		collectOrWait()
	}
	if collectsEarly {
		collectEarly()
	}
	if held != (permits{}) { // only now, so that no heavy call starts over the budget
		held.release()
	}
	if yields {
		runtime.Gosched()
	}
	if interrupted, ok := err.(*escape); ok {
		interrupted.resume()
	}
	return err
}

func (f *Frame) tidy() {
	for i := range f.taken {
		if result := &f.memory.results[i]; f.memory.mustFree(result) {
			freeResult(result)
		}
	}
	for _, memory := range f.spilled {
		deallocate(memory)
	}
	f.pinner.Unpin()
	f.spilled, f.lent, f.untidy, f.err = f.spilled[:0], f.lent[:0], false, f.loadErr
}
