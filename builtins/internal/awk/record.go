package awk

import (
	"math"
	"strconv"
)

// record is $0 with its fields, which are found only as far as they are asked for.
type record struct {
	whole   value
	source  string // what spans point into
	spans   []span
	unsplit int // where splitting goes on, or done

	// Once a field is assigned, edits replaces spans, and whole is stale until it is next needed.
	edits         []value
	edited, stale bool
}

func (m *machine) setRecord(v value) {
	m.whole, m.source = v, v.s
	m.spans, m.unsplit, m.edited, m.stale = m.spans[:0], 0, false, false
}

// splitTo finds the first n fields, or as many as there are.
func (m *machine) splitTo(n int) {
	if m.unsplit != done {
		m.spans, m.unsplit = m.fieldSplitter.split(m, m.spans, m.source, m.unsplit, n)
	}
}

func (m *machine) fieldCount() int {
	if m.edited {
		return len(m.edits)
	}
	m.splitTo(math.MaxInt)
	return len(m.spans)
}

func (m *machine) wholeText() string {
	if m.stale {
		m.rebuild()
	}
	return m.source
}

func (m *machine) field(i int) value {
	switch {
	case i == 0:
		m.wholeText()
		return m.whole
	case i < 0:
		m.fatal("attempt to access field " + strconv.Itoa(i))
	case m.edited:
		if i <= len(m.edits) {
			return m.edits[i-1]
		}
		return value{kind: input}
	}
	return inputValue(m.fieldText(i))
}

// fieldText is field for a string.
func (m *machine) fieldText(i int) string {
	if m.edited || i <= 0 {
		return m.text(m.field(i))
	}
	if i > len(m.spans) {
		if m.unsplit == done {
			return ""
		}
		if m.spans, m.unsplit = m.fieldSplitter.split(m, m.spans, m.source, m.unsplit, i); i > len(m.spans) {
			return ""
		}
	}
	return m.spans[i-1].of(m.source)
}

func (m *machine) setField(i int, v value) {
	if i == 0 {
		m.setRecord(v)
		m.source = m.text(v)
		return
	}
	m.extend(i)
	m.edits[i-1], m.stale = v, true
}

func (m *machine) setFieldCount(n int) {
	m.extend(n)
	m.edits, m.stale = m.edits[:n], true
}

// extend readies at least n fields for assignment.
func (m *machine) extend(n int) {
	if !m.edited {
		m.splitTo(math.MaxInt)
		m.edits, m.edited = m.edits[:0], true
		for _, s := range m.spans {
			m.edits = append(m.edits, inputValue(s.of(m.source)))
		}
	}
	for len(m.edits) < n {
		m.edits = append(m.edits, value{kind: input})
	}
}

func (m *machine) rebuild() {
	mark := len(m.buf)
	for i, v := range m.edits {
		if i > 0 {
			m.buf = append(m.buf, m.outputFieldSeparator...)
		}
		m.buf = append(m.buf, m.text(v)...)
	}
	m.source = m.pop(mark)
	m.whole, m.stale = textValue(m.source), false
}
