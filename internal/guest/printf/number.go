package printf

import (
	"math"
	"math/big"
	"math/bits"
	"strings"
)

// LongBits is the precision of a [Long].
const LongBits = 64

// The exponents of normal long doubles, as big.Float counts them.
const (
	minLongExponent = -16381
	maxLongExponent = 16384
)

// Long is x86's long double, in which printf, seq, numfmt and sort -g compute. Its extra bits show
// in results as plain as that of "%.2f".
type Long struct {
	*big.Float
	NaN bool // and then Float gives only the sign
}

// NewLong returns a zero that rounds as a long double does when it receives a result.
func NewLong() Long { return Long{Float: new(big.Float).SetPrec(LongBits)} }

// ParseLong is strtold: it reads the longest number at the start of text, and returns its length,
// which is 0 if there is none. One out of range is rounded to infinity or toward zero.
func ParseLong(text string) (x Long, n int, inRange bool) {
	x, inRange = NewLong(), true
	start, negative := skipSign(text)
	switch rest := text[start:]; {
	case hasPrefixFold(rest, "infinity"):
		x.SetInf(false)
		n = len("infinity")
	case hasPrefixFold(rest, "inf"):
		x.SetInf(false)
		n = len("inf")
	case hasPrefixFold(rest, "nan"):
		x.NaN, n = true, len("nan")
	default:
		if n = floatLength(rest); n == 0 {
			return x, 0, true
		}
		inRange = x.parse(rest[:n])
	}
	if negative {
		x.Neg(x.Float)
	}
	return x, start + n, inRange
}

// parse sets x to an unsigned number whose syntax is known to be right.
func (x Long) parse(number string) (inRange bool) {
	_, _, err := x.Parse(number, 0)
	if err != nil { // the exponent is too long for package big
		x.SetPrec(LongBits).SetInt64(0)
		if !strings.Contains(number, "-") {
			x.SetInf(false)
		}
		return false
	}
	switch exponent := x.MantExp(nil); {
	case exponent > maxLongExponent || x.IsInf():
		x.SetInf(false)
		return false
	case exponent < minLongExponent:
		x.SetPrec(uint(max(LongBits+exponent-minLongExponent, 0))).SetPrec(LongBits)
		return false
	}
	return true
}

// floatLength measures the unsigned decimal or hexadecimal number at the start of text.
func floatLength(text string) int {
	if hasPrefixFold(text, "0x") {
		if n := floatLengthIn(text[2:], 16, 'p'); n > 0 {
			return 2 + n
		}
	}
	return floatLengthIn(text, 10, 'e')
}

func floatLengthIn(text string, base int, marker byte) int {
	n := skipDigits(text, 0, base)
	if n < len(text) && text[n] == '.' {
		if n = skipDigits(text, n+1, base); n == 1 {
			return 0
		}
	}
	if n == 0 || n+1 >= len(text) || text[n]|0x20 != marker {
		return n
	}
	exponent := n + 1
	if text[exponent] == '+' || text[exponent] == '-' {
		exponent++
	}
	if end := skipDigits(text, exponent, 10); end > exponent {
		return end
	}
	return n
}

// parseInteger is strtoimax, or strtoumax if not signed, with base 0.
func parseInteger(text string, signed bool) (value uint64, n int, inRange bool) {
	start, negative := skipSign(text)
	base := 10
	if rest := text[start:]; len(rest) > 2 && hasPrefixFold(rest, "0x") && digitValue(rest[2]) < 16 {
		start, base = start+2, 16
	} else if strings.HasPrefix(rest, "0") {
		base = 8
	}
	if n = skipDigits(text, start, base); n == start {
		return 0, 0, true
	}
	limit := uint64(math.MaxUint64)
	if signed {
		if limit = math.MaxInt64; negative {
			limit++
		}
	}
	for _, c := range []byte(text[start:n]) {
		high, low := bits.Mul64(value, uint64(base))
		if value = low + uint64(digitValue(c)); high != 0 || value < low || value > limit {
			return limit, n, false
		}
	}
	if negative {
		value = -value
	}
	return value, n, true
}

// skipSign returns the offset after any white space and sign.
func skipSign(text string) (i int, negative bool) {
	for i < len(text) && (text[i] == ' ' || text[i] >= '\t' && text[i] <= '\r') {
		i++
	}
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		return i + 1, text[i] == '-'
	}
	return i, false
}

func skipDigits(text string, i, base int) int {
	for i < len(text) && digitValue(text[i]) < base {
		i++
	}
	return i
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
