package torch

import (
	"reflect"
	"slices"
	"unsafe"

	"atenbind/torch/internal/abi"
)

// The arguments and results of rarer types, nested to any depth, go by reflection on their Go types.

func init() { abi.Hooks.PutTree, abi.Hooks.TakeTree = putTree, takeTree }

type (
	callback interface{ serve() }
	tuple    interface{ isTuple() }
	optional interface {
		content() (value reflect.Value, given bool)
	}
	optionalPointer interface {
		fill(write func(reflect.Value))
		setNone()
	}
)

func (o Opt[T]) content() (reflect.Value, bool) {
	value, given := o.Get()
	return reflect.ValueOf(&value).Elem(), given
}

func (o *Opt[T]) fill(write func(reflect.Value)) {
	var value T
	write(reflect.ValueOf(&value).Elem())
	*o = Some(value)
}

func (o *Opt[T]) setNone() { *o = None[T]() }

func isOpt(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[optional]())
}

func isTuple(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[tuple]())
}

func isHandle(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.ConvertibleTo(reflect.TypeFor[*abi.Object]())
}

// members returns the count and the getter of the members of a slice, an array or a tuple's struct.
func members(v reflect.Value) (int, func(int) reflect.Value) {
	if v.Kind() == reflect.Struct {
		return v.NumField(), v.Field
	}
	return v.Len(), v.Index
}

func putTree(f *abi.Frame, slot *abi.Value, v reflect.Value) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[Scalar]():
		putScalar(f, slot, v.Interface())
	case v.Type() == reflect.TypeFor[[]byte]():
		f.PutBytes(slot, v.Bytes())
	case isOpt(v.Type()):
		*slot = abi.Value{Tag: abi.TagNone}
		if value, given := v.Interface().(optional).content(); given {
			putTree(f, slot, value)
		}
	case kind == reflect.Func && v.IsNil():
		*slot = abi.Value{Tag: abi.TagNone}
	case kind == reflect.Func:
		f.PutCallback(slot, v.Interface().(callback).serve)
	case kind == reflect.Slice || kind == reflect.Array || isTuple(v.Type()):
		count, member := members(v)
		items := f.PutItems(slot, abi.TagTuple, count)
		if kind == reflect.Slice {
			slot.Tag = abi.TagList
		}
		for i := range items {
			putTree(f, &items[i], member(i))
		}
	case kind == reflect.Map:
		items := f.PutItems(slot, abi.TagDict, 2*v.Len())
		for i, entry := range sortedEntries(v) {
			putTree(f, &items[2*i], entry.key)
			putTree(f, &items[2*i+1], entry.value)
		}
	default:
		putAny(f, slot, v.Interface())
	}
}

func takeTree(f *abi.Frame, slot *abi.Value, into reflect.Value) {
	switch kind := into.Kind(); {
	case slot.Tag == abi.TagOmitted: // after an error
	case isOpt(into.Type()):
		if opt := into.Addr().Interface().(optionalPointer); slot.Tag == abi.TagNone {
			opt.setNone()
		} else {
			opt.fill(func(value reflect.Value) { takeTree(f, slot, value) })
		}
	case slot.Tag == abi.TagNone:
	case kind == reflect.Pointer:
		into.Set(reflect.NewAt(into.Type().Elem(), unsafe.Pointer(f.TakeObject(slot))))
	case into.Type() == reflect.TypeFor[Device]():
		*into.Addr().Interface().(*Device) = takeDevice(slot)
	case into.Type() == reflect.TypeFor[[]byte]():
		into.SetBytes(slices.Clone(slot.Bytes()))
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Struct:
		items := slot.Items()
		if kind == reflect.Slice {
			into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		}
		count, member := members(into)
		for i := range min(count, len(items)) {
			takeTree(f, &items[i], member(i))
		}
	case kind == reflect.Map:
		takeMap(f, slot.Items(), into)
	default:
		into.Set(reflect.ValueOf(takeAny(f, slot)).Convert(into.Type()))
	}
}

func takeMap(f *abi.Frame, flat []abi.Value, into reflect.Value) {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(flat)/2))
	keys := make([]any, 0, len(flat)/2)
	key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for i := 0; i < len(flat); i += 2 {
		key.SetZero()
		value.SetZero()
		takeTree(f, &flat[i], key)
		takeTree(f, &flat[i+1], value)
		if key.Comparable() {
			into.SetMapIndex(key, value)
			keys = append(keys, key.Interface())
		} else {
			f.Fail(errorf(KindType, "a Go map cannot have the key %v", key))
		}
	}
	rememberOrder(into, keys)
}
