package torch

import "math"

// Float16Bits is the bit pattern of a [Float16] element. As a [Scalar] it is the number.
type Float16Bits uint16

// Float32 returns the number that the bits stand for.
func (h Float16Bits) Float32() float32 {
	exponent, fraction := int(h>>10&0x1f), float64(h&0x3ff)
	var size float64
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		size = math.Ldexp(fraction+0x400, exponent-25)
	case fraction == 0:
		size = math.Inf(1)
	default:
		size = math.NaN()
	}
	return float32(math.Copysign(size, float64(int16(h))))
}

// Bfloat16Bits is the bit pattern of a [Bfloat16] element. As a [Scalar] it is the number.
type Bfloat16Bits uint16

// Float32 returns the number that the bits stand for.
func (h Bfloat16Bits) Float32() float32 { return math.Float32frombits(uint32(h) << 16) }
