package value

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Palette holds the colors, as terminal codes, of null, false, true, numbers, strings, arrays and objects.
type Palette [7]string

// DefaultPalette returns jq's colors.
func DefaultPalette() *Palette {
	return &Palette{"1;30", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39"}
}

const keyColor = "34;1"

func (p *Palette) color(v Value) string {
	switch v := v.(type) {
	case nil:
		return p[0]
	case bool:
		if v {
			return p[2]
		}
		return p[1]
	case string:
		return p[4]
	case Array:
		return p[5]
	case Object:
		return p[6]
	}
	return p[3]
}

// Encoder writes values as JSON.
type Encoder struct {
	Order *Order
	// Indent is one level of indentation. With none, a value takes one line.
	Indent          string
	SortKeys, ASCII bool
	Colors          *Palette // nil for none

	buf []byte
	// spill takes the text whenever there is much of it. It may be nil.
	spill io.Writer
}

// JSON returns v on one line.
func (o *Order) JSON(v Value) string {
	e := Encoder{Order: o}
	e.value(v, 0)
	return string(e.buf)
}

// Encode writes v to w, which is to keep any error.
func (e *Encoder) Encode(w io.Writer, v Value) {
	e.spill = w
	e.value(v, 0)
	e.flush()
}

func (e *Encoder) flush() {
	_, _ = e.spill.Write(e.buf)
	e.buf = e.buf[:0]
}

func (e *Encoder) paint(color string) {
	if e.Colors != nil {
		e.buf = append(append(append(e.buf, "\x1b["...), color...), 'm')
	}
}

func (e *Encoder) value(v Value, depth int) {
	var color string
	if e.Colors != nil {
		color = e.Colors.color(v)
		e.paint(color)
	}
	switch v := v.(type) {
	case nil:
		e.buf = append(e.buf, "null"...)
	case bool:
		e.buf = strconv.AppendBool(e.buf, v)
	case string:
		e.string(v)
	case Array:
		e.array(v, depth, color)
	case Object:
		e.object(v, depth, color)
	default:
		e.buf = appendNumber(e.buf, v)
	}
	e.paint("0")
}

// separate starts the nth item of a container.
func (e *Encoder) separate(n, depth int) {
	if e.spill != nil && len(e.buf) > 32<<10 {
		e.flush()
	}
	if n > 0 {
		e.buf = append(e.buf, ',')
	}
	if e.Indent != "" {
		e.buf = append(e.buf, '\n')
		for range depth {
			e.buf = append(e.buf, e.Indent...)
		}
	}
}

func (e *Encoder) close(bracket byte, items, depth int, color string) {
	if items > 0 {
		e.separate(0, depth)
		e.paint(color)
	}
	e.buf = append(e.buf, bracket)
}

func (e *Encoder) array(a Array, depth int, color string) {
	e.buf = append(e.buf, '[')
	for i, v := range a {
		e.separate(i, depth+1)
		e.value(v, depth+1)
		e.paint(color)
	}
	e.close(']', len(a), depth, color)
}

func (e *Encoder) object(o Object, depth int, color string) {
	keys := e.Order.Keys(o)
	if e.SortKeys {
		keys = SortedKeys(o)
	}
	e.buf = append(e.buf, '{')
	for i, key := range keys {
		e.separate(i, depth+1)
		e.paint("0")
		e.paint(keyColor)
		e.string(key)
		e.paint("0")
		e.paint(color)
		if e.buf = append(e.buf, ':'); e.Indent != "" {
			e.buf = append(e.buf, ' ')
		}
		e.paint("0")
		e.value(o[key], depth+1)
		e.paint(color)
	}
	e.close('}', len(o), depth, color)
}

// The characters that have an escape of one letter, and those letters.
const (
	escaped       = "\"\\\b\f\n\r\t/"
	escapeLetters = `"\bfnrt/`
)

func (e *Encoder) string(s string) {
	b, start, ascii := e.buf, 0, e.ASCII
	b = append(b, '"')
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' && (c < 0x7f || c > 0x7f && !ascii) {
			continue
		}
		b = append(b, s[start:i]...)
		r, size := utf8.DecodeRuneInString(s[i:])
		if n := strings.IndexByte(escaped, c); n >= 0 {
			b = append(b, '\\', escapeLetters[n])
		} else if high, low := utf16.EncodeRune(r); r > 0xffff {
			b = appendUnit(appendUnit(b, high), low)
		} else {
			b = appendUnit(b, r)
		}
		start = i + size
		i = start - 1
	}
	e.buf = append(append(b, s[start:]...), '"')
}

func appendUnit(b []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(b, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
