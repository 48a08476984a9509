package shape

import (
	"io"
	"slices"
	"unicode/utf8"
)

// Text is a writer that passes on valid UTF-8, in whole characters. It spells a NUL, and each byte
// that is not UTF-8, as \xNN. Call Flush at the end.
type Text struct {
	To io.Writer
	// Columns, unless it is zero, is how many characters of a line pass. An ellipsis stands for the rest.
	Columns int
	// LinesCut counts the lines that were longer.
	LinesCut int

	column       int
	pending, buf []byte
}

func (t *Text) Write(b []byte) (int, error) {
	all := b
	if len(t.pending) > 0 {
		all = slices.Concat(t.pending, b)
	}
	whole := wholeAtEnd(all)
	t.pass(whole)
	t.pending = append(t.pending[:0], all[len(whole):]...)
	return len(b), nil
}

// Flush passes on the bytes of an unfinished character.
func (t *Text) Flush() {
	t.pass(t.pending)
	t.pending = nil
}

func (t *Text) pass(b []byte) {
	const hex = "0123456789abcdef"
	out := t.buf[:0]
	for len(b) > 0 {
		c, size := b[0], 1
		if c >= utf8.RuneSelf {
			_, size = utf8.DecodeRune(b)
		}
		if t.column++; c == '\n' {
			t.column = 0
		}
		switch over := t.column - t.Columns; {
		case t.Columns > 0 && over > 1:
		case t.Columns > 0 && over == 1:
			out = append(out, "…"...)
			t.LinesCut++
		case size > 1:
			out = append(out, b[:size]...)
		case c == 0 || c >= utf8.RuneSelf:
			out = append(out, '\\', 'x', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
		b = b[size:]
	}
	if t.buf = out; len(out) > 0 {
		_, _ = t.To.Write(out) // like this writer, it does not fail
	}
}
