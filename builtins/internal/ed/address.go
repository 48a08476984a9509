package ed

import (
	"slices"

	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// span is the lines from first to last. Given counts the addresses that the command had, up to 2.
type span struct{ first, last, given int }

// addresses reads a list of addresses, of which the last two count. With none, both are the current line.
func (e *ed) addresses() span {
	var s span
	for {
		n, found := e.address()
		if found {
			s.last, s.given = n, max(s.given, 1)
		}
		separator := e.text.peek()
		if separator != ',' && separator != ';' && separator != '%' {
			break
		}
		e.text.next()
		switch {
		case s.given == 0 && separator == ';':
			s.first, s.last = e.current, e.end()
		case s.given == 0:
			s.first, s.last = 1, e.end()
		default:
			s.first = s.last
		}
		if s.given = 2; found && separator == ';' {
			e.current = n
		}
	}
	switch s.given {
	case 0:
		s.first, s.last = e.current, e.current
	case 1:
		s.first = s.last
	}
	return s
}

// address reads one address with its offsets.
func (e *ed) address() (n int, found bool) {
	for n = e.current; ; found = true {
		e.text.skipBlanks()
		switch c := e.text.peek(); {
		case e.text.atDigit() && found:
			n += e.text.number()
		case e.text.atDigit():
			n = e.text.number()
		case c == '+' || c == '-':
			n += e.offset()
		case c == '.' || c == '$' || c == '/' || c == '?' || c == '\'':
			if found {
				panic(badAddress)
			}
			n = e.base()
		case n < 0 || n > e.end():
			panic(badAddress)
		default:
			return n, found
		}
	}
}

func (e *ed) offset() int {
	sign, n := e.text.next(), 1
	if e.text.atDigit() {
		n = e.text.number()
	}
	if sign == '-' {
		return -n
	}
	return n
}

func (e *ed) base() int {
	switch c := e.text.next(); c {
	case '.':
		return e.current
	case '$':
		return e.end()
	case '\'':
		at := slices.Index(e.lines, *e.mark(e.text.next()))
		if at < 0 {
			panic(badAddress)
		}
		return at + 1
	default:
		return e.search(e.delimitedPattern(c), c == '/')
	}
}

// search returns the next line that matches, going round the end of the buffer.
func (e *ed) search(re *regex.Regexp, forward bool) int {
	step, places := 1, e.end()+1
	if !forward {
		step = places - 1
	}
	for n, left := e.current, places; left > 0; left-- {
		if n = (n + step) % places; n > 0 && re.MatchString(e.lines[n-1].text) {
			return n
		}
	}
	panic(noMatch)
}

// delimitedPattern reads a pattern, and any delimiter and I after it.
func (e *ed) delimitedPattern(delimiter byte) *regex.Regexp {
	source := e.text.pattern(delimiter)
	return e.compile(source, e.text.accept(delimiter) && e.text.accept('I'))
}

// compile takes an empty source for the last pattern.
func (e *ed) compile(source string, ignoreCase bool) *regex.Regexp {
	switch {
	case source == "" && e.searched == nil:
		panic(fault("No previous pattern"))
	case source == "" && ignoreCase:
		panic(fault("Suffix 'I' not allowed on empty regexp"))
	case source == "":
		return e.searched
	}
	options := regex.Options{Syntax: regex.Basic, IgnoreCase: ignoreCase, Bytes: !e.p.UTF8()}
	if e.extended {
		options.Syntax = regex.Extended
	}
	re, err := regex.Compile(source, options)
	if err != nil {
		panic(fault(err.Error()))
	}
	e.searched = re
	return re
}

func (e *ed) delimiter() byte {
	c := e.text.next()
	if c == ' ' || c == '\n' {
		panic(fault("Invalid pattern delimiter"))
	}
	return c
}

// or returns s, or the given lines if the command had no address. They must all exist.
func (e *ed) or(s span, first, last int) span {
	if s.given == 0 {
		s.first, s.last = first, last
	}
	if s.first < 1 || s.first > s.last || s.last > e.end() {
		panic(badAddress)
	}
	return s
}

func (e *ed) orCurrent(s span) span { return e.or(s, e.current, e.current) }

// single returns the last address, or else fallback. The line must exist.
func (e *ed) single(s span, fallback int) int {
	s.first = s.last
	return e.or(s, fallback, fallback).last
}
