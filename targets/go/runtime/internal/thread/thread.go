// Package thread tells OS threads apart, which Go itself can do only on Linux.
package thread

// #include <stdint.h>
// static uintptr_t own_address(void) { static _Thread_local char mark; return (uintptr_t)&mark; }
import "C"

// ID is an address that no other running thread has.
func ID() uintptr { return uintptr(C.own_address()) }
