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

var (
	own       = &torch.Error{Message: "$raise"}
	innermost torch.Scope
	tasks     []chan [2][]any
)

func inScope(body func()) {
	defer func(outer torch.Scope) { innermost = outer }(innermost)
	torch.WithScope(func(scope torch.Scope) { innermost = scope; body() })
}

func start(count int, name string, arguments map[string]any) int {
	done := make(chan [2][]any, 1)
	go func() {
		var results, messages []any
		for style := range count {
			var failure *torch.Error
			err := torch.Try(func() { results = adapters[name].run(arguments, style) })
			if errors.As(err, &failure) && !slices.Contains(messages, any(failure.Message)) {
				messages = append(messages, failure.Message)
			}
		}
		done <- [2][]any{results, messages}
	}()
	tasks = append(tasks, done)
	return len(tasks) - 1
}

func init() {
	offer[func()]()
	offer[map[string]any]()
	for name, action := range map[string]adapter{
		"echo":           {function: func(value any) any { return value }, required: "value"},
		"free":           {function: func(object any) { object.(interface{ Free() }).Free() }, required: "object"},
		"keep":           {function: func(t *torch.Tensor) { innermost.Keep(t) }, required: "object"},
		"unscope":        {function: func(t *torch.Tensor) { t.Unscope() }, required: "object"},
		"start":          {function: start, required: "count name arguments"},
		"join":           {function: func(task int) ([]any, []any) { done := <-tasks[task]; return done[0], done[1] }, required: "task"},
		"collect":        {function: torch.Collect},
		"scope":          {function: inScope, required: "body"},
		"no_grad":        {function: torch.NoGrad, required: "body"},
		"enable_grad":    {function: torch.EnableGrad, required: "body"},
		"inference_mode": {function: torch.InferenceMode, required: "body"},
		"autocast":       {function: torch.Autocast, required: "device_type dtype body"},
		"no_autocast":    {function: torch.NoAutocast, required: "device_type body"},
	} {
		adapters["$"+name] = action
	}
}

func call(name string, arguments ...any) []any {
	return torch.Must(torch.CallOperator("conformance::"+name, arguments))
}

func (a adapter) run(arguments map[string]any, style int) []any {
	function, names := reflect.ValueOf(a.function), strings.Fields(a.required)
	if a.function == nil || a.method != nil && style%2 == 1 {
		function = reflect.ValueOf(a.method)
		names = append([]string{a.receiver}, slices.DeleteFunc(names, func(name string) bool { return name == a.receiver })...)
	}
	signature := function.Type()
	var in []reflect.Value
	for i, name := range names {
		in = append(in, convert(arguments[name], signature.In(i)))
	}
	for i, name := range strings.Fields(a.defaulted) {
		value, given := arguments[name]
		if !given {
			continue
		}
		if len(in) == len(names) {
			in = append(in, reflect.New(signature.In(len(names)).Elem()).Elem())
		}
		field := in[len(names)].FieldByName(strings.Fields(a.fields)[i])
		field.Set(convert(value, field.Type()))
	}
	results := values(function.Call(in))
	if last := len(results) - 1; last >= 0 && signature.Out(last) == reflect.TypeFor[error]() {
		err, _ := results[last].(error)
		return torch.Must(results[:last], err)
	}
	return results
}

func step(name string, arguments map[string]any, style int) {
	a, ok := adapters[name]
	if !ok {
		call("report_error", torch.KindLoad, "no adapter")
		return
	}
	var results []any
	var failure *torch.Error
	if errors.As(torch.Try(func() { results = a.run(arguments, style) }), &failure) {
		call("report_error", failure.Kind, failure.Message)
	} else {
		call("report", reported(results, arguments["$hold"] != nil))
	}
}

// loop makes the calls that the kit asks for, until it ends the run or a callback.
func loop() any {
	for {
		next := call("next")
		name, arguments := next[0].(string), torch.Must(torch.Lookup[map[string]any](resolved(next[1])))
		switch name {
		case "", "$return":
			return arguments["value"]
		case "$raise":
			panic(own)
		}
		step(name, arguments, next[2].(int))
	}
}

func serve(token int, arguments []any) any {
	call("report_callback", token, reported(arguments, true))
	return loop()
}

func main() {
	runtime.LockOSThread()
	if err := torch.LoadLibrary(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	loop()
	os.Exit(call("finish")[0].(int))
}
