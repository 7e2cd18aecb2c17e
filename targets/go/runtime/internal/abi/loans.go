package abi

import (
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// A loan is what the shim holds a token for. libtorch drops things on any thread, so the shim only
// queues a token that it has done with, and a later call ends the loan.
type loan struct {
	value  any
	pinner runtime.Pinner
}

// Pinned is a loan of memory that libtorch points into.
type Pinned []byte

// PutLoan keeps a value alive until its token comes back.
func (f *Frame) PutLoan(slot *Value, value any) {
	lent := &loan{value: value}
	if memory, ok := value.(Pinned); ok && len(memory) > 0 {
		lent.pinner.Pin(&memory[0])
	}
	token := uint64(cgo.NewHandle(lent))
	f.lent, f.untidy = append(f.lent, token), true
	*slot = Value{tagLoan, int64(token), int64(uintptr(unsafe.Pointer(trampoline())))}
}

func loanOf(token uint64) *loan { return cgo.Handle(token).Value().(*loan) }

func endLoans(tokens []uint64) {
	for _, token := range tokens {
		loanOf(token).pinner.Unpin()
		cgo.Handle(token).Delete()
	}
}

func endReturnedLoans() {
	room := make([]uint64, 32)
	for more := true; more; {
		tokens := takeReturned(room)
		endLoans(tokens)
		more = len(tokens) == len(room)
	}
}
