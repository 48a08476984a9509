package rg

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	// blockSize is how much ripgrep reads at a time, and so looks through for NULs before it prints.
	blockSize = 64 << 10
	// maxMapped is the most operands for which ripgrep maps files into memory.
	maxMapped = 10
	notBinary = -1
)

// totals are the figures of --stats, for one file or all.
type totals struct {
	matches, matchedLines       int64
	files, matchedFiles         int64
	bytesPrinted, bytesSearched int64
	elapsed                     time.Duration
}

func (t *totals) add(u *totals) {
	*t = totals{
		t.matches + u.matches, t.matchedLines + u.matchedLines, t.files + u.files, t.matchedFiles + u.matchedFiles,
		t.bytesPrinted + u.bytesPrinted, t.bytesSearched + u.bytesSearched, t.elapsed + u.elapsed,
	}
}

// file is the state of the search of one file.
type file struct {
	totals
	name     string
	rule     binaryRule
	binaryAt int64 // the offset of the first NUL
	selected int64
	begun    bool // something has been printed for it
}

// search is one run of rg over its files.
type search struct {
	*rg
	p        *command.Proc
	report   report
	walker   walker
	matcher  *matcher
	decoder  *decoder
	input    *lines.Input
	searcher lines.Searcher
	printer  printer

	tallies bool // totals are wanted
	mapped  bool // files are treated as ripgrep treats those that it maps
	file    file
	total   totals
	found   bool
}

func newSearch(c *rg, p *command.Proc) (s *search, err error) {
	s = &search{rg: c, p: p, report: c.report(), tallies: c.stats || c.json, decoder: findDecoder(c.encoding)}
	s.walker = walker{rg: c, p: p}
	if !c.listFiles {
		if s.matcher, err = c.newMatcher(p); err != nil {
			return nil, err
		}
		s.prepareSearcher()
		s.walker.output, _ = p.Fstat(abi.Stdout)
	}
	s.walker.queue = lines.NewQueue(p, s.needles(), func(path string) bool { return s.visit(path, c.binary, true) })
	if err := s.printer.prepare(s); err != nil {
		return nil, err
	}
	return s, s.walker.prepareFilter()
}

// needles returns literals without which a file has no effect, if there are such.
func (s *search) needles() bulk.Needles {
	if s.listFiles || s.invert || s.passThrough || s.tallies || s.includeZero || s.report == reportNonMatching || s.decoder.convert != nil {
		return nil
	}
	return s.matcher.re.Needles()
}

func (s *search) prepareSearcher() {
	m := s.matcher
	s.input = lines.NewInput(s.p, blockSize, m.terminator)
	s.searcher = lines.Searcher{Matcher: m.re, Terminator: m.terminator, Invert: s.invert, Limit: s.limit}
	if m.multiline {
		s.searcher.Matcher = m
	}
	switch {
	case s.report <= reportJSON:
		s.searcher.Printer, s.searcher.PassThrough = s, s.passThrough
		s.searcher.Before, s.searcher.After = int(min(s.before, math.MaxInt32)), int(min(s.after, math.MaxInt32))
	case s.tallies || s.report == reportMatchCount || s.report == reportLineCount && m.multiline:
		s.searcher.Printer = s
	case s.report != reportLineCount:
		s.searcher.Limit = 1
	}
}

func (s *search) run() {
	start := time.Now()
	paths := s.p.Args
	if len(paths) == 0 {
		paths = []string{"-"}
		if s.walker.implicit = !s.readsStdin(); s.walker.implicit {
			paths[0] = "./"
		}
	}
	s.operands(paths)
	if s.walker.implicit && !s.walker.walked && !s.listFiles {
		s.walker.fail("No files were searched, which means ripgrep probably applied a filter you didn't expect.\n" +
			"Running with --debug will show why files are being skipped.")
	}
	switch {
	case s.listFiles:
	case s.json:
		s.printer.jsonSummary(&s.total, time.Since(start))
	case s.stats:
		s.printer.printTotals(&s.total, time.Since(start))
	}
}

// readsStdin reports whether standard input is to be searched when there is no operand.
func (s *search) readsStdin() bool {
	stat, err := s.p.Fstat(abi.Stdin)
	return err == nil && stat.Mode.Type() != abi.ModeChar && !stat.Mode.IsDir() &&
		!s.listFiles && !slices.Contains(s.patternFiles, "-")
}

func (s *search) operands(paths []string) {
	stats, errs := make([]abi.Stat, len(paths)), make([]error, len(paths))
	allFiles := len(paths) <= maxMapped
	for i, path := range paths {
		if path != "-" {
			stats[i], errs[i] = s.p.Stat(path)
		}
		allFiles = allFiles && stats[i].Mode.IsRegular()
	}
	s.mapped = s.mapping.or(allFiles)
	s.printer.showNames = s.names.or(s.vimgrep || len(paths) > 1 || stats[0].Mode.IsDir())
	for i, path := range paths {
		more := true
		switch {
		case errs[i] != nil:
			s.walker.fail(describe(path, errs[i]))
		case stats[i].Mode.IsDir():
			more = s.walker.walk(path, stats[i])
		default:
			more = s.visit(path, max(s.binary, binaryReport), lines.IsPlainFile(path, &stats[i]))
		}
		if !more {
			return
		}
	}
}

// visit searches or lists a file, and reports whether to go on to the next.
func (s *search) visit(path string, rule binaryRule, regular bool) bool {
	s.file = file{name: path, rule: rule, binaryAt: notBinary}
	if path == "-" && !regular {
		s.file.name = "<stdin>"
	}
	if s.pathSeparator != "" {
		s.file.name = strings.ReplaceAll(s.file.name, "/", s.pathSeparator)
	}
	switch {
	case s.listFiles:
		if s.found = true; !s.quiet {
			s.printer.printName()
		}
	case path == "-" && !regular:
		s.searchFile(abi.Stdin, false)
	default:
		fd, err := s.p.Open(path, abi.OpenRead, 0)
		if err != nil {
			s.walker.fail(describe(path, err))
			break
		}
		s.searchFile(fd, regular)
		s.p.Close(fd)
	}
	return !s.quiet || !s.found || s.tallies
}

func (s *search) searchFile(fd abi.FD, regular bool) {
	var start time.Time
	if s.tallies {
		start = time.Now()
	}
	f := &s.file
	s.input.Reset(fd, regular)
	s.decoder.prepare(s.input)
	s.scan()
	if s.input.Err != nil {
		s.walker.fail(describe(f.name, s.input.Err))
	}
	if s.searcher.Printer == nil {
		f.selected = s.searcher.Count
	}
	if s.tallies {
		f.elapsed, f.files, f.matchedFiles, f.bytesSearched = time.Since(start), 1, min(f.selected, 1), s.searcher.Searched()
		if s.mapped && f.binaryAt != notBinary {
			f.bytesSearched = f.binaryAt
		}
	}
	s.finish()
	if s.tallies && (s.report != reportJSON || f.begun) {
		s.total.add(&f.totals)
	}
}

func (s *search) scan() {
	in, f := s.input, &s.file
	s.searcher.Reset()
	fresh := in.Peek(0)
	if s.matcher.multiline {
		fresh = in.PeekAll()
	}
	// In a file that it holds whole, ripgrep looks for NULs only at the start and in what it prints.
	held := s.mapped || s.matcher.multiline
	for offset := int64(0); ; fresh = in.Fill() {
		if f.rule != binaryAsText && (!held || offset == 0) {
			if held {
				s.noteNUL(fresh[:min(len(fresh), blockSize)], 0)
			} else if s.noteNUL(fresh, offset) && f.rule == binaryReport {
				lines.BreakAtNULs(fresh)
			}
			if f.binaryAt != notBinary && f.rule == binarySkip {
				return
			}
		}
		offset += int64(len(fresh))
		if !s.searcher.Feed(in.Take(), in.Ended()) {
			return
		}
	}
}

// noteNUL reports whether b, which is at offset in the file, holds a NUL.
func (s *search) noteNUL(b []byte, offset int64) bool {
	at := bulk.IndexByte(b, 0)
	if at >= 0 && s.file.binaryAt == notBinary {
		s.file.binaryAt = offset + int64(at)
	}
	return at >= 0
}

// Print implements lines.Printer.
func (s *search) Print(l *lines.Line) lines.Verdict {
	f, m := &s.file, s.matcher
	if (s.mapped || m.multiline) && f.rule != binaryAsText && l.Offset+int64(l.End-l.Start) > blockSize {
		if s.noteNUL(l.Text(), l.Offset) && f.rule == binarySkip {
			return lines.Stop
		}
	}
	// A line in the context of the last one that -m allows is still shown as what it is.
	if !l.Selected && f.selected >= s.limit && !m.multiline {
		l.Selected = m.re.Match(l.Text()) != s.invert
	}
	var matches []span
	if l.Selected != s.invert && (s.tallies || s.printer.needsMatches || s.report != reportLines) {
		matches = m.matches(l)
	}
	if l.Selected {
		f.selected++
		f.matches += int64(len(matches))
		if f.matchedLines++; m.multiline {
			f.matchedLines += int64(bulk.Count(l.Text(), m.terminator))
		}
	}
	switch {
	case s.report == reportJSON:
		s.printer.jsonLine(l, matches)
	case s.report != reportLines:
	case f.binaryAt != notBinary:
		return lines.Stop
	default:
		s.printer.printLine(l, matches)
	}
	return lines.Printed
}

// finish prints what comes after the search of a file.
func (s *search) finish() {
	f := &s.file
	binary := f.binaryAt != notBinary
	if binary && f.rule == binarySkip && s.report > reportJSON {
		return
	}
	s.found = s.found || (f.selected > 0) != (s.report == reportNonMatching)
	switch s.report {
	case reportLines:
		if binary && f.selected > 0 {
			s.printer.printBinaryNotice()
		}
	case reportJSON:
		s.printer.jsonEnd()
	case reportLineCount, reportMatchCount:
		count := f.selected
		if s.report == reportMatchCount || s.matcher.multiline && !s.invert {
			count = f.matches
		}
		if f.selected > 0 || s.includeZero {
			s.printer.printCount(count)
		}
	case reportMatching, reportNonMatching:
		if (f.selected > 0) == (s.report == reportMatching) {
			s.printer.printName()
		}
	case reportNothing:
	}
}
