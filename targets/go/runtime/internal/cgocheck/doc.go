// Package cgocheck fails to compile without cgo, and says why. The packages that import it are then
// not compiled, so their missing names cannot bury that message.
package cgocheck
