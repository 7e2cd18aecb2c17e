package torch

import "cmp"

// Python's operators. Each side is a tensor or a [Scalar], and at least one is a tensor.

func operate(name string, apply func(string, any, any) (*Tensor, error), left any, symbol string, right any) (*Tensor, error) {
	if err := cmp.Or(checkNumber(left), checkNumber(right)); err != nil {
		return nil, blame(name, err)
	}
	t, err := apply(symbol, left, right)
	return t, blame(name, err)
}

// Plus is Python's left + right, where one side may be a number and not a tensor.
func Plus(left, right any) (*Tensor, error) { return operate("Plus", arithmetic, left, "+", right) }

// Plus is Python's t + other, for a tensor or a number. It panics on an error.
func (t *Tensor) Plus(other any) *Tensor { return Must(Plus(t, other)) }

// Minus is Python's left - right, where one side may be a number and not a tensor.
func Minus(left, right any) (*Tensor, error) { return operate("Minus", arithmetic, left, "-", right) }

// Minus is Python's t - other, for a tensor or a number. It panics on an error.
func (t *Tensor) Minus(other any) *Tensor { return Must(Minus(t, other)) }

// Times is Python's left * right, where one side may be a number and not a tensor.
func Times(left, right any) (*Tensor, error) { return operate("Times", arithmetic, left, "*", right) }

// Times is Python's t * other, for a tensor or a number. It panics on an error.
func (t *Tensor) Times(other any) *Tensor { return Must(Times(t, other)) }

// DividedBy is Python's left / right, where one side may be a number and not a tensor.
func DividedBy(left, right any) (*Tensor, error) {
	return operate("DividedBy", arithmetic, left, "/", right)
}

// DividedBy is Python's t / other, for a tensor or a number. It panics on an error.
func (t *Tensor) DividedBy(other any) *Tensor { return Must(DividedBy(t, other)) }

// Modulo is Python's left % right, where one side may be a number and not a tensor.
func Modulo(left, right any) (*Tensor, error) { return operate("Modulo", arithmetic, left, "%", right) }

// Modulo is Python's t % other, for a tensor or a number. It panics on an error.
func (t *Tensor) Modulo(other any) *Tensor { return Must(Modulo(t, other)) }

// RaisedTo is Python's left ** right, where one side may be a number and not a tensor.
func RaisedTo(left, right any) (*Tensor, error) {
	return operate("RaisedTo", arithmetic, left, "**", right)
}

// RaisedTo is Python's t ** other, for a tensor or a number. It panics on an error.
func (t *Tensor) RaisedTo(other any) *Tensor { return Must(RaisedTo(t, other)) }

// EqualTo is Python's t == other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) EqualTo(other any) *Tensor { return Must(operate("EqualTo", compare, t, "==", other)) }

// NotEqualTo is Python's t != other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) NotEqualTo(other any) *Tensor {
	return Must(operate("NotEqualTo", compare, t, "!=", other))
}

// LessThan is Python's t < other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) LessThan(other any) *Tensor {
	return Must(operate("LessThan", compare, t, "<", other))
}

// AtMost is Python's t <= other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) AtMost(other any) *Tensor { return Must(operate("AtMost", compare, t, "<=", other)) }

// GreaterThan is Python's t > other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) GreaterThan(other any) *Tensor {
	return Must(operate("GreaterThan", compare, t, ">", other))
}

// AtLeast is Python's t >= other, element by element, for a tensor or a number. It panics on an error.
func (t *Tensor) AtLeast(other any) *Tensor { return Must(operate("AtLeast", compare, t, ">=", other)) }
