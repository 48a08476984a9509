package value

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/itchyny/gojq"
)

// Float returns a number as a float64.
func Float(v Value) (float64, bool) { return gojq.ToFloat64(v) }

// Integer returns n in its smallest form.
func Integer(n *big.Int) Value {
	if n.IsInt64() {
		return int(n.Int64())
	}
	return n
}

// ParseNumber reads what C's strtod would, but for hexadecimal. An integer keeps all its digits.
func ParseNumber(text []byte) (Value, bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	n, whole := 0, len(digits) > 0
	for _, c := range digits {
		n, whole = 10*n+int(c-'0'), whole && c-'0' <= 9
	}
	switch {
	case whole && len(digits) > 18:
		exact, _ := new(big.Int).SetString(string(text), 10)
		return Integer(exact), true
	case whole && !negative:
		return n, true
	case whole && n != 0:
		return -n, true
	case bytes.ContainsAny(text, "xX_"):
		return nil, false
	}
	f, err := strconv.ParseFloat(string(text), 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// maxZeros is how many zeros jq writes at the end of a number before it uses an exponent.
const maxZeros = 15

// appendNumber writes the shortest text that reads back as v, and so all the digits of a big integer.
func appendNumber(b []byte, v Value) []byte {
	start := len(b)
	switch n := v.(type) {
	case int:
		b = strconv.AppendInt(b, int64(n), 10)
	case *big.Int:
		b = n.Append(b, 10)
	default:
		f, _ := Float(v)
		return appendFloat(b, f)
	}
	if len(b)-start <= maxZeros+1 {
		return b
	}
	const exactDigits = 15 // any decimal of so many digits survives a float64
	significant := len(bytes.TrimRight(b[start:], "0"))
	if f, _ := Float(v); significant <= exactDigits && !math.IsInf(f, 0) {
		return appendFloat(b[:start], f)
	}
	return b
}

func appendFloat(b []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(b, "null"...)
	}
	f = max(min(f, math.MaxFloat64), -math.MaxFloat64)
	size := math.Abs(f)
	if size < 1e-4 && size != 0 {
		return strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	plain := strconv.AppendFloat(b, f, 'f', -1, 64)
	if size >= 1e16 && len(plain)-len(bytes.TrimRight(plain, "0")) > maxZeros {
		return strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	return plain
}
