//go:build !(amd64 || arm64) || purego

package goroutine

import "syscall"

// ID is that of the running thread.
func ID() uintptr { return uintptr(syscall.Gettid()) }
