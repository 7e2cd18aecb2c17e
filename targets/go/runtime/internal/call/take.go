package call

import (
	"reflect"
	"unsafe"

	"atenbind/torch/internal/abi"
)

// Take reads a result of any type that a signature can have, by reflection.
//
//go:noinline
func Take[T any](c Call) (v T) {
	abi.Hooks.TakeTree(c.Frame, c.Take(), reflect.ValueOf(&v).Elem())
	return v
}

// TakeAny reads a dynamic value.
//
//go:noinline
func TakeAny(c Call) any { return abi.Hooks.TakeAny(c.Frame, c.Take()) }

// TakeAnys reads a list of dynamic values.
//
//go:noinline
func TakeAnys(c Call) []any {
	list, _ := TakeAny(c).([]any)
	return list
}

// TakeBool reads a bool.
//
//go:noinline
func TakeBool(c Call) bool { return c.Take().First != 0 }

// TakeFloat reads a float.
//
//go:noinline
func TakeFloat(c Call) float64 { return c.Take().Float() }

// TakeInt reads an integer or a member of an enum.
//
//go:noinline
func TakeInt[T ~int](c Call) T { return T(c.Take().First) }

// TakeInts reads a list of integers.
//
//go:noinline
func TakeInts(c Call) []int {
	items := c.Take().Items()
	list := make([]int, len(items))
	for i := range items {
		list[i] = int(items[i].First)
	}
	return list
}

// TakeObject reads a handle. An absent one is nil.
//
//go:noinline
func TakeObject[T abi.Handle](c Call) *T { return (*T)(unsafe.Pointer(c.TakeObject(c.Take()))) }

// TakeObjects reads a list of handles.
//
//go:noinline
func TakeObjects[T abi.Handle](c Call) []*T {
	items := c.Take().Items()
	list := make([]*T, len(items))
	for i := range items {
		list[i] = (*T)(unsafe.Pointer(c.TakeObject(&items[i])))
	}
	return list
}

// TakeString reads a string.
//
//go:noinline
func TakeString(c Call) string { return c.Take().Text() }
