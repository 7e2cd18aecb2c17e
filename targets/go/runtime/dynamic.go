package torch

import (
	"math"
	"reflect"
	"slices"

	"atenbind/torch/internal/abi"
)

// A Tuple is a tuple among the dynamic values of [CallOperator] and [ScriptModule.Run]. Their
// arguments may be nil, scalars, strings, devices, enums, tensors and other objects, and tuples,
// dicts, slices and maps of those. In a result a list is a []any, a script's own class or enum is a
// [*ScriptObject], and a dict is a [Dict].
type Tuple []any

type enum interface{ isEnum() }

const deepestValue = 64

func init() { abi.Hooks.PutAny, abi.Hooks.PutScalar, abi.Hooks.TakeAny = putAny, putScalar, takeAny }

// An enum is an integer to Go, and to TorchScript, but is no number to calculate with.
func checkNumber(value any) error {
	if _, ok := value.(enum); ok {
		return errorf(KindType, "%v is a %[1]T, not a number", value)
	}
	return nil
}

func putScalar(f *abi.Frame, slot *abi.Value, value any) {
	if err := checkNumber(value); err != nil {
		f.Fail(err)
	}
	putAny(f, slot, value)
}

func putAny(f *abi.Frame, slot *abi.Value, value any) {
	switch v := value.(type) {
	case nil, newAxis:
		*slot = abi.Value{Tag: abi.TagNone}
	case int:
		*slot = abi.Value{Tag: abi.TagInt, First: int64(v)}
	case float64:
		*slot = abi.FloatValue(v)
	case *Tensor:
		f.PutObject(slot, v.object())
	case Float16Bits:
		*slot = abi.FloatValue(float64(v.Float32()))
	case Bfloat16Bits:
		*slot = abi.FloatValue(float64(v.Float32()))
	case interface{ object() *abi.Object }:
		f.PutObject(slot, v.object())
	case Device:
		*slot = abi.Value{Tag: abi.TagDevice, First: int64(v.Type), Second: int64(v.Index)}
	case Span:
		items := f.PutItems(slot, abi.TagTuple, 3)
		putAny(f, &items[0], v.start)
		putAny(f, &items[1], v.stop)
		putAny(f, &items[2], v.step)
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
	case v.CanUint():
		*slot = abi.Value{Tag: abi.TagUnsigned, First: int64(v.Uint())}
	case v.CanFloat():
		*slot = abi.FloatValue(v.Float())
	case v.CanComplex():
		re, im := abi.FloatValue(real(v.Complex())), abi.FloatValue(imag(v.Complex()))
		*slot = abi.Value{Tag: abi.TagComplex, First: re.First, Second: im.First}
	case kind == reflect.String:
		f.PutText(slot, v.String())
	case isHandle(v.Type()):
		f.PutObject(slot, (*abi.Object)(v.UnsafePointer()))
	case isOpt(v.Type()):
		var inner any
		if value, given := v.Interface().(optional).content(); given {
			inner = value.Interface()
		}
		putAny(f, slot, inner)
	case isTuple(v.Type()):
		putTree(f, slot, v)
	case v.Type() == reflect.TypeFor[Dict]():
		items := f.PutItems(slot, abi.TagDict, 2*v.Len())
		for i, entry := range v.Interface().(Dict) {
			putAny(f, &items[2*i], entry.Key)
			putAny(f, &items[2*i+1], entry.Value)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		items := f.PutItems(slot, abi.TagList, v.Len())
		if v.Type() == reflect.TypeFor[Tuple]() {
			slot.Tag = abi.TagTuple
		}
		for i := range items {
			putAny(f, &items[i], v.Index(i).Interface())
		}
	case kind == reflect.Map:
		entries := sortedEntries(v)
		items := f.PutItems(slot, abi.TagDict, 2*len(entries))
		for i, entry := range entries {
			putAny(f, &items[2*i], entry.key.Interface())
			putAny(f, &items[2*i+1], entry.value.Interface())
		}
	default:
		f.Fail(errorf(KindType, "libtorch cannot take this %v", v.Type()))
	}
}

func takeAny(f *abi.Frame, slot *abi.Value) any {
	switch slot.Tag {
	case abi.TagBool:
		return slot.First != 0
	case abi.TagInt:
		return int(slot.First)
	case abi.TagUnsigned:
		return uint64(slot.First)
	case abi.TagFloat:
		return slot.Float()
	case abi.TagComplex:
		return complex(slot.Float(), math.Float64frombits(uint64(slot.Second)))
	case abi.TagHandle:
		return (*Tensor)(f.TakeObject(slot))
	case abi.TagObject:
		return asObject(f.TakeObject(slot), slot.Second)
	case abi.TagDevice:
		return takeDevice(slot)
	case abi.TagString:
		return slot.Text()
	case abi.TagBytes:
		return slices.Clone(slot.Bytes())
	case abi.TagList:
		return takeItems(f, slot)
	case abi.TagTuple:
		return Tuple(takeItems(f, slot))
	case abi.TagDict:
		return makeDict(takeItems(f, slot))
	}
	return nil
}

func takeDevice(slot *abi.Value) Device {
	if DeviceType(slot.First) == DeviceCpu {
		return CPU
	}
	return Device{DeviceType(slot.First), int(slot.Second)}
}

func asObject(object *abi.Object, which int64) any {
	switch which {
	case abi.ObjectGenerator:
		return (*Generator)(object)
	case abi.ObjectStorage:
		return (*Storage)(object)
	case abi.ObjectStream:
		return (*Stream)(object)
	}
	return (*ScriptObject)(object)
}

func makeDict(flat []any) Dict {
	dict := make(Dict, len(flat)/2)
	for i := range dict {
		dict[i] = DictEntry{flat[2*i], flat[2*i+1]}
	}
	return dict
}

func takeItems(f *abi.Frame, slot *abi.Value) []any {
	values := make([]any, slot.Second)
	for i := range values {
		values[i] = takeAny(f, &slot.Items()[i])
	}
	return values
}
