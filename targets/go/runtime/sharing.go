package torch

import (
	"unsafe"

	"atenbind/torch/internal/abi"
)

// FromBuffer is [FromSlice] with no copy: a write to either the slice or the tensor shows in the
// other. The slice's array lives, pinned, for as long as the tensor or any view of it does. Memory
// that is not Go's, such as a mapped file, must be kept valid for that long by the caller.
func FromBuffer[T Element](data []T, shape ...int) (*Tensor, error) {
	if shape == nil {
		shape = []int{len(data)}
	}
	t, err := fromBuffer(bytesOf(data), abi.Pinned(bytesOf(data)), dtypeFor[T](), shape)
	return t, blame("FromBuffer", err)
}

// WithData runs body on the memory of a contiguous CPU tensor, whose element type T must be. The
// slice stays valid even if the tensor is freed meanwhile, and must not be used after body.
func WithData[T Element](t *Tensor, body func(data []T)) error {
	address, count, borrow, err := borrowData(t, dtypeFor[T]())
	if err != nil {
		return blame("WithData", err)
	}
	defer borrow.Free()
	body(unsafe.Slice((*T)(pointerTo(address)), count))
	return nil
}

// ToDLPack returns a C DLManagedTensor that shares the tensor's memory. Whoever consumes it must
// call its deleter, once.
func ToDLPack(t *Tensor) (unsafe.Pointer, error) {
	address, err := toDlpack(t)
	return pointerTo(address), blame("ToDLPack", err)
}

// FromDLPack consumes a C DLManagedTensor, and returns a tensor that shares its memory. The deleter
// may be called on any thread. If this fails, calling it is still up to the caller.
func FromDLPack(managed unsafe.Pointer) (*Tensor, error) {
	t, err := fromDlpack(int(uintptr(managed)))
	return t, blame("FromDLPack", err)
}

// The address is of C's memory, or of pinned memory, so it cannot have moved.
func pointerTo(address int) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }
