package sed

import (
	"bytes"
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// editor runs a program over its input.
type editor struct {
	options
	input
	p    *command.Proc
	prog *program
	out  output

	space, hold space
	spare       []byte  // where the next pattern space is built
	spans       [20]int // of a match and its groups
	queue       []appendix
	replaced    bool     // an s command has succeeded, for t and T
	lastPattern *pattern // what an empty pattern stands for
	status      int      // of q or Q

	skipper
}

// space is the pattern space or the hold space.
type space struct {
	text       []byte
	terminated bool // its line had a delimiter
}

// appendix is text, or the name of a file, that waits for the end of the cycle.
type appendix struct {
	text   string
	isFile bool
}

// edit runs prog over the files, and returns the exit status.
func edit(p *command.Proc, o *options, prog *program, files []string) int {
	e := &editor{options: *o, p: p, prog: prog, out: output{w: p.Out, delimiter: o.delimiter}}
	e.names, e.hold.terminated = files, true
	defer func() {
		if e.draft != nil {
			e.draft.Discard()
		}
	}()
	prog.rewind()
	e.openFiles()
	for e.skipAhead(); e.nextLine() && e.cycle(); e.skipAhead() {
		e.space.text = e.space.text[:0]
		if len(e.queue) > 0 {
			e.flushQueue()
		}
	}
	e.closeFile()
	if e.skipped {
		return statusBadInput
	}
	return e.status & 0xff
}

// warn leaves standard output in its buffer, as GNU sed does, so that 2>&1 gives the same order.
func (e *editor) warn(message string) {
	_, _ = e.p.Write(abi.Stderr, []byte(e.p.Name+": "+message+"\n")) // nowhere to report a failure
}

// fail ends the process.
func (e *editor) fail(message string) {
	e.warn(message)
	e.p.Abort(statusPanic)
}

// cycle runs the program on the pattern space, and reports whether to go on to the next line.
func (e *editor) cycle() bool {
	code := e.prog.code
	for pc := 0; pc < len(code); {
		in := &code[pc]
		pc++
		if (in.from.kind == noAddress || e.selects(in)) == in.negated {
			if in.name == '{' {
				pc = in.number
			}
			continue
		}
		switch in.name {
		case '{':
		case 's':
			e.substitute(in.subst)
		case 'p':
			e.out.line(e.space.text, e.space.terminated)
		case 'b':
			pc = in.number
		case 't', 'T':
			if e.replaced == (in.name == 't') {
				pc = in.number
			}
			e.replaced = false
		case 'c':
			if in.state != rangeOpen {
				e.out.textLine(in.text)
			}
			return true
		case 'd':
			return true
		case 'D':
			if !e.deleteFirstLine() {
				return true
			}
			pc = 0
		case 'n', 'N':
			if !e.advance(in.name == 'N') {
				return true
			}
		case 'q', 'Q':
			e.quit(in)
			return false
		default:
			e.execute(in)
		}
	}
	e.autoprint()
	return true
}

// execute runs a command that leaves the flow of control alone.
func (e *editor) execute(in *instruction) {
	switch in.name {
	case 'a', 'r':
		e.queue = append(e.queue, appendix{in.text, in.name == 'r'})
	case 'R':
		e.queueLine(in.lines)
	case prepend:
		e.copyFile(in.text)
	case 'i':
		e.out.textLine(in.text)
	case 'g':
		e.space.set(&e.hold)
	case 'h':
		e.hold.set(&e.space)
	case 'G':
		e.space.add(e.delimiter, &e.hold)
	case 'H':
		e.hold.add(e.delimiter, &e.space)
	case 'x':
		e.space, e.hold = e.hold, e.space
	case 'z':
		e.space.text = e.space.text[:0]
	case 'y':
		e.replaceSpace(in.table.appendTo(e.spare[:0], e.space.text))
	case 'P':
		e.out.line(e.firstLine())
	case 'w':
		e.writeTo(in.output, e.space.text, e.space.terminated)
	case 'W':
		line, terminated := e.firstLine()
		e.writeTo(in.output, line, terminated)
	case 'l':
		e.report(appendListing(e.spare[:0], e.space.text, in.number, e.delimiter))
	case '=':
		e.report(strconv.AppendInt(e.spare[:0], e.line, 10))
	case 'F':
		e.report(append(e.spare[:0], e.fileName...))
	case 'e':
		e.evaluate(in.text)
	}
}

func (s *space) set(from *space) {
	s.text, s.terminated = append(s.text[:0], from.text...), from.terminated
}

func (s *space) add(delimiter byte, from *space) {
	s.text, s.terminated = append(append(s.text, delimiter), from.text...), from.terminated
}

// replaceSpace makes text, which was built in e.spare, the pattern space.
func (e *editor) replaceSpace(text []byte) { e.space.text, e.spare = text, e.space.text }

// report prints a line that was built in e.spare.
func (e *editor) report(line []byte) {
	e.out.line(line, true)
	e.spare = line
}

func (e *editor) autoprint() {
	if !e.quiet {
		e.out.line(e.space.text, e.space.terminated)
	}
}

func (e *editor) firstLine() (text []byte, terminated bool) {
	if i := bytes.IndexByte(e.space.text, e.delimiter); i >= 0 {
		return e.space.text[:i], true
	}
	return e.space.text, e.space.terminated
}

// deleteFirstLine reports whether the pattern space had a second.
func (e *editor) deleteFirstLine() bool {
	i := bytes.IndexByte(e.space.text, e.delimiter)
	if i < 0 {
		return false
	}
	// Moving a short rest keeps the buffer's room. Moving a long one each time would be quadratic.
	if rest := e.space.text[i+1:]; len(rest) < 4096 {
		e.space.text = append(e.space.text[:0], rest...)
	} else {
		e.space.text = rest
	}
	return true
}

// advance reads a line for n or N, and reports whether there was one.
func (e *editor) advance(appending bool) bool {
	if !appending {
		e.autoprint()
	}
	if e.atLastLine() {
		if appending && !e.strict() {
			e.autoprint()
		}
		return false
	}
	if appending {
		e.space.text = append(e.space.text, e.delimiter)
	} else {
		e.space.text = e.space.text[:0]
	}
	e.flushQueue()
	return e.nextLine()
}

func (e *editor) strict() bool {
	_, set := e.p.LookupEnv("POSIXLY_CORRECT")
	return set || e.posix
}

func (e *editor) quit(in *instruction) {
	e.status = in.number
	if in.name == 'q' {
		e.autoprint()
		e.out.settle()
		e.flushQueue()
	}
}

func (e *editor) queueLine(f *readFile) {
	if f.in == nil {
		return
	}
	if line := f.in.Line(e.delimiter); len(line) > 0 {
		e.queue = append(e.queue, appendix{text: string(line)})
	} else if err := f.in.Err(); err != nil {
		e.fail("read error on " + f.name + ": " + err.Error())
	}
}

func (e *editor) flushQueue() {
	for _, a := range e.queue {
		if e.out.settle(); a.isFile {
			e.copyFile(a.text)
		} else {
			e.out.w.WriteString(a.text)
		}
	}
	e.queue = e.queue[:0]
}

// evaluate prints the output of a script. Without one, it replaces the pattern space by its own.
func (e *editor) evaluate(script string) {
	if script != "" {
		e.out.settle()
		e.spare = e.shellOutput(e.spare[:0], script[:len(script)-1])
		e.out.w.Write(e.spare)
		return
	}
	text := e.shellOutput(e.spare[:0], string(e.space.text))
	e.replaceSpace(bytes.TrimSuffix(text, []byte{e.delimiter}))
}
