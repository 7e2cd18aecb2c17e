// Between the protocol's dynamic values and the declared types of the binding's functions.
package main

import (
	"reflect"

	"atenbind/torch"
)

var (
	held       []any // what the kit may refer to
	converters = map[reflect.Type]func(any) reflect.Value{}
)

func offer[T any]() {
	converters[reflect.TypeFor[T]()] = func(value any) reflect.Value {
		converted := torch.Must(torch.Lookup[T](value))
		return reflect.ValueOf(&converted).Elem()
	}
}

func isSubtype(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous
}

func convert(value any, to reflect.Type) reflect.Value {
	if isSubtype(to) {
		layer := reflect.New(to).Elem()
		layer.Field(0).Set(convert(value, to.Field(0).Type))
		return layer
	}
	switch given := value.(type) {
	case nil:
		if to.Kind() == reflect.Func {
			return reflect.Zero(to)
		} else if to.Kind() == reflect.Interface {
			value = torch.None[any]() // since nil would leave it out
		}
	case int:
		if to.Kind() == reflect.Func {
			return callback(given, to)
		} else if to == reflect.TypeFor[*torch.Generator]() {
			value = torch.Must(torch.NewGenerator(given))
		}
	case *torch.Tensor:
		if to == reflect.TypeFor[*torch.Storage]() {
			value = given.Storage()
		} else if to == reflect.TypeFor[[]byte]() {
			value = torch.Must(torch.ToSlice[uint8](given))
		}
	case torch.Device:
		if to == reflect.TypeFor[*torch.Stream]() {
			value = torch.Must(torch.CurrentStream(given))
		}
	}
	return converters[to](value)
}

func callback(token int, to reflect.Type) reflect.Value {
	return reflect.MakeFunc(to, func(arguments []reflect.Value) []reflect.Value {
		if result := serve(token, values(arguments)); to.NumOut() == 1 {
			return []reflect.Value{converters[to.Out(0)](result)}
		}
		return nil
	})
}

func values(list []reflect.Value) []any {
	plain := make([]any, len(list))
	for i, each := range list {
		plain[i] = each.Interface()
	}
	return plain
}

// rebuild returns a typed value as a dynamic one, in which replace has had a say on each part.
func rebuild(value any, replace func(any) (any, bool)) any {
	if replaced, ok := replace(value); ok {
		return replaced
	}
	v := reflect.ValueOf(value)
	each := func(count int, member func(int) reflect.Value) []any {
		items := make([]any, count)
		for i := range items {
			items[i] = rebuild(member(i).Interface(), replace)
		}
		return items
	}
	_, isTuple := value.(torch.Tuple)
	_, isDict := value.(torch.Dict)
	_, isDevice := value.(torch.Device)
	switch kind := v.Kind(); {
	case isDict || kind == reflect.Map:
		dict := torch.Dict{}
		for _, entry := range torch.Must(torch.Lookup[torch.Dict](value)) {
			dict = append(dict, torch.DictEntry{Key: entry.Key, Value: rebuild(entry.Value, replace)})
		}
		return dict
	case isTuple || kind == reflect.Array:
		return torch.Tuple(each(v.Len(), v.Index))
	case kind == reflect.Slice:
		return each(v.Len(), v.Index)
	case kind == reflect.Struct && isSubtype(v.Type()):
		return rebuild(v.Field(0).Interface(), replace)
	case kind == reflect.Struct && !isDevice:
		return torch.Tuple(each(v.NumField(), v.Field))
	}
	return value
}

func resolved(value any) any {
	return rebuild(value, func(part any) (any, bool) {
		if pair, ok := part.(torch.Tuple); ok && len(pair) == 2 && pair[0] == "$ref" {
			return held[pair[1].(int)], true
		}
		return nil, false
	})
}

func reported(results []any, holds bool) any {
	return rebuild(results, func(part any) (any, bool) {
		if v := reflect.ValueOf(part); v.Kind() != reflect.Pointer || v.IsNil() {
			return nil, v.Kind() == reflect.Pointer
		} else if holds {
			held = append(held, part)
		}
		if _, isTensor := part.(*torch.Tensor); isTensor {
			return part, true
		}
		return "$object", true
	})
}
