package ed

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

var shellEscape = unsupported{"running a command with !", "run it before or after ed, with a file between them"}

// fileName reads the rest of a command that may name a file.
func (e *ed) fileName() string {
	if c := e.text.peek(); c != ' ' && c != '\t' && c != '\n' {
		panic(fault("Unexpected command suffix"))
	}
	e.text.skipBlanks()
	name := e.text.restOfLine()
	if name == "" && e.file == "" {
		panic(fault("No current filename"))
	}
	if strings.HasPrefix(name, "!") {
		panic(shellEscape)
	}
	e.file = cmp.Or(e.file, name)
	return cmp.Or(name, e.file)
}

// fileCommand runs e, E or f.
func (e *ed) fileCommand(c byte) {
	if c == 'e' && e.modified && !e.warned {
		panic(unsaved)
	}
	if e.file = e.fileName(); c == 'f' {
		e.p.Out.WriteString(e.file + "\n")
		return
	}
	if e.end() > 0 {
		e.take(span{first: 1, last: e.end()})
	}
	e.state, e.cut, e.canUndo = state{}, nil, false
	e.read(e.file, 0)
	e.modified, e.canUndo = false, false
}

func (e *ed) readCommand(s span) {
	if s.given == 0 {
		s.last = e.end()
	}
	name := e.fileName()
	e.begin()
	e.read(name, s.last)
}

// read puts the lines of a file after a line.
func (e *ed) read(name string, after int) {
	if strings.HasPrefix(name, "!") {
		panic(shellEscape)
	}
	data, err := e.p.ReadFile(name)
	if err != nil {
		e.fail(name, err, "Cannot open input file")
	}
	text, size := string(data), len(data)
	var lines []*line
	for l := range strings.Lines(text) {
		lines = append(lines, &line{text: strings.TrimSuffix(l, "\n")})
	}
	switch {
	case text == "" || strings.HasSuffix(text, "\n"):
	case strings.Contains(text, "\x00") && after == e.end():
		e.unterminated = lines[len(lines)-1]
	case after == e.end():
		e.p.Out.WriteString("Newline appended\n")
		size++
	default:
		e.p.Out.WriteString("Newline inserted\n")
		size++
	}
	e.insert(after, lines)
	e.printSize(size)
}

func (e *ed) writeCommand(s span, appending bool) {
	force := e.text.accept('Q')
	quit := force || e.text.accept('q')
	name := e.fileName()
	var lines []*line
	if s.given > 0 || e.end() > 0 {
		lines = e.slice(e.or(s, 1, e.end()))
	}
	flags := abi.OpenCreate | abi.OpenTruncate
	if appending {
		flags = abi.OpenCreate | abi.OpenAppend
	}
	e.p.Out.Flush() // the file may be /dev/stdout
	out, err := e.p.OpenWriter(name, flags)
	if err != nil {
		e.fail(name, err, "Cannot open output file")
	}
	size := 0
	for _, l := range lines {
		out.WriteString(l.text)
		if size += len(l.text); l != e.unterminated || l != e.lines[e.end()-1] {
			out.WriteByte('\n')
			size++
		}
	}
	if err := out.Close(); err != nil {
		e.fail(name, err, "Cannot write file")
	}
	e.printSize(size)
	e.modified = e.modified && len(lines) < e.end()
	if quit {
		e.quit(force)
	}
}

func (e *ed) printSize(size int) {
	if !e.silent {
		e.printNumber(size)
	}
}

func (e *ed) fail(name string, err error, problem fault) {
	if !e.quiet {
		e.p.WriteStderr(name + ": " + err.Error() + "\n")
	}
	panic(problem)
}
