package awk

import (
	"bytes"
	"math"
	"strings"
	"unsafe"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// sieve passes lines in bulk, for a program whose every rule needs to find something in the record first.
type sieve struct {
	filters []filter
	// lines is the part of a reader's data that may be passed, as of the given fill. It lacks the
	// last line, which END may need as $0.
	lines  []byte
	reader *reader
	fills  int
	// misses counts the tries in a row that passed nothing, and rest the records until the next.
	misses, rest int
}

// filter is a pattern that $0 must match, or else the literals of which it must hold one.
type filter struct {
	*pattern
	needles bulk.Needles
	// hit is the offset of the next line that passes, if known, with IGNORECASE as in folded.
	hit           int
	known, folded bool
}

func (c *compiler) sieve(rules []syntax.Rule) *sieve {
	s := new(sieve)
	for _, rule := range rules {
		if rule.Until != nil || !s.require(c, rule.Pattern) {
			return nil
		}
	}
	return s
}

// require adds filters, and reports whether the condition is false, with no effect, of a line that passes none.
func (s *sieve) require(c *compiler, condition syntax.Expr) bool {
	switch x := condition.(type) {
	case *syntax.Regex:
		if !x.Typed {
			s.filters = append(s.filters, filter{pattern: c.literalPattern(x)})
		}
		return !x.Typed
	case *syntax.Binary:
		switch x.Op {
		case syntax.And:
			return s.require(c, x.X)
		case syntax.Or:
			return s.require(c, x.X) && s.require(c, x.Y)
		}
		needles := c.needlesOfField(x)
		s.filters = append(s.filters, filter{needles: needles})
		return len(needles) > 0
	}
	return false
}

// needlesOfField returns what a record must hold for the like of $1 == "text" or $2 ~ /text/ to be true.
func (c *compiler) needlesOfField(x *syntax.Binary) bulk.Needles {
	field, ok := x.X.(*syntax.Field)
	if !ok {
		return nil
	}
	if n, ok := field.Index.(*syntax.Number); !ok || n.Value < 0 || n.Value > math.MaxInt32 {
		return nil
	}
	if text, ok := x.Y.(*syntax.String); ok && x.Op == syntax.Equal && text.Value != "" {
		return bulk.Needles(nil).With(text.Value[:min(len(text.Value), bulk.MaxNeedle)], false)
	}
	if re, ok := x.Y.(*syntax.Regex); ok && x.Op == syntax.Match {
		return c.literalPattern(re).exact.Needles()
	}
	return nil
}

// next returns the offset of the first line of lines[from:] that may pass.
func (f *filter) next(m *machine, lines []byte, from int) int {
	if f.pattern != nil {
		if start, _ := m.regexp(f.pattern).NextLine(lines, from); start >= 0 {
			return start
		}
	} else if m.ignoreCase {
		return from
	} else if at, _ := bulk.IndexAny(lines[from:], f.needles); at >= 0 {
		return from + bytes.LastIndexByte(lines[from:from+at], '\n') + 1
	}
	return len(lines)
}

// skip moves the main input on to the next line that may matter.
func (s *sieve) skip(m *machine) {
	const patience, restingRecords = 8, 64
	r := m.current
	if s.rest > 0 || r == nil || m.rs != "\n" || m.skipFile {
		s.rest = max(s.rest-1, 0)
		return
	}
	if r != s.reader || r.fills != s.fills {
		s.reader, s.fills = r, r.fills
		whole := r.data[:max(strings.LastIndexByte(r.data, '\n'), 0)]
		s.lines = unsafe.Slice(unsafe.StringData(whole), strings.LastIndexByte(whole, '\n')+1) // only ever read
		for i := range s.filters {
			s.filters[i].known = false
		}
	}
	next := len(s.lines)
	for i := 0; i < len(s.filters) && next > r.pos; i++ {
		f := &s.filters[i]
		if !f.known || f.folded != m.ignoreCase || f.hit < r.pos {
			f.hit, f.known, f.folded = f.next(m, s.lines, r.pos), true, m.ignoreCase
		}
		next = min(next, f.hit)
	}
	if next > r.pos {
		count := float64(bulk.Count(s.lines[r.pos:next], '\n'))
		m.nr.n, m.fnr.n, r.pos, s.misses = m.nr.n+count, m.fnr.n+count, next, 0
	} else if s.misses++; s.misses >= patience {
		s.rest = restingRecords
	}
}
