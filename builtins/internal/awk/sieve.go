package awk

import (
	"strings"
	"unsafe"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// sieve passes lines in bulk, for a program whose every rule needs a pattern to match $0 first.
type sieve struct {
	filters []filter
	// lines is the part of a reader's data that may be passed, as of the given fill. It lacks the
	// last line, which END may need as $0.
	lines  []byte
	reader *reader
	fills  int
}

// filter is a pattern, and the offset of the next line that it matches when compiled as by.
type filter struct {
	*pattern
	hit int
	by  *regex.Regexp
}

func (c *compiler) sieve(rules []syntax.Rule) *sieve {
	s := new(sieve)
	for _, rule := range rules {
		first := rule.Pattern
		for and, ok := first.(*syntax.Binary); ok && and.Op == syntax.And; and, ok = first.(*syntax.Binary) {
			first = and.X
		}
		re, ok := first.(*syntax.Regex)
		if !ok || re.Typed || rule.Until != nil {
			return nil
		}
		s.filters = append(s.filters, filter{pattern: c.literalPattern(re)})
	}
	return s
}

// skip moves the main input on to the next line that may matter.
func (s *sieve) skip(m *machine) {
	r := m.current
	if r == nil || m.rs != "\n" || m.skipFile {
		return
	}
	if r != s.reader || r.fills != s.fills {
		s.reader, s.fills = r, r.fills
		whole := r.data[:max(strings.LastIndexByte(r.data, '\n'), 0)]
		s.lines = unsafe.Slice(unsafe.StringData(whole), strings.LastIndexByte(whole, '\n')+1) // only ever read
		for i := range s.filters {
			s.filters[i].by = nil
		}
	}
	next := len(s.lines)
	for i := 0; i < len(s.filters) && next > r.pos; i++ {
		f := &s.filters[i]
		if re := m.regexp(f.pattern); f.by != re || f.hit < r.pos {
			f.by = re
			if f.hit, _ = re.NextLine(s.lines, r.pos); f.hit < 0 {
				f.hit = len(s.lines)
			}
		}
		next = min(next, f.hit)
	}
	if next > r.pos {
		count := float64(bulk.Count(s.lines[r.pos:next], '\n'))
		m.nr.n, m.fnr.n, r.pos = m.nr.n+count, m.fnr.n+count, next
	}
}
