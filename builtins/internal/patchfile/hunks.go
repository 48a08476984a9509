package patchfile

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/diff"
)

func (p *parser) readHunks() error {
	f := p.file
	if f.Binary {
		p.at++
		return nil
	}
	read := [...]func() (Hunk, error){Unified: p.readUnified, Context: p.readContext, Normal: p.readNormal}[f.Format]
	for p.hunkFormat() == f.Format {
		start := p.at
		h, err := read()
		if err != nil {
			return err
		}
		h.Source = p.text.Lines(diff.Range{Start: start, End: p.at})
		if len(f.Hunks) == 0 && f.Format != Normal {
			named := f.Old.Name != "" || f.New.Name != ""
			if h.Old == (diff.Range{}) {
				f.Old.setEmpty(named)
			}
			if h.New == (diff.Range{}) {
				f.New.setEmpty(named)
			}
		}
		f.Hunks = append(f.Hunks, h)
	}
	return nil
}

// malformed blames the next line.
func (p *parser) malformed() error { return &SyntaxError{p.at + 1, string(p.peek(0))} }

// take consumes the next line, whose content is text, and any note that it has no newline.
func (p *parser) take(op diff.Op, text []byte) Line {
	if p.at++; hasPrefix(p.peek(0), `\`) {
		p.at++
		text = bytes.TrimSuffix(text, []byte("\n"))
	}
	return Line{op, text}
}

// parseNumbers reads "N" or "N,M". In the first case, second is -1.
func parseNumbers(text string) (first, second int, ok bool) {
	one, two, pair := strings.Cut(text, ",")
	n, err := strconv.ParseUint(one, 10, 31)
	if !pair || err != nil {
		return int(n), -1, err == nil
	}
	m, err := strconv.ParseUint(two, 10, 31)
	return int(n), int(m), err == nil
}

// parseCounted reads the start and length of a unified range. A length that is not negative replaces the text's.
func parseCounted(text string, length int) (diff.Range, bool) {
	start, count, ok := parseNumbers(text)
	if length >= 0 {
		count = length
	} else if count < 0 {
		count = 1
	}
	if count > 0 {
		start--
	}
	return diff.Range{Start: start, End: start + count}, ok
}

// parseSpan reads the first and last line of a context or normal range.
func parseSpan(text string) (diff.Range, bool) {
	first, last, ok := parseNumbers(text)
	if last < 0 {
		last = first
	}
	return diff.Range{Start: max(first-1, 0), End: last}, ok && last >= first-1
}

// IsUnifiedHeader reports whether line can start a unified hunk.
func IsUnifiedHeader(line string) bool {
	ranges, found := strings.CutPrefix(line, "@@ -")
	ranges, _, closed := strings.Cut(ranges, " @@")
	before, after, _ := strings.Cut(ranges, " +")
	_, _, oldOK := parseNumbers(before)
	_, _, newOK := parseNumbers(after)
	return found && closed && oldOK && newOK
}

func (p *parser) readUnified() (Hunk, error) {
	ranges, heading, closed := strings.Cut(string(p.peek(0)[len("@@ -"):]), "@")
	before, after, _ := strings.Cut(ranges, "+")
	h := Hunk{Heading: strings.TrimSuffix(strings.TrimPrefix(heading, "@"), "\n")}
	var oldOK, newOK bool
	oldLength, newLength := -1, -1
	if p.Recount {
		oldLength, newLength = p.recount()
	}
	h.Old, oldOK = parseCounted(strings.TrimSuffix(before, " "), oldLength)
	h.New, newOK = parseCounted(strings.TrimSuffix(after, " "), newLength)
	if !closed || !oldOK || !newOK {
		return h, p.malformed()
	}
	p.at++
	changes := false
	for oldLeft, newLeft := h.Old.Len(), h.New.Len(); oldLeft > 0 || newLeft > 0; {
		line := p.unifiedLine(newLeft)
		op, text := p.splitUnified(line)
		if op != diff.Insert {
			oldLeft--
		}
		if op != diff.Delete {
			newLeft--
		}
		if text == nil || oldLeft < 0 || newLeft < 0 {
			return h, &SyntaxError{min(p.at+1, p.text.Len()), string(line)}
		}
		h.Lines, changes = append(h.Lines, p.take(op, text)), changes || op != diff.Keep
		p.at = min(p.at, p.text.Len())
	}
	if !changes {
		return h, &SyntaxError{p.at, string(p.peek(-1))}
	}
	return h, nil
}

// recount counts the lines of the next hunk, up to another hunk or file. Both are -1 if other text comes first.
func (p *parser) recount() (before, after int) {
	for ahead := 1; ; ahead++ {
		switch line := p.peek(ahead); {
		case len(line) == 0 || hasPrefix(line, "@@ ") || hasPrefix(line, "diff "):
			return before, after
		case line[0] == ' ' || line[0] == '\n':
			before, after = before+1, after+1
		case line[0] == '-':
			before++
		case line[0] == '+':
			after++
		case line[0] != '\\':
			p.patch.Uncounted = append(p.patch.Uncounted, line)
			return -1, -1
		}
	}
}

// unifiedLine returns the next line of a hunk that still lacks some new lines.
func (p *parser) unifiedLine(lacking int) []byte {
	if p.at == p.text.Len() && p.Mailed && lacking <= 3 {
		return []byte(" \n")
	}
	return p.peek(0)
}

// splitUnified parts a line from its mark. The text is nil if the line cannot be in a hunk.
func (p *parser) splitUnified(line []byte) (op diff.Op, text []byte) {
	switch {
	case len(line) == 0:
	case line[0] == ' ' || line[0] == '-' || line[0] == '+':
		return diff.Op(line[0]), line[1:]
	case line[0] == '\n' || line[0] == '\t' && p.Mailed: // an editor took the space
		return diff.Keep, line
	}
	return diff.Keep, nil
}

// replace marks the lines of a context hunk that the other half has counterparts for.
const replace diff.Op = '!'

func (p *parser) readContext() (h Hunk, err error) {
	h.Heading = strings.TrimSuffix(strings.TrimLeft(string(p.peek(0)), "*"), "\n")
	p.at++
	var before, after []Line
	if h.Old, before, err = p.readHalf("*** ", diff.Delete); err != nil {
		return h, err
	}
	if h.New, after, err = p.readHalf("--- ", diff.Insert); err != nil {
		return h, err
	}
	h.Lines = mergeHalves(before, after)
	if !h.fitRanges() {
		return h, &SyntaxError{p.at, string(p.peek(-1))}
	}
	return h, nil
}

// readHalf reads one side of a context hunk. A side that changes nothing has no lines.
func (p *parser) readHalf(prefix string, op diff.Op) (diff.Range, []Line, error) {
	header, found := strings.CutPrefix(string(p.peek(0)), prefix)
	r, ok := parseSpan(strings.TrimRight(header, " *-\r\n"))
	if !found || !ok {
		return r, nil, p.malformed()
	}
	p.at++
	var lines []Line
	for len(lines) < r.Len() {
		switch line := p.peek(0); {
		case string(line) == "\n" && len(lines) > 0:
			lines = append(lines, p.take(diff.Keep, line))
		case isMarked(line, byte(diff.Keep)) || isMarked(line, byte(op)) || isMarked(line, byte(replace)):
			lines = append(lines, p.take(diff.Op(line[0]), afterMark(line)))
		case len(lines) == 0:
			return r, nil, nil
		default:
			return r, nil, p.malformed()
		}
	}
	return r, lines, nil
}

func isMarked(line []byte, mark byte) bool {
	return len(line) > 1 && line[0] == mark && (line[1] == ' ' || line[1] == '\t' || line[1] == '\n')
}

func afterMark(line []byte) []byte {
	if line[1] == '\n' {
		return line[1:]
	}
	return line[2:]
}

func mergeHalves(before, after []Line) []Line {
	var lines []Line
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && before[0].Op != diff.Keep:
			lines, before = append(lines, Line{diff.Delete, before[0].Text}), before[1:]
		case len(after) > 0 && after[0].Op != diff.Keep:
			lines, after = append(lines, Line{diff.Insert, after[0].Text}), after[1:]
		case len(before) > 0:
			lines, before, after = append(lines, before[0]), before[1:], after[min(1, len(after)):]
		default:
			lines, after = append(lines, after[0]), after[1:]
		}
	}
	return lines
}

// fitRanges reports whether the ranges agree with the lines. Only the lines show whether a range
// of one number is that line or the place after it.
func (h *Hunk) fitRanges() bool {
	fit := func(r *diff.Range, foreign diff.Op) bool {
		n := 0
		for _, line := range h.Lines {
			if line.Op != foreign {
				n++
			}
		}
		if n == 0 && r.Len() == 1 {
			r.Start = r.End
		}
		return n == r.Len()
	}
	return len(h.Lines) > 0 && fit(&h.Old, diff.Insert) && fit(&h.New, diff.Delete)
}

// parseCommand reads a line such as "3,4c5".
func parseCommand(line []byte) (h Hunk, ok bool) {
	text := strings.TrimRight(string(line), " \t\r\n")
	at := strings.IndexAny(text, "acd")
	if at < 0 {
		return h, false
	}
	var oldOK, newOK bool
	h.Old, oldOK = parseSpan(text[:at])
	h.New, newOK = parseSpan(text[at+1:])
	switch text[at] {
	case 'a':
		h.Old.Start = h.Old.End
	case 'd':
		h.New.Start = h.New.End
	}
	return h, oldOK && newOK && h.Old.Len()+h.New.Len() > 0
}

func (p *parser) readNormal() (Hunk, error) {
	h, _ := parseCommand(p.peek(0))
	p.at++
	for i := range h.Old.Len() + h.New.Len() {
		op, mark := diff.Delete, byte('<')
		if i >= h.Old.Len() {
			op, mark = diff.Insert, '>'
		}
		if i > 0 && i == h.Old.Len() && hasPrefix(p.peek(0), "---") {
			p.at++
		}
		line := p.peek(0)
		if !isMarked(line, mark) {
			return h, p.malformed()
		}
		h.Lines = append(h.Lines, p.take(op, afterMark(line)))
	}
	return h, nil
}
