// Package call is what the generated functions of every package are made of: they begin a call,
// put each argument, run it, take each result, and end it.
//
// The main package imports this one, so its types are known here only by their shape. Inlining
// these functions into thousands of callers would only slow the build down.
package call

import (
	"fmt"

	"atenbind/torch/internal/abi"
)

// A Call is one call of the shim.
type Call struct{ *abi.Frame }

// Begin starts a call of the function with this id.
//
//go:noinline
func Begin(function uint64) Call { return Call{abi.Begin(function)} }

// FinishFrees releases the small tensors whose Free has left that to a later call.
func FinishFrees() { abi.FinishFrees() }

// HasOptions tells whether an options struct was given, and fails the call if several were.
//
//go:noinline
func (c Call) HasOptions(count int) bool {
	if count > 1 {
		c.Fail(abi.Hooks.NewValueError("give one options struct at most"))
	}
	return count == 1
}

// EndOrPanic is End for a function that returns no error.
//
//go:noinline
func (c Call) EndOrPanic() {
	if err := c.End(); err != nil {
		panic(err)
	}
}

// An Opt is a value, or None, or left out, which its zero value is.
type Opt[T any] struct {
	value        T
	given, empty bool
}

// Some is an Opt with a value.
func Some[T any](value T) Opt[T] { return Opt[T]{value: value, given: true} }

// None is the Opt that is None.
func None[T any]() Opt[T] { return Opt[T]{empty: true} }

// Get returns the value, and whether there is one.
func (o Opt[T]) Get() (T, bool) { return o.value, o.given }

// IsNone tells whether o came from None.
func (o Opt[T]) IsNone() bool { return o.empty }

// Describe is for a String method, which cannot fail.
func Describe(toText func() (string, error)) (text string) {
	defer func() {
		if problem := recover(); problem != nil {
			text = fmt.Sprintf("invalid: %v", problem)
		}
	}()
	text, err := toText()
	if err != nil {
		panic(err)
	}
	return text
}

// MemberName is for the String method of an enum.
func MemberName(enum string, names []string, value int) string {
	if value < 0 || value >= len(names) || names[value] == "" {
		return fmt.Sprintf("%s(%d)", enum, value)
	}
	return names[value]
}
