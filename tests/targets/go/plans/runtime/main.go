// Replays a plan through the binding's public, typed functions.
//
// usage: driver PLAN RESULT_FILE
package main

import (
	"log"
	"os"
	"reflect"

	"atenbind/torch"
)

func required[T any](arguments torch.Dict, name string) (value T) {
	option(arguments, name, &value)
	return value
}

func option[T any](arguments torch.Dict, name string, field *T) {
	value, given := arguments.Get(name)
	if !given {
		return
	}
	if t, ok := value.(*torch.Tensor); ok && reflect.TypeFor[T]() == reflect.TypeFor[[]byte]() {
		value = torch.Must(torch.ToSlice[uint8](t))
	} else if value == nil && reflect.TypeFor[T]().Kind() == reflect.Interface {
		value = torch.None[any]() // since nil would leave it out
	}
	*field = torch.Must(torch.Lookup[T](value))
}

func results(values ...any) []any { return values }

func checked(values ...any) []any {
	err, _ := values[len(values)-1].(error)
	return torch.Must(values[:len(values)-1], err)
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
	_, isBytes := value.([]byte)
	_, isOpt := value.(interface{ IsNone() bool })
	switch kind := v.Kind(); {
	case isDevice || isBytes:
		return value
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return nil
	case isOpt:
		if got := v.MethodByName("Get").Call(nil); got[1].Bool() {
			return rebuild(got[0].Interface(), replace)
		}
		return nil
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
	case kind == reflect.Struct:
		return torch.Tuple(each(v.NumField(), v.Field))
	}
	return value
}

func reportable(value any) (any, bool) {
	switch value := value.(type) {
	case *torch.Tensor:
		return nil, false
	case torch.Device:
		return value.String(), true
	case []byte:
		return torch.Must(torch.FromSlice(value)), true
	}
	return nil, reflect.ValueOf(value).Kind() == reflect.Pointer
}

func replay(steps [][3]any) []any {
	var done, reports []any
	resolve := func(value any) (any, bool) {
		if dict, ok := value.(torch.Dict); ok && len(dict) == 1 && dict[0].Key == "$ref" {
			return torch.Must(torch.Lookup[any](done, dict[0].Value.([]any)...)), true
		}
		return nil, false
	}
	for index, step := range steps {
		adapter, found := adapters[step[0].(string)]
		if !found {
			log.Fatalf("step %d: there is no adapter for %s", index, step[0])
		}
		outcome := []any{}
		err := torch.Try(func() {
			for _, result := range adapter(rebuild(step[1], resolve).(torch.Dict)) {
				outcome = append(outcome, rebuild(result, func(any) (any, bool) { return nil, false }))
			}
		})
		done = append(done, outcome)
		switch report := step[2].(bool); {
		case report && err == nil:
			reports = append(reports, rebuild(outcome, reportable))
		case report:
			reports = append(reports, map[string]string{"$error": err.Error()})
		case err != nil:
			log.Fatalf("step %d (%s): %v", index, step[0], err)
		}
	}
	return reports
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: driver PLAN RESULT_FILE")
	}
	torch.WithOrderedDicts(func() {
		steps := torch.Must(torch.Lookup[[][3]any](torch.Must(torch.LoadCheckpoint(os.Args[1]))))
		if err := torch.SaveCheckpoint(os.Args[2], replay(steps)); err != nil {
			log.Fatal(err)
		}
	})
}
