package printf

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// magnitude is the absolute value of a finite number: long if that is set, or else short.
type magnitude struct {
	short float64
	long  *big.Float
}

// appendDigits writes m in the style 'e' or 'f', exactly rounded.
func (m magnitude) appendDigits(b []byte, style byte, precision int) []byte {
	if m.long != nil {
		return m.long.Append(b, style, precision)
	}
	return strconv.AppendFloat(b, m.short, style, precision, 64)
}

// AppendFloat formats x for %e, %f, %g, %a and their capitals.
func (s Spec) AppendFloat(b []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return s.appendNonFinite(b, math.Signbit(x), math.IsNaN(x))
	}
	return s.appendFinite(b, math.Signbit(x), magnitude{short: math.Abs(x)})
}

// AppendLong is AppendFloat for a long double.
func (s Spec) AppendLong(b []byte, x Long) []byte {
	if x.NaN || x.IsInf() {
		return s.appendNonFinite(b, x.Signbit(), x.NaN)
	}
	if short, accuracy := x.Float64(); accuracy == big.Exact && s.Verb|0x20 != 'a' {
		return s.AppendFloat(b, short)
	}
	return s.appendFinite(b, x.Signbit(), magnitude{long: new(big.Float).Abs(x.Float)})
}

func (s Spec) appendNonFinite(b []byte, negative, nan bool) []byte {
	name := "inf"
	if nan {
		name = "nan"
	}
	s.Zero = false
	return s.finishNumber(append(s.appendSign(b, negative), name...), len(b), len(b))
}

func (s Spec) appendFinite(b []byte, negative bool, m magnitude) []byte {
	start := len(b)
	b = s.appendSign(b, negative)
	style, precision, marker := s.Verb|0x20, s.Precision, byte('e')
	if style == 'a' {
		b, marker = append(b, "0x"...), 'p'
	} else if precision < 0 {
		precision = 6
	}
	digits := len(b)
	switch style {
	case 'a':
		b = m.appendHex(b, precision)
	case 'g':
		b = m.appendShorter(b, max(precision, 1), s.Alt)
	default:
		b = m.appendDigits(b, style, precision)
	}
	if s.Alt && bytes.IndexByte(b[digits:], '.') < 0 {
		b = slices.Insert(b, mantissaEnd(b, digits, marker), '.')
	}
	return s.finishNumber(b, start, digits)
}

func mantissaEnd(b []byte, start int, marker byte) int {
	if i := bytes.IndexByte(b[start:], marker); i >= 0 {
		return start + i
	}
	return len(b)
}

// appendShorter is %g: the exponent decides the style, and zeros that end the fraction go.
func (m magnitude) appendShorter(b []byte, significant int, keepZeros bool) []byte {
	start := len(b)
	b = m.appendDigits(b, 'e', significant-1)
	end := mantissaEnd(b, start, 'e')
	if exponent, _ := strconv.Atoi(string(b[end+1:])); exponent >= -4 && exponent < significant {
		b = m.appendDigits(b[:start], 'f', significant-1-exponent)
		end = len(b)
	}
	if keepZeros || bytes.IndexByte(b[start:end], '.') < 0 {
		return b
	}
	cut := end
	for b[cut-1] == '0' {
		cut--
	}
	if b[cut-1] == '.' {
		cut--
	}
	return append(b[:cut], b[end:]...)
}

// hexParts splits m as glibc does: one digit before the point and 15 after, and a power of two.
func (m magnitude) hexParts() (mantissa uint64, exponent int) {
	if m.long != nil && m.long.Sign() != 0 {
		scaled := new(big.Float)
		exponent = max(m.long.MantExp(nil), minLongExponent)
		mantissa, _ = scaled.SetMantExp(m.long, LongBits-exponent).Uint64()
		return mantissa, exponent - 4
	}
	bits := math.Float64bits(m.short)
	mantissa, exponent = bits<<12>>4, int(bits>>52)
	switch {
	case bits == 0:
		return 0, 0
	case exponent == 0:
		return mantissa, -1022
	}
	return mantissa | 1<<60, exponent - 1023
}

func (m magnitude) appendHex(b []byte, precision int) []byte {
	const places = 15
	mantissa, exponent := m.hexParts()
	if precision >= 0 && precision < places {
		unit := uint64(1) << (4 * (places - precision))
		rest := mantissa & (unit - 1)
		mantissa -= rest
		if rest > unit/2 || rest == unit/2 && mantissa&unit != 0 {
			if mantissa += unit; mantissa == 0 {
				mantissa, exponent = 1<<60, exponent+4
			}
		}
	}
	digits := string(Spec{Verb: 'x', Precision: places + 1}.AppendUint(nil, mantissa))
	fraction := strings.TrimRight(digits[1:], "0")
	b = append(b, digits[0])
	if fraction != "" || precision > 0 {
		b = appendRepeat(append(append(b, '.'), fraction...), '0', precision-len(fraction))
	}
	return Spec{Verb: 'd', Plus: true, Precision: -1}.AppendInt(append(b, 'p'), int64(exponent))
}
