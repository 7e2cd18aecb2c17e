package call

import (
	"reflect"
	"unsafe"

	"atenbind/torch/internal/abi"
)

type optional[T any] interface {
	~struct {
		value        T
		given, empty bool
	}
}

type device[K ~int] interface {
	~struct {
		Type  K
		Index int
	}
}

func (c Call) putAbsent(isNone bool) {
	slot := c.Next()
	if *slot = (abi.Value{}); isNone {
		slot.Tag = abi.TagNone
	}
}

// Put writes an argument of any type that a signature can have, by reflection.
//
//go:noinline
func Put(c Call, v any) { abi.Hooks.PutTree(c.Frame, c.Next(), reflect.ValueOf(v)) }

// PutOrNil is Put for a slice, a map or a function, and leaves a nil one out.
//
//go:noinline
func PutOrNil(c Call, v any) {
	if !reflect.ValueOf(v).IsNil() {
		Put(c, v)
	} else {
		c.putAbsent(false)
	}
}

// PutOpt is Put for an Opt.
//
//go:noinline
func PutOpt[T any, O optional[T]](c Call, o O) {
	if o := Opt[T](o); o.given {
		Put(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}

// PutCallback writes a function of the host, as the method that serves it.
//
//go:noinline
func PutCallback(c Call, isNil bool, serve func()) {
	if isNil {
		c.putAbsent(true)
	} else {
		c.Frame.PutCallback(c.Next(), serve)
	}
}

// PutAny writes a dynamic value.
//
//go:noinline
func PutAny(c Call, v any) { abi.Hooks.PutAny(c.Frame, c.Next(), v) }

// PutAnyOrNil is PutAny, but leaves a nil argument out.
//
//go:noinline
func PutAnyOrNil(c Call, v any) {
	if v != nil {
		PutAny(c, v)
	} else {
		c.putAbsent(false)
	}
}

// PutAnys writes a list of dynamic values.
//
//go:noinline
func PutAnys(c Call, v []any) {
	items := c.PutItems(c.Next(), abi.TagList, len(v))
	for i, item := range v {
		abi.Hooks.PutAny(c.Frame, &items[i], item)
	}
}

// PutBool writes a bool.
//
//go:noinline
func PutBool(c Call, v bool) { *c.Next() = abi.BoolValue(v) }

// PutBoolOpt is PutBool for an Opt.
//
//go:noinline
func PutBoolOpt[O optional[bool]](c Call, o O) {
	if o := Opt[bool](o); o.given {
		PutBool(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}

// PutBytes lends bytes for the length of the call.
//
//go:noinline
func PutBytes(c Call, v []byte) { c.PutBytes(c.Next(), v) }

// PutDevice writes a device.
//
//go:noinline
func PutDevice[K ~int, D device[K]](c Call, v D) {
	fields := struct {
		Type  K
		Index int
	}(v)
	*c.Next() = abi.Value{Tag: abi.TagDevice, First: int64(fields.Type), Second: int64(fields.Index)}
}

// PutDeviceOpt is PutDevice for an Opt.
//
//go:noinline
func PutDeviceOpt[K ~int, D device[K], O optional[D]](c Call, o O) {
	if o := Opt[D](o); o.given {
		PutDevice(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}

// PutFloat writes a float.
//
//go:noinline
func PutFloat(c Call, v float64) { *c.Next() = abi.FloatValue(v) }

// PutFloatOpt is PutFloat for an Opt.
//
//go:noinline
func PutFloatOpt[O optional[float64]](c Call, o O) {
	if o := Opt[float64](o); o.given {
		PutFloat(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}

// PutInt writes an integer or a member of an enum.
//
//go:noinline
func PutInt[T ~int](c Call, v T) { *c.Next() = abi.Value{Tag: abi.TagInt, First: int64(v)} }

// PutIntOpt is PutInt for an Opt.
//
//go:noinline
func PutIntOpt[T ~int, O optional[T]](c Call, o O) {
	if o := Opt[T](o); o.given {
		PutInt(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}

// PutInts writes a list of integers.
//
//go:noinline
func PutInts(c Call, v []int) { c.PutInts(c.Next(), v) }

// PutIntsOrNil is PutInts, but leaves a nil argument out.
//
//go:noinline
func PutIntsOrNil(c Call, v []int) {
	if v != nil {
		PutInts(c, v)
	} else {
		c.putAbsent(false)
	}
}

// PutLoan keeps a value alive until the shim gives it back.
//
//go:noinline
func PutLoan(c Call, v any) { c.PutLoan(c.Next(), v) }

// PutObject writes a handle, which may be nil.
//
//go:noinline
func PutObject[T abi.Handle](c Call, v *T) { c.PutObject(c.Next(), (*abi.Object)(unsafe.Pointer(v))) }

// PutObjects writes a list of handles.
//
//go:noinline
func PutObjects[T abi.Handle](c Call, v []*T) {
	items := c.PutItems(c.Next(), abi.TagList, len(v))
	for i, item := range v {
		c.PutObject(&items[i], (*abi.Object)(unsafe.Pointer(item)))
	}
}

// PutObjectsOrNil is PutObjects, but leaves a nil argument out.
//
//go:noinline
func PutObjectsOrNil[T abi.Handle](c Call, v []*T) {
	if v != nil {
		PutObjects(c, v)
	} else {
		c.putAbsent(false)
	}
}

// PutScalar writes a number.
//
//go:noinline
func PutScalar(c Call, v any) { abi.Hooks.PutScalar(c.Frame, c.Next(), v) }

// PutScalarOrNil is PutScalar, but leaves a nil argument out.
//
//go:noinline
func PutScalarOrNil(c Call, v any) {
	if v != nil {
		PutScalar(c, v)
	} else {
		c.putAbsent(false)
	}
}

// PutString writes a string.
//
//go:noinline
func PutString(c Call, v string) { c.PutText(c.Next(), v) }

// PutStringOpt is PutString for an Opt.
//
//go:noinline
func PutStringOpt[O optional[string]](c Call, o O) {
	if o := Opt[string](o); o.given {
		PutString(c, o.value)
	} else {
		c.putAbsent(o.empty)
	}
}
