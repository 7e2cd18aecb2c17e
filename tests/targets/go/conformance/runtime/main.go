// The loop of the conformance driver. It calls the typed functions and methods by reflection,
// which checks each value against their declared types.
package main

import (
	"errors"
	"log"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"atenbind/torch"
)

type adapter struct {
	function, method                      any
	receiver, required, defaulted, fields string // the lists are separated by spaces
}

func call(name string, arguments ...any) []any {
	return torch.Must(torch.CallOperator("conformance::"+name, arguments))
}

// option converts to an Opt[T], and tells whether that is the type.
func option[T any](value any, to reflect.Type) (reflect.Value, bool) {
	if to != reflect.TypeFor[torch.Opt[T]]() {
		return reflect.Value{}, false
	}
	if value == nil {
		return reflect.ValueOf(torch.None[T]()), true
	}
	return reflect.ValueOf(torch.Some(convert(value, reflect.TypeFor[T]()).Interface().(T))), true
}

func convert(value any, to reflect.Type) reflect.Value {
	options := []func(any, reflect.Type) (reflect.Value, bool){
		option[bool], option[int], option[float64], option[string], option[torch.Device],
		option[torch.ScalarType], option[torch.Layout], option[torch.MemoryFormat], option[torch.Reduction],
	}
	for _, option := range options {
		if converted, ok := option(value, to); ok {
			return converted
		}
	}
	switch {
	case value == nil:
		return reflect.Zero(to)
	case to == reflect.TypeFor[*torch.Generator]():
		value = torch.Must(torch.NewGenerator(value.(int)))
	case to == reflect.TypeFor[*torch.Storage]():
		value = value.(*torch.Tensor).Storage()
	case to == reflect.TypeFor[*torch.Stream]():
		value = torch.Must(torch.CurrentStream(value.(torch.Device)))
	case to.Kind() == reflect.Slice:
		list := reflect.MakeSlice(to, 0, 0)
		for _, item := range value.([]any) {
			list = reflect.Append(list, convert(item, to.Elem()))
		}
		return list
	}
	return reflect.ValueOf(value).Convert(to)
}

func (a adapter) run(arguments map[string]any, asMethod bool) (results []any) {
	function, names := reflect.ValueOf(a.function), strings.Fields(a.required)
	if asMethod {
		function = reflect.ValueOf(a.method)
		names = append([]string{a.receiver}, slices.DeleteFunc(names, func(name string) bool { return name == a.receiver })...)
	}
	var in []reflect.Value
	for i, name := range names {
		in = append(in, convert(arguments[name], function.Type().In(i)))
	}
	for i, name := range strings.Fields(a.defaulted) {
		value, given := arguments[name]
		if !given {
			continue
		}
		if len(in) == len(names) {
			in = append(in, reflect.New(function.Type().In(len(names)).Elem()).Elem())
		}
		field := in[len(names)].FieldByName(strings.Fields(a.fields)[i])
		field.Set(convert(value, field.Type()))
	}
	for _, out := range function.Call(in) {
		results = append(results, out.Interface())
	}
	if asMethod {
		return results
	}
	err, _ := results[len(results)-1].(error)
	return torch.Must(results[:len(results)-1], err)
}

func step(name string, arguments map[string]any, style int) {
	a, ok := adapters[name]
	if !ok {
		call("report_error", torch.KindLoad, "no adapter")
		return
	}
	var results []any
	var failure *torch.Error
	if errors.As(torch.Try(func() { results = a.run(arguments, a.method != nil && style%2 == 1) }), &failure) {
		call("report_error", failure.Kind, failure.Message)
	} else {
		call("report", results)
	}
}

func main() {
	runtime.LockOSThread()
	if err := torch.LoadLibrary(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	for more := true; more; {
		torch.WithScope(func(torch.Scope) {
			next := call("next")
			if more = next[0] != ""; more {
				step(next[0].(string), next[1].(map[string]any), next[2].(int))
			}
		})
	}
	os.Exit(call("finish")[0].(int))
}
