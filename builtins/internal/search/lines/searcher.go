package lines

import (
	"bytes"
	"math"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// Matcher finds lines. A regex.Regexp is one.
type Matcher interface {
	// NextLine returns the bounds, without the last terminator, of the next run of matching lines
	// in b[from:], or -1 and -1.
	NextLine(b []byte, from int) (start, end int)
}

// Line is a line, or a Matcher's run of lines, to print. It holds only during the call.
type Line struct {
	Block      []byte
	Start, End int   // in Block, without the terminator
	Number     int64 // only if Searcher.Numbers is set
	Offset     int64
	Selected   bool // not just context
	Follows    bool // it comes straight after the last line printed
	Trailing   bool // it is context after a selected line
}

// Text returns the line without its terminator.
func (l *Line) Text() []byte { return l.Block[l.Start:l.End] }

// Verdict is what a Printer made of a line.
type Verdict uint8

// The verdicts.
const (
	Printed Verdict = iota
	Withheld
	Stop
)

// Printer receives lines in order.
type Printer interface{ Print(l *Line) Verdict }

// Searcher selects lines from the blocks of one input after another.
type Searcher struct {
	Matcher       Matcher
	Terminator    byte
	Invert        bool
	Numbers       bool
	Before, After int
	PassThrough   bool // every line is context, until Limit is reached

	// Printer is nil if lines are only to be counted. Limit is how many to select.
	// Both may change between blocks.
	Printer Printer
	Limit   int64

	progress
	line Line
	held []byte // the last lines of earlier blocks that were not printed, at most Before
}

// progress is the state of the search of one input.
type progress struct {
	// Count is the number of selected lines.
	Count int64
	// Consumed is the offset of the end of the last of those.
	Consumed int64

	block     []byte
	base      int64 // the offset of block
	printed   int64 // the offset of the end of the last line printed
	started   bool  // whether there is one
	stopped   bool
	pending   int // lines of trailing context still due
	heldLines int
	counted   int   // how much of block is reflected in newlines
	newlines  int64 // terminators so far
}

// Reset prepares for a new input.
func (s *Searcher) Reset() { s.progress, s.held = progress{}, s.held[:0] }

// Searched returns the number of bytes that have been fed.
func (s *Searcher) Searched() int64 { return s.base }

// Feed searches the next block of whole lines, and reports whether it wants more.
func (s *Searcher) Feed(block []byte, last bool) bool {
	s.block, s.counted = block, 0
	s.passOn()
	for at := 0; at < len(block) && s.wantsMore(); {
		start, end := s.Matcher.NextLine(block, at)
		if start < 0 {
			start, end = len(block), len(block)
		}
		if s.Invert {
			s.selectAll(at, start)
		} else if start < len(block) {
			s.selectLine(start, end)
		}
		at = end + 1
	}
	if s.Printer != nil {
		s.printTrailing(len(block))
		if !last {
			s.number(len(block))
			s.hold()
		}
	}
	s.base += int64(len(block))
	return !last && (s.wantsMore() || s.pending > 0 && s.Printer != nil && !s.stopped)
}

func (s *Searcher) passOn() {
	if s.PassThrough && s.wantsMore() {
		s.pending = math.MaxInt
	}
}

func (s *Searcher) wantsMore() bool { return s.Count < s.Limit && !s.stopped }

func (s *Searcher) lineEnd(b []byte, start int) int {
	if n := bulk.IndexByte(b[start:], s.Terminator); n >= 0 {
		return start + n
	}
	return len(b)
}

// selectAll selects each line of block[from:to].
func (s *Searcher) selectAll(from, to int) {
	if s.Printer == nil && from < to && s.Limit-s.Count > int64(to-from) {
		s.Count += int64(bulk.Count(s.block[from:to-1], s.Terminator)) + 1
		return
	}
	for from < to && s.wantsMore() {
		end := s.lineEnd(s.block, from)
		s.selectLine(from, end)
		from = end + 1
	}
}

func (s *Searcher) selectLine(start, end int) {
	if s.Printer != nil {
		if s.pending > 0 {
			s.printTrailing(start)
		}
		if s.Before > 0 {
			s.printLeading(start)
		}
		s.print(start, end, true)
		s.pending = s.After
	}
	s.Count++
	s.passOn()
	s.Consumed = s.base + int64(min(end+1, len(s.block)))
}

// unprinted returns the offset in block of the first line after those printed.
func (s *Searcher) unprinted() int { return int(max(s.printed-s.base, 0)) }

func (s *Searcher) printTrailing(limit int) {
	for ; s.pending > 0 && !s.stopped && s.unprinted() < limit; s.pending-- {
		start := s.unprinted()
		if s.print(start, s.lineEnd(s.block, start), false); s.unprinted() == start {
			s.pending = 1 // Nothing is printed past a line that was withheld.
		}
	}
}

// back returns the start of the line that lies up to n lines before b[at], but not before floor,
// and how many lines that is.
func (s *Searcher) back(b []byte, floor, at, n int) (start, count int) {
	for ; count < n && at > floor; count++ {
		at = floor + bytes.LastIndexByte(b[floor:at-1], s.Terminator) + 1
	}
	return at, count
}

func (s *Searcher) printLeading(selected int) {
	start, count := s.back(s.block, s.unprinted(), selected, s.Before)
	if s.printed <= s.base {
		s.printHeld(s.Before - count)
	}
	for start < selected {
		end := s.lineEnd(s.block, start)
		s.print(start, end, false)
		start = end + 1
	}
}

func (s *Searcher) printHeld(n int) {
	start, count := s.back(s.held, 0, len(s.held), n)
	for ; count > 0; count-- {
		end := s.lineEnd(s.held, start)
		s.line = Line{Block: s.held, Start: start, End: end, Offset: s.base - int64(len(s.held)-start)}
		s.line.Number = s.number(0) - int64(count)
		s.deliver()
		start = end + 1
	}
	s.held, s.heldLines = s.held[:0], 0
}

// hold keeps the lines that a selected line in a later block may need before it.
func (s *Searcher) hold() {
	start, count := s.back(s.block, s.unprinted(), len(s.block), s.Before)
	if start > 0 {
		s.held, s.heldLines = s.held[:0], 0
	}
	for s.heldLines += count; s.heldLines > s.Before; s.heldLines-- {
		s.held = s.held[s.lineEnd(s.held, 0)+1:]
	}
	s.held = append(s.held, s.block[start:]...)
}

// number returns the number of the line at block[at].
func (s *Searcher) number(at int) int64 {
	switch {
	case !s.Numbers:
	case at > s.counted:
		s.newlines += int64(bulk.Count(s.block[s.counted:at], s.Terminator))
	case at < s.counted:
		s.newlines -= int64(bulk.Count(s.block[at:s.counted], s.Terminator))
	}
	s.counted = at
	return s.newlines + 1
}

func (s *Searcher) print(start, end int, selected bool) {
	l := &s.line
	l.Block, l.Start, l.End, l.Selected, l.Trailing = s.block, start, end, selected, s.pending > 0
	l.Number, l.Offset = s.number(start), s.base+int64(start)
	s.deliver()
}

func (s *Searcher) deliver() {
	if s.stopped {
		return
	}
	l := &s.line
	l.Follows = s.started && l.Offset == s.printed
	switch s.Printer.Print(l) {
	case Printed:
		s.printed, s.started = l.Offset+int64(min(l.End+1, len(l.Block))-l.Start), true
	case Stop:
		s.stopped = true
	case Withheld:
	}
}
