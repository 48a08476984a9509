package sed

import (
	"bytes"
	"math"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// skipper paces the attempts to pass lines in bulk, which are wasted where every line needs a cycle.
type skipper struct {
	wait, pause int
}

const (
	longestPause = 64
	endless      = math.MaxInt64
)

// stretch is a run of lines, from the next one on, that the program treats alike: each is only
// printed or only dropped, and none changes any state.
type stretch struct {
	lines int64 // at most this many, or endless
	end   int   // and no further in the block than this
	// watchful says that the stretch depends on the text, and so says nothing of later blocks.
	watchful bool
	prints   int
	// lastPattern is the last that each of its lines is tested against.
	lastPattern *pattern
}

// skipAhead passes the lines that need no cycle of their own.
func (e *editor) skipAhead() {
	if e.wait > 0 {
		e.wait--
		return
	}
	e.pause = min(2*e.pause+1, longestPause)
	for !e.unbuffered && (e.offset < len(e.block) || e.nextBlock()) {
		s := stretch{lines: endless, end: len(e.block)}
		if !e.plan(&s) || !e.pass(&s) {
			break
		}
		if e.pause = 0; e.offset < len(e.block) {
			break
		}
	}
	e.wait = e.pause / 2
}

// plan follows the program as the next line would, and shortens s to the lines that must take the
// same path. It reports false if that path does more than print, or no line is sure to take it.
func (e *editor) plan(s *stretch) bool {
	code := e.prog.code
	for pc := 0; pc < len(code); {
		in := &code[pc]
		pc++
		selected := e.foresee(in, s) != in.negated
		switch {
		case !selected && in.name == '{', selected && (in.name == 'b' || in.name == 'T') && in.number >= pc:
			pc = in.number
		case !selected, in.name == '{', in.name == 't':
		case in.name == 's':
			e.untilMatch(in.subst.pattern, s)
		case in.name == 'p':
			s.prints++
		case in.name == 'd':
			return s.lines > 0 && s.end > e.offset && s.prints <= 1
		default:
			return false
		}
		if s.lines <= 0 || s.end <= e.offset {
			return false
		}
	}
	if !e.quiet {
		s.prints++
	}
	return s.prints <= 1
}

// foresee is selects for all the lines of s, which it ends before the answer or the range changes.
func (e *editor) foresee(in *instruction, s *stretch) bool {
	switch {
	case in.from.kind == noAddress:
		return true
	case in.to.kind == noAddress:
		e.until(&in.from, s)
	case in.state == rangeOpen && in.to.isCounted():
		s.lines = min(s.lines, in.lastLine-e.line-1)
		return true
	case in.state == rangeOpen:
		e.until(&in.to, s)
		return true
	case in.from.kind != atLine:
		e.until(&in.from, s)
	case in.state == rangeWaiting:
		s.lines = min(s.lines, in.from.line-e.line-1)
	}
	return false
}

// until ends s before the next line that a selects.
func (e *editor) until(a *address, s *stretch) {
	switch {
	case a.kind == atMatch:
		e.untilMatch(a.pattern, s)
	case a.kind == atLastLine:
		s.watchful = true
		s.end = min(s.end, bytes.LastIndexByte(e.block[:len(e.block)-1], e.delimiter)+1)
	case a.line > e.line:
		s.lines = min(s.lines, a.line-e.line-1)
	case a.kind == atStep:
		s.lines = min(s.lines, a.step-(e.line-a.line)%a.step-1)
	}
}

func (e *editor) untilMatch(p *pattern, s *stretch) {
	if p == nil {
		// Testing the same lines against the same pattern again would add nothing.
		if s.lastPattern == nil {
			s.lines = 0
		}
		return
	}
	if p.block != e.blocks || p.hit < e.offset {
		p.block = e.blocks
		if p.hit, _ = p.NextLine(e.block, e.offset); p.hit < 0 {
			p.hit = len(e.block)
		}
	}
	s.end, s.watchful, s.lastPattern = min(s.end, p.hit), true, p
}

// pass prints or drops the part of s that is in the block, and reports whether there was any.
func (e *editor) pass(s *stretch) bool {
	if s.lines == endless && !s.watchful && s.prints == 0 {
		e.dropFile()
		return true
	}
	text := e.block[e.offset:s.end]
	if text[len(text)-1] != e.delimiter { // a last line without its delimiter is left to a cycle
		text = text[:bytes.LastIndexByte(text, e.delimiter)+1]
	}
	if len(text) == 0 {
		return false
	}
	if e.prog.countsLines {
		size, lines := firstLines(text, e.delimiter, s.lines)
		text = text[:size]
		e.line += lines
	}
	if s.prints > 0 {
		e.out.settle()
		e.out.w.Write(text)
	}
	if s.lastPattern != nil {
		e.lastPattern = s.lastPattern
	}
	e.offset += len(text)
	return true
}

// firstLines measures up to limit lines at the start of text. It counts in bulk by windows that grow
// until one holds the last line, and then shrink, so its cost follows the size of its answer.
func firstLines(text []byte, delimiter byte, limit int64) (size int, lines int64) {
	const smallest = 128
	for window := int(min(limit, int64(len(text)))) * 16; window >= smallest && size < len(text); {
		end := min(size+window, len(text))
		if n := int64(bulk.Count(text[size:end], delimiter)); lines+n < limit {
			size, lines = end, lines+n
			window = int(min(2*int64(window), (limit-lines)*64))
		} else {
			window /= 4
		}
	}
	for ; lines < limit && size < len(text); lines++ {
		size += bytes.IndexByte(text[size:], delimiter) + 1
	}
	return size, lines
}
