package torch

import "atenbind/torch/internal/abi"

// Each block holds for the calling goroutine alone, until body returns or panics. A goroutine
// that body starts has no scope and the default modes.

// A Scope owns the tensors and other objects that are made inside [WithScope].
type Scope struct{ id uint64 }

// WithScope runs body, and then releases all that it made and did not keep.
func WithScope(body func(scope Scope)) {
	abi.InScope(func(id uint64) { body(Scope{id}) })
}

// Keep lets a tensor outlive the scope, and returns it. It then lasts until the program drops it, or
// the enclosing scope ends.
func (s Scope) Keep(t *Tensor) *Tensor {
	(*abi.Object)(t).Keep(s.id)
	return t
}

// Replace is for state that each round of a loop makes anew, such as a cache. It keeps next, stores
// it in *state, and frees the tensor that was there at once, where [Scope.Keep] alone would leave
// that to the garbage collector.
func (s Scope) Replace(state **Tensor, next *Tensor) {
	if *state != next {
		(*state).Free()
	}
	*state = s.Keep(next)
}

// Collect releases the objects that are no longer reachable. This also happens by itself, when
// they hold much memory.
func Collect() { abi.Collect() }

// NoGrad runs body without autograd recording it.
func NoGrad(body func()) { abi.WithGrad(false, body) }

// EnableGrad runs body with autograd recording it, even inside [NoGrad].
func EnableGrad(body func()) { abi.WithGrad(true, body) }

// InferenceMode is a faster [NoGrad], whose results can never take part in autograd.
func InferenceMode(body func()) { abi.WithInference(body) }

// Autocast runs body in mixed precision on one type of device. It panics with a [*Error] unless
// dtype is [Float16] or [Bfloat16].
func Autocast(deviceType DeviceType, dtype ScalarType, body func()) {
	if dtype < 0 { // which the shim takes for none
		panic(errorf(KindValue, "autocast takes float16 or bfloat16"))
	}
	abi.WithAutocast(int(deviceType), int(dtype), body)
}

// NoAutocast runs body in full precision on one type of device, even inside [Autocast].
func NoAutocast(deviceType DeviceType, body func()) { abi.WithAutocast(int(deviceType), -1, body) }

func init() {
	abi.Hooks.HeavyCallLimit = func() int { return Must(HeavyCallLimit()) }
	abi.Hooks.CallbackCallLimit = func() int { return Must(callbackCallLimit()) }
	abi.Hooks.FailCallback = callbackFail
}
