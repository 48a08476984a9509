package ed

import "strings"

// format says how to print a line. Zero is not to print it.
type format uint8

const (
	plain format = 1 << iota
	numbered
	listed
)

func formatOf(c byte) format {
	if i := strings.IndexByte("pnl", c); i >= 0 {
		return 1 << i
	}
	return 0
}

// suffix reads the end of a command: any of p, n and l, and a newline.
func (e *ed) suffix() (f format) {
	for formatOf(e.text.peek())&^f != 0 {
		f |= formatOf(e.text.next())
	}
	if !e.text.accept('\n') {
		panic(badSuffix)
	}
	return f
}

func (e *ed) print(s span, f format) {
	out := e.p.Out
	for i, l := range e.slice(s) {
		column := 0
		if e.current = s.first + i; f&numbered != 0 {
			out.WriteInt(int64(e.current), 0)
			out.WriteByte('\t')
			column = 8
		}
		if f&listed != 0 {
			e.list(l, column)
		} else {
			out.WriteString(l.text)
		}
		out.WriteByte('\n')
	}
}

// list prints a line so that each byte can be told.
func (e *ed) list(l *line, column int) {
	const width = 72
	out := e.p.Out
	for _, c := range []byte(l.text) {
		if column >= width {
			out.WriteString("\\\n")
			column = 0
		}
		text := string(rune(c))
		if i := strings.IndexByte("\a\b\f\r\t\v\\$", c); i >= 0 {
			text = `\` + `abfrtv\$`[i:i+1]
		} else if c < ' ' || c > '~' {
			text = string([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
		}
		out.WriteString(text)
		column += len(text)
	}
	if l != e.unterminated || l != e.lines[e.end()-1] {
		out.WriteByte('$')
	}
}

func (e *ed) scroll(s span) {
	first := e.current + 1
	if e.inGlobal {
		first--
	}
	first = e.single(s, first)
	if e.text.atDigit() && e.text.peek() != '0' {
		e.window = e.text.number()
	}
	e.print(span{first: first, last: first + min(e.end()-first, e.window-1)}, e.suffix())
}

func (e *ed) printNumber(n int) {
	e.p.Out.WriteInt(int64(n), 0)
	e.p.Out.WriteByte('\n')
}
