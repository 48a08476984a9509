package grep

import (
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// printer writes grep's output.
type printer struct {
	*grep
	palette
	out        *command.Writer
	re         *regex.Regexp
	terminator byte
	names      bool
	separates  bool
	checkUTF8  bool
	used       bool // some group has been printed
	inGroup    bool // context has led up to a selected line that is yet to come

	name     string
	width    int
	withheld bool // the file has a line that was not printed because it is not UTF-8
}

// Print implements lines.Printer.
func (w *printer) Print(l *lines.Line) lines.Verdict {
	if w.separates && w.used && !l.Follows && !w.inGroup && (l.Selected || !l.Trailing) {
		w.paint(w.separator, w.groupSeparator)
		w.out.WriteByte('\n')
	}
	w.used, w.inGroup = true, !l.Selected && !l.Trailing
	printed := true
	switch text := l.Text(); {
	case w.onlyMatching:
		printed = l.Selected == w.invert || w.printMatches(l)
	case w.checkUTF8 && !utf8.Valid(text):
		printed = false
	default:
		w.printPrefix(l, l.Offset, len(text) > 0)
		if w.color {
			w.printColored(l)
		} else {
			w.out.Write(text)
		}
		w.out.WriteByte(w.terminator)
	}
	if w.lineBuffered {
		w.out.Flush()
	}
	if !printed {
		w.withheld = true
		return lines.Withheld
	}
	return lines.Printed
}

// nextMatch returns the bounds of the next match that is not empty, or -1 and -1.
func (w *printer) nextMatch(text []byte, from int) (start, end int) {
	for from < len(text) {
		if start, end = w.re.Find(text, from); start < end || start < 0 {
			return start, end
		}
		from = end + w.re.CharLen(text, end)
	}
	return -1, -1
}

func (w *printer) printMatches(l *lines.Line) bool {
	text := l.Text()
	_, matchColor := w.colorsOf(l)
	for start, end := w.nextMatch(text, 0); start >= 0; start, end = w.nextMatch(text, end) {
		if w.checkUTF8 && !utf8.Valid(text[start:end]) {
			return false
		}
		w.printPrefix(l, l.Offset+int64(start), true)
		w.paintBytes(matchColor, text[start:end])
		w.out.WriteByte(w.terminator)
	}
	return true
}

func (w *printer) colorsOf(l *lines.Line) (line, match string) {
	line, match = w.contextLine, w.contextMatch
	if l.Selected != (w.invert && w.reverse) {
		line = w.selectedLine
	}
	if l.Selected {
		match = w.selectedMatch
	}
	return line, match
}

func (w *printer) printColored(l *lines.Line) {
	text, done := l.Text(), 0
	lineColor, matchColor := w.colorsOf(l)
	if l.Selected != w.invert && matchColor != "" {
		for start, end := w.nextMatch(text, 0); start >= 0; start, end = w.nextMatch(text, end) {
			w.begin(lineColor)
			w.out.Write(text[done:start])
			w.paintBytes(matchColor, text[start:end])
			done = end
		}
	}
	end := len(text)
	if end > done && text[end-1] == '\r' {
		end--
	}
	if end > done {
		w.paintBytes(lineColor, text[done:end])
	}
	w.out.Write(text[end:])
}

func (w *printer) printPrefix(l *lines.Line, offset int64, hasText bool) {
	mark := "-"
	if l.Selected {
		mark = ":"
	}
	if w.names {
		w.printLabel(mark)
	}
	if w.numbers {
		w.printNumber(w.lineNumber, l.Number, mark)
	}
	if w.offsets {
		w.printNumber(w.byteOffset, offset, mark)
	}
	if w.tabs && hasText && (w.names || w.numbers || w.offsets) {
		w.out.WriteByte('\t')
	}
}

func (w *printer) printLabel(mark string) {
	if w.paint(w.fileName, w.name); w.nulNames {
		w.out.WriteByte(0)
	} else {
		w.paint(w.separator, mark)
	}
}

func (w *printer) printNumber(color string, n int64, mark string) {
	w.begin(color)
	w.out.WriteInt(n, w.width)
	w.end(color)
	w.paint(w.separator, mark)
}

func (w *printer) printCount(count int64) {
	if w.names {
		w.printLabel(":")
	}
	w.out.WriteInt(count, 0)
	w.out.WriteByte('\n')
}

func (w *printer) printName() {
	if w.paint(w.fileName, w.name); w.nulNames {
		w.out.WriteByte(0)
	} else {
		w.out.WriteByte('\n')
	}
}

func (w *printer) paint(color, text string) {
	w.begin(color)
	w.out.WriteString(text)
	w.end(color)
}

func (w *printer) paintBytes(color string, text []byte) {
	w.begin(color)
	w.out.Write(text)
	w.end(color)
}

func (w *printer) begin(color string) {
	if color != "" {
		w.sendColor(color)
	}
}

func (w *printer) end(color string) {
	if color != "" {
		w.sendColor("")
	}
}

func (w *printer) sendColor(color string) {
	w.out.WriteString("\x1b[")
	w.out.WriteString(color)
	w.out.WriteByte('m')
	if !w.noErase {
		w.out.WriteString("\x1b[K")
	}
}

// palette holds the parameters of the terminal's colour sequences. An empty one is no colour.
type palette struct {
	selectedMatch, contextMatch, selectedLine, contextLine string
	fileName, lineNumber, byteOffset, separator            string
	reverse, noErase                                       bool
}

func readPalette(p *command.Proc) palette {
	const parameters = "0123456789;"
	c := palette{selectedMatch: "01;31", contextMatch: "01;31", fileName: "35", lineNumber: "32", byteOffset: "32", separator: "36"}
	old := p.Getenv("GREP_COLOR")
	if old != "" && strings.Trim(old, parameters) == "" {
		c.selectedMatch, c.contextMatch = old, old
	}
	for entry := range strings.SplitSeq(p.Getenv("GREP_COLORS"), ":") {
		name, value, _ := strings.Cut(entry, "=")
		if strings.Trim(value, parameters) != "" {
			break
		}
		c.set(name, value)
	}
	if old != "" && (c.selectedMatch == old || c.contextMatch == old) {
		p.Warn("warning: GREP_COLOR='" + old + "' is deprecated; use GREP_COLORS='mt=" + old + "'")
	}
	return c
}

func (c *palette) set(name, value string) {
	switch name {
	case "mt":
		c.selectedMatch, c.contextMatch = value, value
	case "ms":
		c.selectedMatch = value
	case "mc":
		c.contextMatch = value
	case "sl":
		c.selectedLine = value
	case "cx":
		c.contextLine = value
	case "fn":
		c.fileName = value
	case "ln":
		c.lineNumber = value
	case "bn":
		c.byteOffset = value
	case "se":
		c.separator = value
	case "rv":
		c.reverse = true
	case "ne":
		c.noErase = true
	}
}
