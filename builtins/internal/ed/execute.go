package ed

import (
	"slices"
	"strings"
)

// execute runs the first command of e.text.
func (e *ed) execute() {
	s := e.addresses()
	var after format
	switch c := e.text.next(); c {
	case 'a', 'i', 'c':
		after = e.add(c, s)
	case 'd', 'j', 'm', 't', 'x', 'y':
		after = e.rearrange(c, s)
	case 'p', 'n', 'l':
		s = e.orCurrent(s)
		e.print(s, e.suffix()|formatOf(c))
	case '\n':
		n := e.current + 1
		if e.inGlobal {
			n--
		}
		n = e.single(s, n)
		e.print(span{first: n, last: n}, plain)
	case 'z':
		e.scroll(s)
	case '=':
		if after = e.suffix(); s.given == 0 {
			s.last = e.end()
		}
		e.printNumber(s.last)
	case 'k':
		name, n := e.text.next(), e.single(s, e.current)
		after = e.suffix()
		*e.mark(name) = e.lines[n-1]
	case 's':
		after = e.substitute(e.orCurrent(s))
	case 'g', 'v':
		e.global(s, c == 'g')
	case 'r':
		e.readCommand(s)
	case 'w', 'W':
		e.writeCommand(s, c == 'W')
	case 'e', 'E', 'f', 'h', 'H', 'P', 'q', 'Q', 'u':
		if s.given > 0 {
			panic(fault("Unexpected address"))
		}
		after = e.control(c)
	case '#':
		e.text.restOfLine()
	case 'G', 'V':
		panic(unsupported{"the command " + string(c), "use g or v"})
	case '!':
		panic(shellEscape)
	default:
		panic(fault("Unknown command"))
	}
	if after != 0 {
		e.print(e.orCurrent(span{}), after)
	}
}

// begin starts a change that u takes back as a whole.
func (e *ed) begin() {
	if !e.inGlobal {
		e.checkpoint()
	}
}

func (e *ed) add(c byte, s span) format {
	if c == 'c' {
		s = e.orCurrent(s)
	}
	after := e.suffix()
	e.begin()
	at := s.last
	switch c {
	case 'c':
		e.remove(s)
		at = s.first - 1
	case 'i':
		e.current, at = s.last, max(at-1, 0)
	default:
		e.current = at
	}
	if lines := e.readText(); len(lines) > 0 {
		e.insert(at, lines)
	}
	return after
}

// readText reads lines up to one that is a dot.
func (e *ed) readText() (lines []*line) {
	for {
		var text string
		ok := e.text != ""
		if e.inGlobal {
			text = e.text.restOfLine()
		} else {
			text, ok = e.readLine()
		}
		if text = strings.TrimSuffix(text, "\n"); !ok || text == "." {
			return lines
		}
		lines = append(lines, &line{text: text})
	}
}

func (e *ed) rearrange(c byte, s span) format {
	var target span
	switch c {
	case 'x':
	case 'j':
		s = e.or(s, e.current, e.current+1)
	case 'm', 't':
		s = e.orCurrent(s)
		target = e.addresses()
	default:
		s = e.orCurrent(s)
	}
	after := e.suffix()
	if c == 'y' {
		e.cut = slices.Clone(e.slice(s))
		return after
	}
	e.begin()
	switch c {
	case 'd':
		e.remove(s)
	case 'j':
		e.join(s)
	case 'm':
		e.move(s, target.last)
	case 't':
		e.insert(target.last, copies(e.slice(s)))
	case 'x':
		if len(e.cut) == 0 {
			panic(fault("Nothing to put"))
		}
		e.insert(s.last, copies(e.cut))
	}
	return after
}

func (e *ed) join(s span) {
	if s.first == s.last {
		return
	}
	var text strings.Builder
	for _, l := range e.slice(s) {
		text.WriteString(l.text)
	}
	e.remove(s)
	e.insert(s.first-1, []*line{{text: text.String()}})
}

// control runs a command that takes no address.
func (e *ed) control(c byte) (after format) {
	if c == 'e' || c == 'E' || c == 'f' {
		e.fileCommand(c)
		return 0
	}
	after = e.suffix()
	switch c {
	case 'h':
		e.explain()
	case 'H':
		if e.verbose = !e.verbose; e.verbose {
			e.explain()
		}
	case 'P':
		e.prompting = !e.prompting
	case 'u':
		e.undo()
		e.deselect()
	default:
		e.quit(c == 'Q')
		return 0
	}
	return after
}

func (e *ed) quit(force bool) {
	if e.modified && !e.warned && !force {
		panic(unsaved)
	}
	e.done = true
}

// global runs a list of commands on each line that matches, or that does not.
func (e *ed) global(s span, want bool) {
	if e.inGlobal {
		panic(fault("Cannot nest global commands"))
	}
	s = e.or(s, 1, e.end())
	re := e.delimitedPattern(e.delimiter())
	e.continueLine("\n")
	e.checkpoint()
	e.deselect()
	var chosen []*line
	for _, l := range e.slice(s) {
		if l.selected = re.MatchString(l.text) == want; l.selected {
			chosen = append(chosen, l)
		}
	}
	list, at := e.text, 0
	e.inGlobal = true
	for _, l := range chosen {
		if !l.selected {
			continue
		}
		at, l.selected = e.locate(l, at), false
		e.current = at + 1
		for e.text = list; e.text != "" && !e.done; {
			e.execute()
		}
	}
}

// locate returns the index of a line of the buffer, which is likely to be at hint or soon after.
func (e *ed) locate(l *line, hint int) int {
	hint = min(hint, e.end())
	if i := slices.Index(e.lines[hint:], l); i >= 0 {
		return hint + i
	}
	return slices.Index(e.lines, l)
}

func (e *ed) deselect() {
	for _, lines := range [...][]*line{e.lines, e.previous.lines} {
		for _, l := range lines {
			l.selected = false
		}
	}
}
