package torch

import (
	"fmt"
	"reflect"
)

// Lookup takes a dynamic value apart, such as what [LoadCheckpoint] returns. It follows a path of
// keys and indices, and converts what it finds to T:
//
//	weights, err := torch.Lookup[map[string]*torch.Tensor](checkpoint, "model")
//	rate, err := torch.Lookup[float64](checkpoint, "optimizer", "param_groups", 0, "lr")
//
// A list or a tuple converts to a slice or an array, a dict to a map, an integer to any number that
// can hold it, a name to a [Device], and None to an [Opt] or to nil.
func Lookup[T any](value any, path ...any) (T, error) {
	var result, zero T
	where := "the value"
	for _, key := range path {
		child, found := childOf(value, key)
		if !found {
			return zero, blame("Lookup", errorf(KindIndex, "%s is %s, and has no [%#v]", where, describe(value), key))
		}
		value, where = child, inside(where, key)
	}
	if err := convert(value, reflect.ValueOf(&result).Elem(), where); err != nil {
		return zero, blame("Lookup", err)
	}
	return result, nil
}

func inside(where string, key any) string { return fmt.Sprintf("%s[%#v]", where, key) }

func describe(value any) string {
	if value == nil {
		return "None"
	}
	return fmt.Sprintf("of type %T", value)
}

// entriesOf also tells whether the value is a dict.
func entriesOf(value any) (Dict, bool) {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Map {
		dict, ok := value.(Dict)
		return dict, ok
	}
	dict := make(Dict, v.Len())
	for i, entry := range sortedEntries(v) {
		dict[i] = DictEntry{entry.key.Interface(), entry.value.Interface()}
	}
	return dict, true
}

func isSequence(v reflect.Value) bool {
	return v.Kind() == reflect.Slice || v.Kind() == reflect.Array || v.IsValid() && isTuple(v.Type())
}

func childOf(value, key any) (any, bool) {
	if dict, ok := value.(Dict); ok {
		return dict.Get(key)
	}
	v, k := reflect.ValueOf(value), reflect.ValueOf(key)
	if v.Kind() == reflect.Map && k.IsValid() && k.Comparable() && k.Type().AssignableTo(v.Type().Key()) {
		if child := v.MapIndex(k); child.IsValid() {
			return child.Interface(), true
		}
	} else if index, ok := key.(int); ok && isSequence(v) {
		if count, member := members(v); index >= 0 && index < count {
			return member(index).Interface(), true
		}
	}
	return nil, false
}

func convert(value any, into reflect.Value, where string) (err error) {
	v, to := reflect.ValueOf(value), into.Type()
	switch kind := into.Kind(); {
	case value != nil && v.Type().AssignableTo(to):
		into.Set(v)
	case isOpt(to):
		if opt := into.Addr().Interface().(optionalPointer); value == nil {
			opt.setNone()
		} else {
			opt.fill(func(inner reflect.Value) { err = convert(value, inner, where) })
		}
	case value == nil && (kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map):
	case to == reflect.TypeFor[Device]() && v.Kind() == reflect.String:
		*into.Addr().Interface().(*Device), err = ParseDevice(v.String())
	case v.CanInt() && (into.CanInt() || into.CanUint()):
		if into.Set(v.Convert(to)); into.Convert(v.Type()).Int() != v.Int() || into.CanUint() && v.Int() < 0 {
			return errorf(KindValue, "%s is %d, which %v cannot hold", where, value, to)
		}
	case into.CanFloat() && (v.CanInt() || v.CanFloat()), into.CanComplex() && v.CanComplex():
		into.Set(v.Convert(to))
	default:
		return convertCollection(value, into, where)
	}
	return err
}

func convertCollection(value any, into reflect.Value, where string) error {
	v, to := reflect.ValueOf(value), into.Type()
	switch dict, isDict := entriesOf(value); {
	case isDict && to == reflect.TypeFor[Dict]():
		into.Set(reflect.ValueOf(dict))
		return nil
	case isDict && to.Kind() == reflect.Map:
		return convertDict(dict, into, where)
	case !isDict && isSequence(v) && isSequence(into):
		return convertSequence(v, into, where)
	}
	return errorf(KindType, "%s is %s, not %v", where, describe(value), to)
}

func convertSequence(v, into reflect.Value, where string) error {
	count, member := members(v)
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), count, count))
	}
	room, target := members(into)
	if room != count {
		return errorf(KindValue, "%s has %d items, not %d", where, count, room)
	}
	for i := range count {
		if err := convert(member(i).Interface(), target(i), inside(where, i)); err != nil {
			return err
		}
	}
	return nil
}

func convertDict(dict Dict, into reflect.Value, where string) error {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(dict)))
	keys := make([]any, len(dict))
	for place, entry := range dict {
		key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		if err := convert(entry.Key, key, "a key of "+where); err != nil {
			return err
		} else if !key.Comparable() {
			return errorf(KindType, "%s has the key %v, which no map can have", where, entry.Key)
		}
		if err := convert(entry.Value, value, inside(where, entry.Key)); err != nil {
			return err
		}
		into.SetMapIndex(key, value)
		keys[place] = key.Interface()
	}
	rememberOrder(into, keys)
	return nil
}
