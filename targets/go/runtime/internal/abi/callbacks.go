package abi

// #include <stdint.h>
import "C"

import (
	"fmt"
	"iter"
	"runtime"
	"strings"
)

// PutCallback lends a function that receives its arguments and replies, or else panics.
func (f *Frame) PutCallback(slot *Value, serve func()) { f.PutLoan(slot, serve) }

// The shim calls this for every callback, on any thread.
//
//export serve_atenbind_torch
func serve_atenbind_torch(token, scope, modes C.uint64_t) {
	serve := loanOf(uint64(token)).value.(func())
	heavyPermits.lendDuring(func() {
		cause := contain(func() {
			inBlock(func(s *settings) {
				*s = settings{uint64(scope), uint64(modes), true}
				serve()
			})
		})
		if cause != nil {
			// If this fails too, the shim reports that the callback gave no reply.
			_ = Hooks.FailCallback(cause, strings.ToValidUTF8(fmt.Sprint(cause), "?"))
		}
	})
}

// An escape is a panic that is no ordinary error, or with no value a Goexit, on its way through C.
type escape struct{ value any }

func (e *escape) Error() string {
	if e.value == nil {
		return "the callback called runtime.Goexit"
	}
	return fmt.Sprint("the callback panicked: ", e.value)
}

func (e *escape) resume() {
	if e.value == nil {
		runtime.Goexit()
	}
	panic(e.value)
}

// contain returns however body ends, since unwinding through libtorch would skip its destructors.
//
// Nothing stops Goexit, so body needs a goroutine of its own. It must also stay on this thread,
// where libtorch keeps the profiler, the stream and autograd's state, and a coroutine does. Pull
// would repeat a Goexit in its caller, unless the coroutine also panics on its way out.
func contain(body func()) (cause error) {
	next, _ := iter.Pull(func(func(struct{}) bool) {
		returned := false
		defer func() {
			if !returned {
				cause = causeOf(recover())
				panic(cause)
			}
		}()
		body()
		returned = true
	})
	defer func() { _ = recover() }()
	next()
	return nil
}

func causeOf(panicked any) error {
	if _, isBug := panicked.(runtime.Error); !isBug {
		if err, ok := panicked.(error); ok {
			return err
		}
	}
	return &escape{panicked}
}
