package cases

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"atenbind/torch"
)

type tensors = []*torch.Tensor

// cube is x³ with a gradient of its own, which first calls inBackward.
func cube(x *torch.Tensor, inBackward func()) *torch.Tensor {
	forward := func(context *torch.FunctionContext, inputs tensors) tensors {
		check(context.SaveForBackward(inputs))
		return tensors{inputs[0].PowScalar(3)}
	}
	backward := func(context *torch.FunctionContext, gradients tensors) tensors {
		inBackward()
		return tensors{must(context.SavedTensors())[0].Square().MulScalar(3).Mul(gradients[0])}
	}
	return must(torch.ApplyFunction(forward, backward, tensors{x}))[0]
}

func leaf(value float64) *torch.Tensor { return tensor(value).SetRequiresGrad() }

func panicOf(body func()) (value any) {
	defer func() { value = recover() }()
	body()
	return nil
}

// isLetGo tells whether the collector frees what the pointer leads to. Each round may free a
// handle, which returns a token, which makes more garbage.
func isLetGo[T any](pointer weak.Pointer[T]) bool {
	for range 5 {
		torch.Collect()
	}
	return pointer.Value() == nil
}

// nested runs innermost in a backward within a backward, so deep that libtorch moves to a thread of its own.
func nested(depth int, innermost func()) {
	if depth == 0 {
		innermost()
		return
	}
	torch.EnableGrad(func() { cube(leaf(1), func() { nested(depth-1, innermost) }).Backward() })
}

const pastReentrantLimit = 70

func TestCallbackFailures(t *testing.T) {
	useDevice(t)
	backward := func(inside func()) error { return torch.Backward(cube(leaf(1), inside)) }
	test(t, "an error comes back as itself", func() {
		require(backward(func() { panic(io.EOF) }) == io.EOF, "another error")
		require(panicOf(func() { cube(leaf(1), func() { panic(io.EOF) }).Backward() }) == io.EOF, "another panic")
		equal(hasKind(backward(func() { ones(1).Select(0, 9) }), torch.KindIndex, "index 9").Operator, "select.int")
	})
	test(t, "a nil callback", func() {
		_, err := torch.RegisterHook(leaf(1), nil)
		require(err != nil && strings.Contains(err.Error(), "'hook'"), "got %v", err)
	})
	test(t, "any other panic goes on in the caller", func() {
		own := &struct{ code int }{7}
		require(panicOf(func() { _ = backward(func() { panic(own) }) }) == own, "another panic")
		var none []int
		_, isBug := panicOf(func() { _ = backward(func() { none[0]++ }) }).(runtime.Error)
		require(isBug, "no runtime error")
	})
	for name, depth := range map[string]int{"": 1, ", from libtorch's own thread": pastReentrantLimit} {
		test(t, "a panic passes nested calls"+name, func() {
			equal(panicOf(func() { nested(depth, func() { panic("mine") }) }), any("mine"))
		})
		test(t, "Goexit ends the caller"+name, func() {
			before, deferred, returned := runtime.NumGoroutine(), false, false
			workers(1, func(int) {
				defer func() { deferred = true }()
				nested(depth, runtime.Goexit)
				returned = true
			})
			equal([]bool{deferred, returned}, []bool{true, false})
			equal(records(leaf(1)), true)
			for start := time.Now(); runtime.NumGoroutine() > before; runtime.Gosched() {
				require(time.Since(start) < time.Minute, "a goroutine is left")
			}
		})
	}
}

func TestCallbackLifetimes(t *testing.T) {
	useDevice(t)
	// closure returns a function, and what tells whether it still lives.
	closure := func() (func(), weak.Pointer[[64]byte]) {
		state := new([64]byte)
		return func() { state[0]++ }, weak.Make(state)
	}
	test(t, "a closure lives as long as its graph", func() {
		inside, state := closure()
		y := cube(leaf(1), inside)
		require(!isLetGo(state), "it went early")
		y.Backward()
		y.Free()
		require(isLetGo(state), "it stays")
	})
	test(t, "a closure goes when its call fails, or is never made", func() {
		inside, state := closure()
		_, err := torch.RegisterHook(nil, func(*torch.Tensor) *torch.Tensor { inside(); return nil })
		hasKind(err, torch.KindHandle, "")
		_, err = torch.Profile(inside, torch.ProfileOptions{}, torch.ProfileOptions{})
		hasKind(err, torch.KindValue, "one options struct")
		require(isLetGo(state), "it stays")
	})
	test(t, "an error goes once it has come back", func() {
		cause := &torch.Error{Message: "mine"}
		state := weak.Make(cause)
		require(errors.Is(torch.Backward(cube(leaf(1), func() { panic(cause) })), cause), "another error")
		require(isLetGo(state), "it stays")
	})
	test(t, "many goroutines, under collection", func() {
		before := settled()
		var calls atomic.Int32
		workers(16, func(worker int) {
			for round := range 30 {
				x := leaf(float64(worker))
				cube(x, func() {
					if calls.Add(1); round%10 == 0 {
						torch.Collect()
					}
				}).Backward()
				holds(x.Grad(), []int{1}, float64(3*worker*worker))
			}
		})
		equal(calls.Load(), 16*30)
		require(settled() <= before, "handles are left")
	})
	test(t, "heavy calls go on in a callback, and in a goroutine that it waits for", func() {
		check(torch.SetHeavyCallLimit(1))
		defer func() { check(torch.SetHeavyCallLimit(0)) }()
		x := ones(1).SetRequiresGrad()
		heavy := func(int) { torch.EnableGrad(func() { x.Clone().Backward() }) }
		forward := func(_ *torch.FunctionContext, inputs tensors) tensors {
			heavy(0)
			workers(1, heavy)
			return inputs
		}
		workers(4, func(int) { must(torch.ApplyFunction(forward, forward, tensors{ones(1)})) })
		holds(x.Grad(), []int{1}, float32(8))
	})
}
