package torch

import (
	"cmp"
	"iter"
)

// A Span is Python's start:stop:step, as an index for [At]. The zero Span is the whole dimension.
type Span struct{ start, stop, step any }

type ellipsis string

type newAxis struct{}

// Indices for [At], besides integers, bools, tensors, other spans, and slices of integers or bools,
// which may be nested.
var (
	// Whole is Python's colon, which takes all of a dimension.
	Whole Span
	// NewAxis is Python's None, which adds a dimension of size 1.
	NewAxis any = newAxis{}
	// Ellipsis is Python's three dots, which stand for as many whole dimensions as are needed.
	Ellipsis any = ellipsis("...")
)

// Between is start:stop.
func Between(start, stop int) Span { return Span{start: start, stop: stop} }

// From is start:.
func From(start int) Span { return Span{start: start} }

// Until is :stop.
func Until(stop int) Span { return Span{stop: stop} }

// Step returns the span that takes every step-th element of s.
func (s Span) Step(step int) Span { return Span{s.start, s.stop, step} }

// At is Python's self[indices].
func At(self *Tensor, indices ...any) (*Tensor, error) {
	if err := checkIndices(indices); err != nil {
		return nil, blame("At", err)
	}
	t, err := indexGet(self, indices)
	return t, blame("At", err)
}

// At is [At], but panics on an error.
func (t *Tensor) At(indices ...any) *Tensor { return Must(At(t, indices...)) }

// SetAt is Python's self[indices] = value, for a tensor or a [Scalar].
func SetAt(self *Tensor, value any, indices ...any) error {
	err := cmp.Or(checkIndices(indices), checkNumber(value))
	if err == nil {
		err = indexSet(self, indices, value)
	}
	return blame("SetAt", err)
}

// SetAt is [SetAt], but panics on an error.
func (t *Tensor) SetAt(value any, indices ...any) { check(SetAt(t, value, indices...)) }

// Rows yields the index and a view of each slice along the first dimension, as Python's
// enumerate(t) does. It panics on an error, as for a tensor with no dimensions.
func (t *Tensor) Rows() iter.Seq2[int, *Tensor] {
	return func(yield func(int, *Tensor) bool) {
		rows, err := rowsOf(t)
		for i, row := range Must(rows, blame("Rows", err)) {
			if !yield(i, row) {
				return
			}
		}
	}
}

// The shim would take each of these for an index of another meaning.
func checkIndices(indices []any) error {
	for _, index := range indices {
		switch index.(type) {
		case int, Span: // much quicker to rule out than an interface
		case nil, error, optional: // as in x.At(f()), where f also returns an error
			return errorf(KindType, "%v is no index: NewAxis adds an axis, and Must drops a function's error", index)
		case Tuple, enum:
			return errorf(KindType, "a %T is no index", index)
		}
	}
	return nil
}
