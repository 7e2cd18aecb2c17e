//go:build !cgo

package abi

import _ "atenbind/torch/internal/cgocheck" // which says what is wrong
