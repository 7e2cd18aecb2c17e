package abi

// #cgo pkg-config: atenbind
import "C"
