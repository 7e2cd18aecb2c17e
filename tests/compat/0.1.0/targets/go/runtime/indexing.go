package torch

// A Span is Python's start:stop:step, as an index for [At]. The zero Span is the whole dimension.
type Span struct{ start, stop, step any }

type ellipsis string

// Indices for [At], besides integers, bools, tensors, []int and other spans.
var (
	Whole    Span                   // :
	NewAxis  any                    // None
	Ellipsis any  = ellipsis("...") // ...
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
func At(self *Tensor, indices ...any) (*Tensor, error) { return indexGet(self, indices) }

// At is [At], but panics on an error.
func (t *Tensor) At(indices ...any) *Tensor { return Must(At(t, indices...)) }

// SetAt is Python's self[indices] = value, for a tensor or a [Scalar].
func SetAt(self *Tensor, value any, indices ...any) error { return indexSet(self, indices, value) }

// SetAt is [SetAt], but panics on an error.
func (t *Tensor) SetAt(value any, indices ...any) { check(SetAt(t, value, indices...)) }
