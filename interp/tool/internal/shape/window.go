// Package shape cuts a command's output to what a model should see. Its writers take any amount in
// bounded memory, never fail, and never cut through a character.
package shape

import (
	"bytes"
	"unicode/utf8"
)

// Window is a writer that keeps the two ends of a stream.
type Window struct {
	headSize, tailSize int

	head, tail []byte // tail has more than tailSize bytes, if the stream does
	size       int64
	newlines   int
}

// NewWindow returns a Window that keeps the first head and the last tail bytes.
func NewWindow(head, tail int) *Window { return &Window{headSize: head, tailSize: tail} }

func (w *Window) Write(b []byte) (int, error) {
	w.size += int64(len(b))
	w.newlines += bytes.Count(b, []byte{'\n'})
	w.head = append(w.head, first(b, w.headSize-len(w.head))...)
	keep := w.tailSize + 1 // one more, to tell whether the tail starts a line
	end := last(b, keep)
	if len(w.tail)+len(end) > 2*keep || len(end) < len(b) {
		w.tail = w.tail[:copy(w.tail, last(w.tail, keep-len(end)))]
	}
	w.tail = append(w.tail, end...)
	return len(b), nil
}

// Size returns the length of the stream.
func (w *Window) Size() int64 { return w.size }

// Lines counts the stream's lines, with any unfinished one.
func (w *Window) Lines() int { return w.newlines + unfinished(w.tail) }

// Cut is a stream with some of it left out.
type Cut struct {
	Head, Tail []byte
	// Omitted counts the bytes between the two.
	Omitted int64
}

// Shown counts the bytes that are kept.
func (c Cut) Shown() int { return len(c.Head) + len(c.Tail) }

// Bytes returns the ends that the Window kept. A stream that fits is all in Head.
func (w *Window) Bytes() Cut { return w.ends(w.headSize, w.tailSize) }

func (w *Window) ends(head, tail int) Cut {
	c := Cut{Head: first(w.head, head)}
	if rest := w.size - int64(len(c.Head)); rest <= int64(tail) {
		return Cut{Head: append(bytes.Clone(c.Head), last(w.tail, int(rest))...)}
	}
	c.Head, c.Tail = wholeAtEnd(c.Head), Last(w.tail, tail)
	c.Omitted = w.size - int64(c.Shown())
	return c
}

// WholeLines is like Bytes for ends no longer than the Window's. It cuts between lines, unless an
// end holds no whole line.
func (w *Window) WholeLines(head, tail int) Cut {
	c := w.ends(head, tail)
	if c.Omitted == 0 {
		return c
	}
	if i := bytes.LastIndexByte(c.Head, '\n'); i >= 0 {
		c.Head = c.Head[:i+1]
	}
	withPrevious := last(w.tail, len(c.Tail)+1)
	if i := bytes.IndexByte(withPrevious, '\n'); i >= 0 && i < len(c.Tail) {
		c.Tail = withPrevious[i+1:]
	}
	c.Omitted = w.size - int64(c.Shown())
	return c
}

// LastLines returns the stream's last n lines, with equal ends of them if they exceed limit bytes.
// Omitted does not count earlier lines. If the n lines begin before the Window's tail, only their
// end is kept, and all before it is counted.
func (w *Window) LastLines(n, limit int) Cut {
	start := len(w.tail) + unfinished(w.tail) - 1
	for ; n > 0 && start >= 0; n-- {
		start = bytes.LastIndexByte(w.tail[:start], '\n')
	}
	if start < 0 && int64(len(w.tail)) < w.size {
		end := Last(w.tail, min(limit, w.tailSize))
		return Cut{Tail: end, Omitted: w.size - int64(len(end))}
	}
	lines := w.tail[start+1:]
	if len(lines) <= limit {
		return Cut{Head: lines}
	}
	c := Cut{Head: First(lines, limit-limit/2), Tail: Last(lines, limit/2)}
	c.Omitted = int64(len(lines) - c.Shown())
	return c
}

// CountLines counts the lines of b, with any unfinished one.
func CountLines(b []byte) int { return bytes.Count(b, []byte{'\n'}) + unfinished(b) }

func unfinished(b []byte) int {
	if len(b) > 0 && b[len(b)-1] != '\n' {
		return 1
	}
	return 0
}

func first(b []byte, n int) []byte { return b[:min(n, len(b))] }
func last(b []byte, n int) []byte  { return b[max(0, len(b)-n):] }

// First returns the whole characters in the first n bytes of b.
func First(b []byte, n int) []byte {
	if len(b) <= n {
		return b
	}
	return wholeAtEnd(b[:n])
}

// Last returns the whole characters in the last n bytes of b.
func Last(b []byte, n int) []byte {
	start := max(0, len(b)-n)
	for skipped := 0; 0 < start && start < len(b) && !utf8.RuneStart(b[start]) && skipped < utf8.UTFMax-1; skipped++ {
		start++
	}
	return b[start:]
}

// wholeAtEnd drops an unfinished character from the end of b.
func wholeAtEnd(b []byte) []byte {
	for back := 1; back < utf8.UTFMax && back <= len(b); back++ {
		if end := last(b, back); utf8.RuneStart(end[0]) && !utf8.FullRune(end) {
			return b[:len(b)-back]
		}
	}
	return b
}
