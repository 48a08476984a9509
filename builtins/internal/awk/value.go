package awk

import (
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

// kind is the type of a value.
type kind uint8

const (
	untyped    kind = iota // never used, so it may yet become an array
	unassigned             // both "" and 0
	number
	text
	input // text from outside, which compares as a number if it looks like one
	regexText
)

// value is a scalar. Only a number has n, and only the kinds from text on have s.
type value struct {
	s    string
	n    float64
	kind kind
}

func numberValue(n float64) value { return value{n: n, kind: number} }

func textValue(s string) value { return value{s: s, kind: text} }

func inputValue(s string) value { return value{s: s, kind: input} }

// cell is a variable or an element. An array's has the kind untyped.
type cell struct {
	value
	array *array
}

func (c *cell) isArray() bool { return c.array != nil && !c.array.tentative }

func (v value) number() float64 {
	if v.kind < text {
		return v.n
	}
	return toNumber(v.s)
}

// numeric returns v's number, and whether v compares as one.
func (v value) numeric() (float64, bool) {
	if v.kind == input {
		return scanNumber(v.s)
	}
	return v.n, v.kind < text
}

func (v value) isTrue() bool {
	if n, ok := v.numeric(); ok {
		return n != 0
	}
	return v.s != ""
}

func toNumber(s string) float64 {
	n, _ := scanNumber(s)
	return n
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// scanNumber reads the number at the start of s, and reports whether s holds nothing else.
func scanNumber(s string) (n float64, whole bool) {
	i := 0
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	if i == len(s) || s[i] > '9' {
		return 0, false
	}
	sign := s[i]
	signed := sign == '+' || sign == '-'
	if signed {
		i++
	}
	n, size := syntax.Decimal(s[i:])
	if size == 0 {
		switch word := strings.TrimRight(s[i:], " \t\n\r"); {
		case signed && strings.EqualFold(word, "inf"):
			n, size = math.Inf(1), 3
		case signed && strings.EqualFold(word, "nan"):
			n, size = math.NaN(), 3
		default:
			return 0, false
		}
	}
	if sign == '-' {
		n = math.Copysign(n, -1)
	}
	for i += size; i < len(s) && isSpace(s[i]); {
		i++
	}
	return n, i == len(s)
}

// toInt truncates n, within bounds that leave room for sums. NaN gives the least.
func toInt(n float64) int {
	const bound = 1 << 53
	switch {
	case n >= bound:
		return bound
	case n > -bound:
		return int(n)
	}
	return -bound
}

func (m *machine) text(v value) string {
	if v.kind != number {
		return v.s
	}
	return m.numberText(v.n)
}

func (m *machine) numberText(n float64) string {
	m.digits = m.appendNumber(m.digits[:0], n, m.convertFormat)
	return m.intern(m.digits)
}

// appendNumber uses f, which is CONVFMT or OFMT, unless n is whole.
func (m *machine) appendNumber(b []byte, n float64, f *format) []byte {
	switch {
	case n > -1e18 && n < 1e18 && n == float64(int64(n)):
		return strconv.AppendInt(b, int64(n), 10)
	case !isFinite(n):
		return append(b, nonFiniteText(n)...)
	case n == math.Trunc(n):
		return strconv.AppendFloat(b, n, 'f', 0, 64)
	case f == nil:
		return strconv.AppendFloat(b, n, 'g', 6, 64)
	}
	return m.appendFormat(b, f, []value{numberValue(n)})
}

func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

func nonFiniteText(n float64) string {
	sign := "+"
	if math.Signbit(n) {
		sign = "-"
	}
	if math.IsNaN(n) {
		return sign + "nan"
	}
	return sign + "inf"
}

// order is the outcome of a comparison, or a set of them.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	unordered
)

func orderNumbers(a, b float64) order {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

func (m *machine) compareTexts(a, b string) int {
	if m.ignoreCase {
		a, b = m.changeCase(a, false), m.changeCase(b, false)
	}
	return strings.Compare(a, b)
}

func (m *machine) orderTexts(a, b string) order { return less << (m.compareTexts(a, b) + 1) }

func (m *machine) orderValues(a, b value) order {
	if x, ok := a.numeric(); ok {
		if y, ok := b.numeric(); ok {
			return orderNumbers(x, y)
		}
	}
	return m.orderTexts(m.text(a), m.text(b))
}
