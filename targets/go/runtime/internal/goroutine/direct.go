//go:build (amd64 || arm64) && !purego

// Package goroutine tells goroutines apart. It has no cgo, because that rules out assembly.
package goroutine

// ID is the address of the running goroutine. No other has it until this one has ended, and a
// coroutine of iter.Pull has its own.
func ID() uintptr

// Pin does nothing on this processor.
func Pin() {}

// Unpin does nothing on this processor.
func Unpin() {}
