package grep

import (
	"math"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// blockSize is how much GNU grep reads at a time, and so looks through for NULs before it prints.
const blockSize = 96 << 10

// search is one run of grep over its files.
type search struct {
	*grep
	p        *command.Proc
	queue    *lines.Queue
	input    *lines.Input
	searcher lines.Searcher
	printer  printer

	output    abi.Stat
	discarded bool // standard output is /dev/null
	ancestors []abi.Stat
	found     bool
}

func newSearch(c *grep, p *command.Proc, re *regex.Regexp) *search {
	s := &search{grep: c, p: p}
	terminator := byte('\n')
	if c.regex.NulLines {
		terminator = 0
	}
	if c.before == unset {
		c.before = c.context
	}
	if c.after == unset {
		c.after = c.context
	}
	if s.output, _ = p.Fstat(abi.Stdout); s.output.Mode.Type() == abi.ModeChar {
		null, err := p.Stat("/dev/null")
		s.discarded = err == nil && null.SameFile(&s.output)
	}
	if c.quiet || s.discarded {
		c.list = listNone
	}
	c.count = c.count && !c.quiet && !s.discarded && c.list == listNone
	var needles bulk.Needles
	if !c.invert && !c.count && c.list != listNonMatching && !s.output.Mode.IsRegular() { // else a file without a match matters too
		needles = re.Needles()
	}
	s.queue = lines.NewQueue(p, needles, func(path string) bool {
		s.read(path, true)
		return true
	})
	s.input = lines.NewInput(p, blockSize, terminator)
	s.searcher = lines.Searcher{
		Matcher: re, Terminator: terminator, Invert: c.invert, Numbers: c.numbers,
		Before: max(c.before, 0), After: max(c.after, 0),
	}
	s.printer = printer{
		grep: c, out: p.Out, re: re, terminator: terminator,
		names:     c.naming == nameAlways || c.naming == nameIfSeveral && len(p.Args) > 1,
		separates: (c.before != unset || c.after != unset) && !c.noGroupSeparator,
		checkUTF8: c.binary != binaryAsText && !c.regex.Bytes,
	}
	if c.color {
		s.printer.palette = readPalette(p)
	}
	return s
}

// firstSuffices reports whether all that matters of a file is whether it has a selected line.
func (s *search) firstSuffices() bool { return s.quiet || s.discarded || s.list != listNone }

func (s *search) printsLines() bool { return !s.firstSuffices() && !s.count }

func (s *search) file(fd abi.FD, name string, regular bool) {
	if s.printsLines() && !s.prepareToPrint(fd, name) {
		return
	}
	s.printer.name, s.printer.withheld = name, false
	s.input.Reset(fd, regular)
	count, hidden := s.scan()
	if s.input.Err != nil {
		s.report(name, s.input.Err.Error())
	}
	if s.found = s.found || count > 0; s.found && s.quiet {
		s.p.Abort(0)
	}
	switch {
	case s.count:
		s.printer.printCount(count)
	case s.list == listMatching && count > 0, s.list == listNonMatching && count == 0:
		s.printer.printName()
	case s.printsLines() && s.binary == binaryReport && (hidden || s.printer.withheld):
		s.p.Warn(name + ": binary file matches")
	}
	if fd == abi.Stdin && s.list == listNone {
		if count == s.limit {
			s.input.Rewind(s.searcher.Consumed)
		} else if !s.input.Ended() {
			s.input.Drain()
		}
	}
}

// prepareToPrint reports whether the lines of a file can be printed, and sizes their numbers.
func (s *search) prepareToPrint(fd abi.FD, name string) bool {
	if !s.output.Mode.IsRegular() && !s.tabs {
		return true
	}
	stat, err := s.p.Fstat(fd)
	if err != nil || !stat.Mode.IsRegular() {
		stat.Size = math.MaxInt64 - 1
	} else if s.limit > 1 && stat.SameFile(&s.output) {
		s.report(name, "input file is also the output")
		return false
	}
	if s.tabs {
		if s.numbers {
			stat.Size++
		}
		s.printer.width = len(strconv.FormatInt(stat.Size, 10))
	}
	return true
}

// scan searches the input. It returns the number of selected lines, and whether one of them was
// not printed because the file is binary.
func (s *search) scan() (count int64, hidden bool) {
	in, searcher := s.input, &s.searcher
	searcher.Reset()
	searcher.Printer, searcher.Limit = nil, s.limit
	if s.printsLines() {
		searcher.Printer = &s.printer
	} else if s.firstSuffices() {
		searcher.Limit = min(s.limit, 1)
	}
	beforeBinary := int64(unset)
	for more := true; more; {
		fresh := in.Fill()
		if s.binary != binaryAsText && !s.regex.NulLines && bulk.IndexByte(fresh, 0) >= 0 {
			if s.binary == binaryNoMatch {
				return 0, false
			}
			if beforeBinary == unset && !s.count {
				beforeBinary = searcher.Count
				searcher.Printer, searcher.Limit = nil, min(searcher.Limit, searcher.Count+1)
			}
			lines.BreakAtNULs(fresh)
		}
		more = searcher.Feed(in.Take(), in.Ended())
	}
	hidden = beforeBinary != unset && searcher.Count > beforeBinary
	s.printer.used = s.printer.used || hidden
	return searcher.Count, hidden
}
