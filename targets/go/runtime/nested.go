package torch

import (
	"reflect"
	"slices"
	"unsafe"
)

// FromNested copies slices or arrays of any depth, such as a [][]float32, into a new CPU tensor.
// The innermost type must be an [Element], and gives the dtype. A lone element has no dimensions.
func FromNested(nested any) (*Tensor, error) {
	fallback, element, err := nesting(reflect.TypeOf(nested))
	if err != nil {
		return nil, blame("FromNested", err)
	}
	flat := reflect.New(reflect.SliceOf(element)).Elem()
	shape, err := nestedShape(flatten(reflect.ValueOf(nested), flat, nil), fallback)
	if err != nil {
		return nil, blame("FromNested", err)
	}
	t, err := fromHost(bytesOfSlice(flat), dtypeOf(element), shape)
	return t, blame("FromNested", err)
}

// TensorOf is [FromNested], but panics on an error, which suits a literal:
//
//	x := torch.TensorOf([][]float32{{1, 2, 3}, {4, 5, 6}})
func TensorOf(nested any) *Tensor {
	t, err := FromNested(nested)
	return Must(t, blame("TensorOf", err))
}

// ToNested copies a tensor into slices or arrays, such as a [][]float32, as Python's tolist does.
// T must have a level for each dimension, around the tensor's element type.
func ToNested[T any](t *Tensor) (nested T, err error) {
	if err := readNested(t, reflect.ValueOf(&nested).Elem()); err != nil {
		return *new(T), blame("ToNested", err)
	}
	return nested, nil
}

func readNested(t *Tensor, into reflect.Value) error {
	levels, element, err := nesting(into.Type())
	if err != nil {
		return err
	}
	shape, err := Shape(t)
	if err != nil {
		return err
	}
	if len(shape) != len(levels) {
		return errorf(KindValue, "a tensor of shape %v does not fit a %v", shape, into.Type())
	}
	length, err := hostLength(t, dtypeOf(element))
	if err != nil {
		return err
	}
	flat := reflect.MakeSlice(reflect.SliceOf(element), length, length)
	if err := copyToHost(t, dtypeOf(element), bytesOfSlice(flat)); err != nil {
		return err
	}
	return unflatten(flat, shape, into)
}

// As many dimensions as libtorch's operators take. It also ends a type that contains itself.
const deepestNesting = 64

// nesting finds the element inside a type's slices and arrays, and the length that each level's type fixes, or 0.
func nesting(nested reflect.Type) (levels []int, element reflect.Type, err error) {
	for element = nested; element != nil && len(levels) <= deepestNesting; element = element.Elem() {
		if slices.Contains(elementTypes, element) {
			return levels, element, nil
		}
		if element.Kind() != reflect.Slice && element.Kind() != reflect.Array {
			break
		}
		levels = append(levels, reflect.Zero(element).Len())
	}
	return nil, nil, errorf(KindType, "%v is not slices or arrays of one element type, as [][]float32 is", nested)
}

// flatten appends the elements of an item to flat, and the length of each list in it to lengths.
func flatten(item, flat reflect.Value, lengths []int) []int {
	if item.Type() == flat.Type().Elem() {
		flat.Set(reflect.Append(flat, item))
		return lengths
	}
	lengths = append(lengths, item.Len())
	if item.Type() == flat.Type() {
		flat.Set(reflect.AppendSlice(flat, item))
		return lengths
	}
	for i := range item.Len() {
		lengths = flatten(item.Index(i), flat, lengths)
	}
	return lengths
}

func unflatten(flat reflect.Value, shape []int, into reflect.Value) error {
	switch {
	case len(shape) == 0:
		into.Set(flat.Index(0))
		return nil
	case into.Kind() == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), shape[0], shape[0]))
	case into.Len() != shape[0]:
		return errorf(KindValue, "a dimension of size %d does not fit a %v", shape[0], into.Type())
	}
	if len(shape) == 1 {
		reflect.Copy(into, flat)
		return nil
	}
	for i := range shape[0] {
		size := flat.Len() / shape[0]
		if err := unflatten(flat.Slice(i*size, (i+1)*size), shape[1:], into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func bytesOfSlice(flat reflect.Value) []byte {
	return unsafe.Slice((*byte)(flat.UnsafePointer()), flat.Len()*int(flat.Type().Elem().Size()))
}
