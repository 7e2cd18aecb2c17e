package torch

import (
	"fmt"

	"atenbind/torch/internal/call"
)

// A Scalar is a bool, or an integer, float or complex number of any Go type. Its kind matters:
// 1 and 1.0 give different dtypes. A result is a bool, an int, a float64 or a complex128, or a uint64
// if no int can hold it.
type Scalar any

// An Opt is a value, or None, or left out, which its zero value is.
type Opt[T any] call.Opt[T]

// Some gives an optional argument a value.
func Some[T any](value T) Opt[T] { return Opt[T](call.Some(value)) }

// None passes None, which is not always the same as leaving the argument out.
func None[T any]() Opt[T] { return Opt[T](call.None[T]()) }

// Get returns the value, and whether there is one.
func (o Opt[T]) Get() (T, bool) { return call.Opt[T](o).Get() }

// IsNone tells whether o came from [None].
func (o Opt[T]) IsNone() bool { return call.Opt[T](o).IsNone() }

// A Device holds tensors. The zero Device is the CPU.
type Device struct {
	Type  DeviceType // the kind of hardware
	Index int        // which one of that kind, or -1 for the current one
}

// The devices of which there is only one.
var (
	// CPU is the host's processor and memory.
	CPU = Device{DeviceCpu, 0}
	// MPS is the GPU of a Mac.
	MPS = Device{DeviceMps, 0}
	// Meta has tensors with a shape and a dtype, but no data.
	Meta = Device{DeviceMeta, -1}
)

// CUDA returns an NVIDIA GPU, or an AMD one in a ROCm build.
func CUDA(index int) Device { return Device{DeviceCuda, index} }

// XPU returns an Intel GPU.
func XPU(index int) Device { return Device{DeviceXpu, index} }

// String returns the name that Python has for it, such as "cuda:0".
func (d Device) String() string {
	if d == CPU || d.Index < 0 {
		return d.Type.String()
	}
	return fmt.Sprintf("%v:%d", d.Type, d.Index)
}
