package torch

import (
	"fmt"

	"atenbind/torch/internal/abi"
)

// An Error comes from libtorch, or from the checks in front of it.
type Error struct {
	Kind     ErrorKind // which of PyTorch's exceptions it is
	Operator string    // such as "add.Tensor", or "ToSlice" for what is no operator; empty if none was reached
	Message  string    // what went wrong, with no backtrace
	native   *abi.NativeError
}

// Error returns the operator's name and the message.
func (e *Error) Error() string {
	if e.Operator == "" {
		return e.Message
	}
	return e.Operator + ": " + e.Message
}

// Backtrace returns the C++ backtrace, or "" if libtorch recorded none.
func (e *Error) Backtrace() string {
	if e.native == nil {
		return ""
	}
	return e.native.Backtrace()
}

func init() {
	abi.Hooks.NewError = func(kind int, operator, message string, native *abi.NativeError) error {
		return &Error{ErrorKind(kind), operator, message, native}
	}
	abi.Hooks.NewValueError = func(message string) error { return &Error{Kind: KindValue, Message: message} }
}

func errorf(kind ErrorKind, format string, arguments ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, arguments...)}
}

// Try runs body, and returns the [*Error] that it panics with, if any. Other panics go on.
func Try(body func()) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *Error:
			err = recovered
		default:
			panic(recovered)
		}
	}()
	body()
	return nil
}

// Must returns value, or panics with err as a method would.
//
//go:noinline
func Must[T any](value T, err error) T {
	check(err)
	return value
}

//go:noinline
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// blame has the error of a hidden function name the one that the program called.
func blame(function string, err error) error {
	if failure, ok := err.(*Error); ok && failure.Kind != KindLoad {
		failure.Operator = function
	}
	return err
}
