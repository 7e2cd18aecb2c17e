//go:build !cgo

package cgocheck

const _ int = "this module needs cgo: install a C compiler, and set CGO_ENABLED=1"
