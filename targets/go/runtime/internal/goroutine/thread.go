//go:build !(amd64 || arm64) || purego

// Package goroutine tells goroutines apart. With no assembly for this processor, it ties one to
// its OS thread, on which no other then runs.
package goroutine

import "runtime"

// Pin keeps the goroutine on its thread.
func Pin() { runtime.LockOSThread() }

// Unpin undoes one Pin.
func Unpin() { runtime.UnlockOSThread() }
