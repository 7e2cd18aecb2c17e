package nn

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"atenbind/torch"
)

type forwarder interface {
	Forward(*torch.Tensor) *torch.Tensor
}

// ModuleOf returns a new module whose members are the fields of a struct, or of a pointer to one.
// It runs the struct's method Forward, if that takes one tensor and returns one.
//
// A layer is a child, and so is a struct, a slice or a map that holds layers. A tensor is a
// parameter if it requires a gradient, and otherwise a buffer. The field QProj has the key q_proj.
// The tag `torch:"name"` gives another key, and `torch:"-"` leaves a field out.
//
// The module shares the layers and tensors that the fields have now. After assigning to a field,
// call ModuleOf again. A field must not hold the result, since neither could then be collected.
func ModuleOf(model any) *Module {
	value := reflect.ValueOf(model)
	var module *Module
	if reflect.Indirect(value).Kind() == reflect.Struct {
		module = moduleOf(value, nil)
	}
	if module == nil {
		message := fmt.Sprintf("a %T is no struct that holds layers or tensors", model)
		panic(&torch.Error{Kind: torch.KindType, Operator: "nn.ModuleOf", Message: message})
	}
	return module
}

type field struct {
	key   string
	value reflect.Value
}

var (
	moduleType = reflect.TypeFor[*Module]()
	tensorType = reflect.TypeFor[*torch.Tensor]()
)

// moduleOf returns a new handle, or nil if the value holds nothing. A pointer among those that led
// here points back to a parent.
func moduleOf(value reflect.Value, parents []any) *Module {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		if value.IsNil() || value.Kind() == reflect.Pointer && slices.Contains(parents, value.Interface()) {
			return nil
		} else if value.Type() == moduleType {
			return AsModule(value.Interface().(*Module))
		} else if value.Kind() == reflect.Pointer {
			parents = append(parents, value.Interface())
		}
		value = value.Elem()
	}
	if !mayHoldLayers(value.Type(), nil) {
		return nil
	} else if !value.CanAddr() {
		copied := reflect.New(value.Type()).Elem()
		copied.Set(value)
		value = copied
	}
	if value.Kind() == reflect.Struct && value.Type().PkgPath() == moduleType.Elem().PkgPath() {
		return moduleOf(value.Field(0), parents) // a subtype
	}
	module, isEmpty := emptyModule(value)
	for _, each := range fieldsOf(value) {
		if tensor, ok := each.value.Interface().(*torch.Tensor); ok && tensor != nil {
			module.AddTensor(each.key, tensor)
			isEmpty = false
		} else if child := moduleOf(each.value, parents); child != nil {
			module.Add(each.key, child).Free()
			child.Free()
			isEmpty = false
		}
	}
	if isEmpty {
		module.Free()
		return nil
	}
	return module
}

// A layer with a forward of its own counts, even if it holds nothing.
func emptyModule(value reflect.Value) (module *Module, isEmpty bool) {
	name := value.Type().Name()
	if name == "" {
		name = "Module"
	}
	if layer, ok := value.Addr().Interface().(forwarder); ok {
		return DefineModule(name, func(self *Module) { self.SetForward(layer.Forward); self.Free() }), false
	}
	return NewModule(NewModuleOptions{Name: torch.Some(name)}), true
}

func fieldsOf(value reflect.Value) (fields []field) {
	switch value.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			fields = append(fields, field{strconv.Itoa(i), value.Index(i)})
		}
	case reflect.Map:
		for key, item := range value.Seq2() {
			fields = append(fields, field{fmt.Sprint(key), item})
		}
		slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.key, b.key) })
	case reflect.Struct:
		for i := range value.NumField() {
			declared, key := value.Type().Field(i), value.Type().Field(i).Tag.Get("torch")
			if key == "-" || !mayHoldLayers(declared.Type, nil) {
				continue
			}
			// Only through its address can a field be read that is not exported.
			item := reflect.NewAt(declared.Type, value.Field(i).Addr().UnsafePointer()).Elem()
			if key == "" {
				key = torch.Must(torch.FieldKey(declared.Name))
			}
			fields = append(fields, field{key, item})
		}
	}
	return fields
}

// This keeps the walk out of a model's tokenizer, logger and the like.
func mayHoldLayers(t reflect.Type, outer []reflect.Type) bool {
	if t == moduleType || t == tensorType || t.Implements(reflect.TypeFor[forwarder]()) ||
		reflect.PointerTo(t).Implements(reflect.TypeFor[forwarder]()) {
		return true
	} else if slices.Contains(outer, t) {
		return false
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return mayHoldLayers(t.Elem(), append(outer, t))
	case reflect.Struct:
		for i := range t.NumField() {
			if mayHoldLayers(t.Field(i).Type, append(outer, t)) {
				return true
			}
		}
	case reflect.Interface:
		_, hasForward := t.MethodByName("Forward")
		return hasForward || !slices.ContainsFunc(outer, isForeignStruct)
	}
	return false
}

// Another module's struct, such as a context, may be in use by other goroutines. So its interfaces
// are looked into only if it has a method Forward, or a field that can only be a layer.
func isForeignStruct(t reflect.Type) bool {
	_, hasForward := reflect.PointerTo(t).MethodByName("Forward")
	path := strings.TrimSuffix(t.PkgPath(), "_test") + "/"
	isOwn := path == "/" || path == "main/" || strings.HasPrefix(path, mainModule()+"/")
	return t.Kind() == reflect.Struct && !isOwn && !hasForward
}

var mainModule = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Path
	}
	return ""
})
