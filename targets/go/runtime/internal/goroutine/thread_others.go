//go:build !linux && (!(amd64 || arm64) || purego)

package goroutine

import "atenbind/torch/internal/thread"

// ID is that of the running thread.
func ID() uintptr { return thread.ID() }
