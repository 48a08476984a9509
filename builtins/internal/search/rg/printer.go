package rg

import (
	"bytes"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// printer writes rg's output. It gathers each piece in buf, so that it can count the bytes.
type printer struct {
	*layout
	out     *command.Writer
	matcher *matcher
	file    *file
	palette palette

	showNames, showNumbers, showColumns, headings bool
	needsMatches, separates, used                 bool
	terminator                                    byte
	lineEnd                                       string

	buf []byte
}

// place is where a piece of text is in its file. Its column is 0 if it has none.
type place struct {
	selected       bool
	number, offset int64
	column         int
}

func (w *printer) prepare(s *search) (err error) {
	*w = printer{layout: &s.layout, out: s.p.Out, matcher: s.matcher, file: &s.file, terminator: '\n', lineEnd: "\n"}
	w.showColumns = w.columns.or(w.vimgrep)
	w.showNumbers = w.numbers.or(w.columns == yes || w.vimgrep || w.pretty || s.json)
	w.headings = w.heading.or(w.pretty) && !w.vimgrep
	w.separates = (w.before > 0 || w.after > 0) && !w.noGroupSeparator
	s.searcher.Numbers = w.showNumbers
	switch {
	case s.listFiles:
	case s.regex.NulLines:
		w.terminator, w.lineEnd = 0, "\x00"
	case s.regex.CRLF:
		w.lineEnd = "\r\n"
	}
	if w.color > colorNever || w.color == colorAuto && w.pretty && !w.vimgrep && takesColor(s.p) {
		w.palette, err = newPalette(w.colorSpecs)
	}
	w.needsMatches = w.palette.match != "" || w.showColumns || w.replace || w.vimgrep || w.onlyMatching
	return err
}

func takesColor(p *command.Proc) bool {
	_, refused := p.LookupEnv("NO_COLOR")
	terminal, known := p.LookupEnv("TERM")
	return known && terminal != "dumb" && !refused
}

func (w *printer) add(text string) { w.buf = append(w.buf, text...) }

func (w *printer) addInt(n int64) { w.buf = strconv.AppendInt(w.buf, n, 10) }

// send writes what has been gathered, and returns its length.
func (w *printer) send() int64 {
	n := len(w.buf)
	w.out.Write(w.buf)
	if w.buf = w.buf[:0]; w.lineBuffered {
		w.out.Flush()
	}
	return int64(n)
}

// addName adds the file's name and what follows it, unless that is to be NUL.
func (w *printer) addName(after string) {
	w.add(w.palette.path)
	w.add(w.file.name)
	if w.add(w.palette.reset); w.nulNames {
		after = "\x00"
	}
	w.add(after)
}

func (w *printer) printName() {
	w.addName(w.lineEnd)
	w.send()
}

func (w *printer) printCount(count int64) {
	if w.showNames {
		w.addName(":")
	}
	w.addInt(count)
	w.add(w.lineEnd)
	w.send()
}

func (w *printer) printBinaryNotice() {
	if !w.file.begun {
		w.separateFiles()
	}
	if w.showNames {
		w.add(w.palette.path + w.file.name + w.palette.reset + ": ")
	}
	if w.file.rule == binarySkip {
		w.add("WARNING: stopped searching binary file after match")
	} else {
		w.add("binary file matches")
	}
	w.add(` (found "\0" byte around offset ` + strconv.FormatInt(w.file.binaryAt, 10) + ")\n")
	w.send()
}

func (w *printer) printTotals(t *totals, elapsed time.Duration) {
	w.out.Printf("\n%d matches\n%d matched lines\n%d files contained matches\n%d files searched\n"+
		"%d bytes printed\n%d bytes searched\n%.6f seconds spent searching\n%.6f seconds\n",
		t.matches, t.matchedLines, t.matchedFiles, t.files, t.bytesPrinted, t.bytesSearched, t.elapsed.Seconds(), elapsed.Seconds())
}

func (w *printer) separateFiles() {
	switch {
	case !w.used:
	case w.headings:
		w.out.WriteString(w.lineEnd)
	case w.separates:
		w.out.WriteString(w.groupSeparator + w.lineEnd)
	}
	w.used, w.file.begun = true, true
}

func (w *printer) printLine(l *lines.Line, matches []span) {
	if !w.file.begun {
		if w.separateFiles(); w.headings && w.showNames {
			w.addName(w.lineEnd)
		}
	} else if w.separates && !l.Follows {
		w.add(w.groupSeparator)
		w.add(w.lineEnd)
	}
	text := whole(l)
	if w.replace && len(matches) > 0 {
		text, matches = w.matcher.replace(l, matches, w.template)
	}
	at := place{selected: l.Selected, number: l.Number, offset: l.Offset}
	if w.matcher.multiline {
		w.addLines(at, text, matches)
	} else {
		w.addLine(at, text, matches)
	}
	w.file.bytesPrinted += w.send()
}

func (w *printer) addLine(at place, text []byte, matches []span) {
	if len(matches) == 0 || !w.onlyMatching && !w.vimgrep {
		if len(matches) > 0 {
			at.column = matches[0].start + 1
		}
		w.addText(at, text, matches, len(matches))
		return
	}
	for i, m := range matches {
		here := at
		here.column, here.offset = m.start+1, at.offset+int64(m.start)
		if w.onlyMatching {
			w.addText(here, text[m.start:m.end], []span{{0, m.end - m.start}}, 0)
		} else {
			w.addText(here, text, matches[i:i+1], len(matches))
		}
	}
}

// addLines is addLine for a run of lines, whose matches may span them.
func (w *printer) addLines(at place, text []byte, matches []span) {
	total, base := len(matches), at.offset
	if total > 0 {
		at.column = matches[0].start + 1
	}
	var parts []span
	var end int
	for start := 0; start < len(text); start, at.number = end, at.number+1 {
		if end = start + bytes.IndexByte(text[start:], w.terminator) + 1; end == start {
			end = len(text)
		}
		line := text[start:end]
		content := len(w.withoutEnd(line))
		for len(matches) > 0 && matches[0].end <= start && matches[0].start < start {
			matches = matches[1:]
		}
		parts, at.offset = parts[:0], base+int64(start)
		for i := 0; i < len(matches) && matches[i].start < end; i++ {
			m, here := matches[i], at
			part := span{min(max(m.start-start, 0), content), min(m.end-start, content)}
			switch {
			case w.onlyMatching && part.start < part.end:
				here.column, here.offset = m.start+1, base+int64(m.start)
				w.addText(here, line[part.start:part.end], []span{{0, part.end - part.start}}, 0)
			case w.vimgrep && !w.onlyMatching && m.start >= start:
				here.column = m.start - start + 1
				w.addText(here, line, []span{part}, total)
			}
			parts = append(parts, part)
		}
		if total == 0 || !w.onlyMatching && !w.vimgrep {
			w.addText(at, line, parts, total)
		}
	}
}

func (w *printer) addPrefix(at place) {
	separator := w.contextSeparator
	if at.selected {
		separator = w.matchSeparator
	}
	if w.showNames && !w.headings {
		w.addName(separator)
	}
	if w.showNumbers {
		w.addField(w.palette.line, at.number, separator)
	}
	if w.showColumns && at.column > 0 {
		w.addField(w.palette.column, int64(at.column), separator)
	}
	if w.offsets {
		w.addField(w.palette.column, at.offset, separator)
	}
}

func (w *printer) addField(color string, n int64, separator string) {
	w.add(color)
	w.addInt(n)
	w.add(w.palette.reset)
	w.add(separator)
}

func (w *printer) withoutEnd(text []byte) []byte {
	if n := len(text) - 1; n >= 0 && text[n] == w.terminator {
		if text = text[:n]; w.lineEnd == "\r\n" {
			return bytes.TrimSuffix(text, []byte("\r"))
		}
	}
	return text
}

// addText adds a line of output. Total is the number of matches to speak of if it is too long.
func (w *printer) addText(at place, text []byte, matches []span, total int) {
	w.addPrefix(at)
	switch {
	case w.maxColumns == 0 || int64(len(text)) <= w.maxColumns:
		content := w.withoutEnd(text)
		if w.addColored(content, matches); len(content) < len(text) && (w.palette.match == "" || len(matches) == 0) {
			w.buf = append(w.buf, text[len(content):]...)
			return
		}
	case w.preview:
		w.addPreview(text, matches)
	case total > 0:
		w.add("[Omitted long line with " + strconv.Itoa(total) + " matches]")
	case at.selected:
		w.add("[Omitted long matching line]")
	default:
		w.add("[Omitted long context line]")
	}
	if w.add(w.lineEnd); len(w.buf) >= command.BufferSize {
		w.file.bytesPrinted += w.send()
	}
}

func (w *printer) addColored(text []byte, matches []span) {
	done := 0
	if w.trim {
		done = len(text) - len(bytes.TrimLeft(text, " \t\n\v\f\r"))
	}
	for i := 0; i < len(matches) && w.palette.match != ""; i++ {
		start := max(matches[i].start, done)
		for i+1 < len(matches) && matches[i+1].start == matches[i].end {
			i++
		}
		if end := min(matches[i].end, len(text)); start < end {
			w.buf = append(w.buf, text[done:start]...)
			w.add(w.palette.match)
			w.buf = append(w.buf, text[start:end]...)
			w.add(w.palette.reset)
			done = end
		}
	}
	w.buf = append(w.buf, text[done:]...)
}

func (w *printer) addPreview(text []byte, matches []span) {
	end := 0
	for left := w.maxColumns; end < len(text); {
		r, size := utf8.DecodeRune(text[end:])
		if end == 0 || !unicode.IsMark(r) {
			if left--; left < 0 {
				break
			}
		}
		end += size
	}
	w.addColored(w.withoutEnd(text[:end]), matches)
	more := 0
	for _, m := range matches {
		if m.start >= end {
			more++
		}
	}
	switch {
	case len(matches) == 0:
		w.add(" [... omitted end of long line]")
	case more == 1:
		w.add(" [... 1 more match]")
	default:
		w.add(" [... " + strconv.Itoa(more) + " more matches]")
	}
}
