package torch

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"atenbind/torch/internal/abi"
)

// A Scalar is a bool, or an integer, float or complex number of any Go type. Its kind matters:
// 1 and 1.0 give different dtypes. A result is a bool, an int, a float64 or a complex128.
type Scalar any

// An Opt is a value, or None, or left out, which its zero value is.
type Opt[T any] struct {
	value        T
	given, empty bool
}

// Some gives an optional argument a value.
func Some[T any](value T) Opt[T] { return Opt[T]{value: value, given: true} }

// None passes None, which is not always the same as leaving the argument out.
func None[T any]() Opt[T] { return Opt[T]{empty: true} }

// Get returns the value, and whether there is one.
func (o Opt[T]) Get() (T, bool) { return o.value, o.given }

// IsNone tells whether o came from [None].
func (o Opt[T]) IsNone() bool { return o.empty }

// A Device holds tensors. The zero Device is the CPU.
type Device struct {
	Type  DeviceType
	Index int // -1 for the current device of its type
}

// The devices of which there is only one.
var (
	CPU  = Device{DeviceCpu, 0}
	MPS  = Device{DeviceMps, 0}
	Meta = Device{DeviceMeta, -1}
)

// CUDA returns an NVIDIA GPU, or an AMD one in a ROCm build.
func CUDA(index int) Device { return Device{DeviceCuda, index} }

// XPU returns an Intel GPU.
func XPU(index int) Device { return Device{DeviceXpu, index} }

func (d Device) String() string {
	if d == CPU || d.Index < 0 {
		return d.Type.String()
	}
	return fmt.Sprintf("%v:%d", d.Type, d.Index)
}

// A Tuple is a tuple among the dynamic values of [CallOperator] and [ScriptModule.Run]. Their
// arguments may be nil, scalars, strings, devices, enums, tensors, tuples, and slices and maps of
// those. In a result a list is a []any, and a dict is a map[string]any, or a map[any]any if some
// key is no string.
type Tuple []any

const deepestValue = 64

func init() { abi.Hooks.PutAny, abi.Hooks.TakeAny = putAny, takeAny }

func putAny(f *abi.Frame, slot *abi.Value, value any) {
	switch v := value.(type) {
	case nil:
		*slot = abi.Value{Tag: abi.TagNone}
	case int:
		*slot = abi.Value{Tag: abi.TagInt, First: int64(v)}
	case float64:
		*slot = abi.FloatValue(v)
	case interface{ object() *abi.Object }:
		f.PutObject(slot, v.object())
	case Device:
		*slot = abi.Value{Tag: abi.TagDevice, First: int64(v.Type), Second: int64(v.Index)}
	case Span:
		putAny(f, slot, Tuple{v.start, v.stop, v.step})
	case Opt[Scalar]:
		putAny(f, slot, v.value)
	case []int:
		f.PutInts(slot, v)
	default:
		if f.Depth++; f.Depth > deepestValue {
			f.Fail(errorf(KindValue, "a value is nested too deeply"))
		} else {
			putReflected(f, slot, reflect.ValueOf(value))
		}
		f.Depth--
	}
}

func putReflected(f *abi.Frame, slot *abi.Value, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		*slot = abi.BoolValue(v.Bool())
	case v.CanInt():
		*slot = abi.Value{Tag: abi.TagInt, First: v.Int()}
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		*slot = abi.Value{Tag: abi.TagInt, First: int64(v.Uint())}
	case v.CanFloat():
		*slot = abi.FloatValue(v.Float())
	case v.CanComplex():
		re, im := abi.FloatValue(real(v.Complex())), abi.FloatValue(imag(v.Complex()))
		*slot = abi.Value{Tag: abi.TagComplex, First: re.First, Second: im.First}
	case kind == reflect.String:
		f.PutText(slot, v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		items := f.PutItems(slot, abi.TagList, v.Len())
		if v.Type() == reflect.TypeFor[Tuple]() {
			slot.Tag = abi.TagTuple
		}
		for i := range items {
			putAny(f, &items[i], v.Index(i).Interface())
		}
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, compareKeys) // a dict has an order, and it should not be random
		items := f.PutItems(slot, abi.TagDict, 2*len(keys))
		for i, key := range keys {
			putAny(f, &items[2*i], key.Interface())
			putAny(f, &items[2*i+1], v.MapIndex(key).Interface())
		}
	default:
		f.Fail(errorf(KindType, "libtorch cannot take this %v", v.Type()))
	}
}

func compareKeys(a, b reflect.Value) int {
	if a.CanInt() {
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

func takeAny(f *abi.Frame, slot *abi.Value) any {
	switch slot.Tag {
	case abi.TagBool:
		return slot.First != 0
	case abi.TagInt:
		return int(slot.First)
	case abi.TagFloat:
		return slot.Float()
	case abi.TagComplex:
		return complex(slot.Float(), math.Float64frombits(uint64(slot.Second)))
	case abi.TagHandle:
		return (*Tensor)(f.TakeObject(slot))
	case abi.TagDevice:
		if DeviceType(slot.First) == DeviceCpu {
			return CPU
		}
		return Device{DeviceType(slot.First), int(slot.Second)}
	case abi.TagString:
		return slot.Text()
	case abi.TagList:
		return takeItems(f, slot)
	case abi.TagTuple:
		return Tuple(takeItems(f, slot))
	case abi.TagDict:
		return makeMap(takeItems(f, slot))
	}
	return nil
}

func takeItems(f *abi.Frame, slot *abi.Value) []any {
	values := make([]any, slot.Second)
	for i := range values {
		values[i] = takeAny(f, &slot.Items()[i])
	}
	return values
}

func makeMap(flat []any) any {
	byName, byKey := map[string]any{}, map[any]any{}
	for i := 0; i < len(flat); i += 2 {
		if name, ok := flat[i].(string); ok {
			byName[name] = flat[i+1]
		}
		byKey[flat[i]] = flat[i+1]
	}
	if len(byName) == len(byKey) {
		return byName
	}
	return byKey
}
