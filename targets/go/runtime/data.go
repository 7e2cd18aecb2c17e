package torch

import (
	"reflect"
	"slices"
	"unsafe"
)

// An Element is a Go type that has a dtype. That of int is [Int64].
type Element interface {
	bool | int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 |
		Float16Bits | Bfloat16Bits | float32 | float64 | complex64 | complex128
}

var elementTypes = typesOf(false, 0, int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0),
	Float16Bits(0), Bfloat16Bits(0), float32(0), float64(0), complex64(0), complex128(0))

func typesOf(values ...any) (types []reflect.Type) {
	for _, value := range values {
		types = append(types, reflect.TypeOf(value))
	}
	return types
}

func dtypeFor[T Element]() ScalarType { return dtypeOf(reflect.TypeFor[T]()) }

func dtypeOf(element reflect.Type) ScalarType {
	switch element {
	case reflect.TypeFor[int]():
		return Int64
	case reflect.TypeFor[Float16Bits]():
		return Float16
	case reflect.TypeFor[Bfloat16Bits]():
		return Bfloat16
	}
	// The rest have Go's own names. One that this libtorch lacks is -1, which the shim refuses.
	return ScalarType(slices.Index(scalarTypeNames, element.Name()))
}

func bytesOf[T Element](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(*new(T))))
}

// FromSlice copies row-major data into a new CPU tensor. With no shape, it has one dimension.
func FromSlice[T Element](data []T, shape ...int) (*Tensor, error) {
	if shape == nil {
		shape = []int{len(data)}
	}
	t, err := fromHost(bytesOf(data), dtypeFor[T](), shape)
	return t, blame("FromSlice", err)
}

// FromValue makes a CPU tensor that has no dimensions.
func FromValue[T Element](value T) (*Tensor, error) {
	t, err := fromHost(bytesOf([]T{value}), dtypeFor[T](), nil)
	return t, blame("FromValue", err)
}

// ToSlice copies out the values of a tensor in row-major order. T must be its element type.
func ToSlice[T Element](t *Tensor) ([]T, error) {
	length, err := hostLength(t, dtypeFor[T]())
	if err != nil {
		return nil, blame("ToSlice", err)
	}
	data := make([]T, length)
	if err := CopyToSlice(t, data); err != nil {
		return nil, blame("ToSlice", err)
	}
	return data, nil
}

// CopyToSlice is [ToSlice] into the start of a buffer.
func CopyToSlice[T Element](t *Tensor, buffer []T) error {
	return blame("CopyToSlice", copyToHost(t, dtypeFor[T](), bytesOf(buffer)))
}

// ToValue returns the only element of a tensor. T must be its element type.
func ToValue[T Element](t *Tensor) (T, error) {
	value := make([]T, 1)
	length, err := hostLength(t, dtypeFor[T]())
	if err == nil && length != 1 {
		err = errorf(KindValue, "the tensor has %d elements, not one", length)
	}
	if err == nil {
		err = CopyToSlice(t, value)
	}
	return value[0], blame("ToValue", err)
}

// ItemFloat is Python's float(t), for a tensor of one element and of any real dtype. It panics on an error.
func (t *Tensor) ItemFloat() float64 { return itemOf("ItemFloat", onlyReal, t) }

// ItemInt is Python's int(t), which drops a fraction. It panics on an error.
func (t *Tensor) ItemInt() int { return itemOf("ItemInt", onlyInteger, t) }

// ItemBool is Python's bool(t). It panics on an error.
func (t *Tensor) ItemBool() bool { return itemOf("ItemBool", onlyTruth, t) }

func itemOf[T any](name string, read func(*Tensor) (T, error), t *Tensor) T {
	item, err := read(t)
	return Must(item, blame(name, err))
}

// String prints a tensor much as Python does.
func (t *Tensor) String() string {
	text, err := ToText(t)
	if err != nil {
		return "tensor(invalid: " + err.Error() + ")"
	}
	return text
}
