// Package printf formats values as C's printf does, and runs the printf and echo commands of bash
// and of GNU coreutils.
package printf

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Spec is one directive, such as "%-8.3f". Its methods append one value each, and trust that Verb
// suits the value's type.
type Spec struct {
	Left, Plus, Space, Alt, Zero, Group bool // the flags - + space # 0 '

	Width     int
	Precision int // negative if there is none
	// StarWidth and StarPrecision ask for a value from the arguments; see SetWidth.
	StarWidth, StarPrecision bool
	// Verb is the conversion's letter, or 0 if the format ended before one.
	Verb byte
}

// ParseSpec reads the directive at the start of format, which begins after the "%", and returns its
// length. It skips the size modifiers, and takes whatever byte comes next for the verb.
func ParseSpec(format string) (s Spec, n int) {
	for n < len(format) && s.setFlag(format[n]) {
		n++
	}
	s.Width, s.StarWidth, n = readCount(format, n)
	s.Precision = -1
	if n < len(format) && format[n] == '.' {
		s.Precision, s.StarPrecision, n = readCount(format, n+1)
	}
	for n < len(format) && strings.IndexByte("hjlLtz", format[n]) >= 0 {
		n++
	}
	if n < len(format) {
		s.Verb = format[n]
		n++
	}
	return s, n
}

func (s *Spec) setFlag(c byte) bool {
	switch c {
	case '-':
		s.Left = true
	case '+':
		s.Plus = true
	case ' ':
		s.Space = true
	case '#':
		s.Alt = true
	case '0':
		s.Zero = true
	case '\'':
		s.Group = true // which does nothing in the C locales
	default:
		return false
	}
	return true
}

func readCount(format string, i int) (count int, star bool, end int) {
	if i < len(format) && format[i] == '*' {
		return 0, true, i + 1
	}
	for ; i < len(format) && digitValue(format[i]) < 10; i++ {
		count = min(count*10+int(format[i]-'0'), math.MaxInt32)
	}
	return count, false, i
}

// SetWidth applies the argument of a "*", where a negative one aligns to the left.
func (s *Spec) SetWidth(width int) {
	if width < 0 {
		s.Left, width = true, -width
	}
	s.Width = width
}

// AppendString formats text as %s does, counting bytes.
func (s Spec) AppendString(b []byte, text string) []byte {
	text = s.clip(text)
	return s.AppendPadded(b, text, len(text))
}

// AppendPadded pads text, which the caller has cut to the precision and found to be length long.
func (s Spec) AppendPadded(b []byte, text string, length int) []byte {
	if s.Left {
		return appendRepeat(append(b, text...), ' ', s.Width-length)
	}
	return append(appendRepeat(b, ' ', s.Width-length), text...)
}

func (s Spec) clip(text string) string {
	if s.Precision >= 0 && s.Precision < len(text) {
		return text[:s.Precision]
	}
	return text
}

// AppendInt formats n for %d and %i. For the other integer verbs it takes n's bits as unsigned.
func (s Spec) AppendInt(b []byte, n int64) []byte {
	if s.Verb != 'd' && s.Verb != 'i' {
		return s.AppendUint(b, uint64(n))
	}
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	return s.appendInteger(s.appendSign(b, n < 0), len(b), magnitude, 10)
}

// AppendUint formats n for %u, %o, %x and %X.
func (s Spec) AppendUint(b []byte, n uint64) []byte {
	start, base := len(b), 10
	switch s.Verb {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if s.Alt && n != 0 {
			b = append(b, "0x"...)
		}
	}
	return s.appendInteger(b, start, n, base)
}

// appendInteger finishes a field that begins at start and has its sign or prefix.
func (s Spec) appendInteger(b []byte, start int, n uint64, base int) []byte {
	digits := len(b)
	if n != 0 || s.Precision != 0 {
		b = strconv.AppendUint(b, n, base)
	}
	b = insertRepeat(b, digits, '0', s.Precision-(len(b)-digits))
	if base == 8 && s.Alt && (len(b) == digits || b[digits] != '0') {
		b = insertRepeat(b, digits, '0', 1)
	}
	s.Zero = s.Zero && s.Precision < 0
	return s.finishNumber(b, start, digits)
}

func (s Spec) appendSign(b []byte, negative bool) []byte {
	switch {
	case negative:
		return append(b, '-')
	case s.Plus:
		return append(b, '+')
	case s.Space:
		return append(b, ' ')
	}
	return b
}

// finishNumber gives the number in b[start:] its case and its width. Zeros go in at digits.
func (s Spec) finishNumber(b []byte, start, digits int) []byte {
	if s.Verb <= 'Z' {
		for i := start; i < len(b); i++ {
			if b[i] >= 'a' {
				b[i] -= 'a' - 'A'
			}
		}
	}
	switch missing := s.Width - (len(b) - start); {
	case missing <= 0:
		return b
	case s.Left:
		return appendRepeat(b, ' ', missing)
	case s.Zero:
		return insertRepeat(b, digits, '0', missing)
	default:
		return insertRepeat(b, start, ' ', missing)
	}
}

func appendRepeat(b []byte, c byte, n int) []byte { return insertRepeat(b, len(b), c, n) }

func insertRepeat(b []byte, at int, c byte, n int) []byte {
	if n <= 0 {
		return b
	}
	b = slices.Grow(b, n)[:len(b)+n]
	copy(b[at+n:], b[at:])
	for i := range n {
		b[at+i] = c
	}
	return b
}

// digitValue returns the value of a digit in any base up to 16, or else 16.
func digitValue(c byte) int {
	switch {
	case c >= '0' && c <= '9':
		return int(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return 16
}
