package pretty

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// maxColumns is git's bound on a width or an indent.
const maxColumns = 16 << 10

// padding is a placeholder such as %<(20,trunc).
type padding struct {
	// align is "<", ">", "><" or ">>", or empty for no padding.
	align string
	// columns is the width of the field, or with absolute the column at which it ends.
	columns  int
	absolute bool
	truncate string
}

func (x *expansion) readPadding(text string) int {
	head, rest, _ := strings.Cut(text, "(")
	inside, _, closed := strings.Cut(rest, ")")
	number, truncate, _ := strings.Cut(inside, ",")
	align, absolute := strings.CutSuffix(head, "|")
	columns, err := strconv.Atoi(strings.TrimLeft(number, " "))
	if columns < 0 && absolute {
		columns += 80
	}
	if !closed || err != nil || columns <= 0 || columns > maxColumns ||
		align != "<" && align != ">" && align != "><" && align != ">>" {
		return 0
	}
	x.padding = padding{align, columns, absolute, truncate}
	if truncate != "" && truncate != "trunc" && truncate != "ltrunc" && truncate != "mtrunc" {
		return 0
	}
	return len(head) + len(inside) + 2
}

// padded expands a placeholder, and any colours before it, into the field that is waiting.
func (x *expansion) padded(text string) int {
	pad := x.padding
	if pad.align == "" {
		return x.placeholder(text)
	}
	before := x.out
	x.out = nil
	size := x.placeholder(text)
	for last := 0; size > last && text[last] == 'C' && strings.HasPrefix(text[size:], "%"); {
		last = size + 1
		size = last + x.placeholder(text[last:])
	}
	value := string(x.out)
	if pad.absolute {
		pad.columns -= width.String(string(before[bytes.LastIndexByte(before, '\n')+1:])) + x.entry.Indent
	}
	for pad.align == ">>" && width.String(value) > pad.columns && bytes.HasSuffix(before, []byte{' '}) {
		before = before[:len(before)-1]
		pad.columns++
	}
	x.out, x.padding = pad.fit(before, value), padding{}
	return size
}

func (p padding) fit(b []byte, value string) []byte {
	spare := p.columns - width.String(value)
	switch excess := 2 - spare; {
	case spare >= 0:
	case p.truncate == "trunc":
		value = elide(value, p.columns-2, excess)
	case p.truncate == "ltrunc":
		value = elide(value, 0, excess)
	case p.truncate == "mtrunc":
		value = elide(value, p.columns/2-1, excess)
	}
	left := spare
	switch p.align {
	case "<":
		left = 0
	case "><":
		left /= 2
	}
	return message.AppendSpaces(append(message.AppendSpaces(b, left), value...), min(spare, spare-left))
}

// elide puts two dots for the characters that start in the given columns.
func elide(text string, from, count int) string {
	var kept []byte
	for column, dots := 0, ".."; text != ""; {
		size, columns := width.First(text)
		if columns > 0 && column >= from && column < from+count {
			kept, dots = append(kept, dots...), ""
		} else {
			kept = append(kept, text[:size]...)
		}
		text, column = text[size:], column+max(columns, 0)
	}
	return string(kept)
}

func (x *expansion) readWrapping(text string) int {
	inside, _, closed := strings.Cut(text, ")")
	list, opened := strings.CutPrefix(inside, "w(")
	var numbers [3]int
	fields := strings.Split(list, ",")
	if !opened || !closed || len(fields) > len(numbers) {
		return 0
	}
	for i, field := range fields {
		n, err := strconv.Atoi(strings.TrimLeft(field, " "))
		if numbers[i] = n; err != nil && field != "" || n < 0 || n > maxColumns {
			return 0
		}
	}
	x.rewrap(message.Wrapping{Width: numbers[0], First: numbers[1], Rest: numbers[2]})
	return len(inside) + 1
}

// rewrap fills the text since the last %w, and starts on the next.
func (x *expansion) rewrap(next message.Wrapping) {
	if next == x.wrapping {
		return
	}
	if x.wrapStart < len(x.out) {
		x.out = x.wrapping.Append(x.out[:x.wrapStart], string(x.out[x.wrapStart:]))
	}
	x.wrapping, x.wrapStart = next, len(x.out)
}
