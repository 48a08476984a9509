package awk

import (
	"runtime"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// reader cuts a stream into records.
type reader struct {
	in    *command.Reader
	data  string
	pos   int // data[pos:] is unread
	ended bool
	fills int // how many times data has been replaced
}

// fill adds to the unread data, and reports whether there was more.
func (r *reader) fill() bool {
	if r.ended {
		return false
	}
	want := 1
	if unread := len(r.data) - r.pos; unread > command.BufferSize {
		want = unread // a long record doubles, so that it is copied few times
	}
	r.in.Peek(want)
	chunk := r.in.Chunk()
	if r.ended = len(chunk) == 0; r.ended {
		return false
	}
	kept := min(r.pos, 1) // one byte that was read stays, so that "^" in RS matches only at the start
	r.data, r.pos = r.data[r.pos-kept:]+string(chunk), kept
	r.fills++
	// A guest's collector cannot preempt. Without a turn here, a cycle that these blocks start would
	// last for many of them, and every pointer written meanwhile would pay for it.
	if len(chunk) == command.BufferSize {
		runtime.Gosched()
	}
	return true
}

// read returns the next record, and sets RT.
func (m *machine) read(r *reader) (string, bool) {
	if len(m.rs) == 1 {
		rest := r.data[r.pos:]
		if n := strings.IndexByte(rest, m.rs[0]); n >= 0 {
			r.pos += n + 1
			m.terminator.s = m.rs
			return rest[:n], true
		}
	}
	for {
		start, end := m.findTerminator(r)
		// A terminator of no fixed length may go on in what is yet to be read.
		if (start < 0 || end == len(r.data) && len(m.rs) != 1) && r.fill() {
			continue
		}
		if r.pos == len(r.data) {
			return "", false
		}
		if start < 0 {
			if start, end = len(r.data), len(r.data); m.rs == "" && r.data[end-1] == '\n' {
				start--
			}
		}
		record := r.data[r.pos:start]
		m.terminator.value, r.pos = textValue(r.data[start:end]), end
		return record, true
	}
}

// findTerminator returns the bounds in r.data of what ends the next record, or -1.
func (m *machine) findTerminator(r *reader) (start, end int) {
	if m.recordPattern != nil {
		return m.findNonEmpty(m.recordPattern, r.data, r.pos)
	}
	separator := m.rs
	if m.rs == "" {
		separator, r.pos = "\n\n", afterNewlines(r.data, r.pos)
	}
	n := strings.Index(r.data[r.pos:], separator)
	switch start = r.pos + n; {
	case n < 0:
		return -1, -1
	case m.rs == "":
		return start, afterNewlines(r.data, start)
	}
	return start, start + 1
}

func afterNewlines(s string, i int) int { return len(s) - len(strings.TrimLeft(s[i:], "\n")) }
