package ed

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
)

// scanner is the unread text of a command. Past its end it gives newlines.
type scanner string

func (s *scanner) peek() byte {
	if *s == "" {
		return '\n'
	}
	return (*s)[0]
}

func (s *scanner) next() byte {
	c := s.peek()
	*s = (*s)[min(1, len(*s)):]
	return c
}

func (s *scanner) accept(c byte) bool {
	found := s.peek() == c
	if found {
		s.next()
	}
	return found
}

func (s *scanner) skipBlanks() { *s = scanner(strings.TrimLeft(string(*s), " \t")) }

func (s *scanner) atDigit() bool { return ascii.IsDigit(s.peek()) }

func (s *scanner) number() int {
	start := *s
	for s.atDigit() {
		s.next()
	}
	n, err := strconv.ParseInt(string(start[:len(start)-len(*s)]), 10, 32)
	if err != nil {
		panic(fault("Numerical result out of range"))
	}
	return int(n)
}

// restOfLine consumes a newline, and returns what stood before it.
func (s *scanner) restOfLine() string {
	text, rest, _ := strings.Cut(string(*s), "\n")
	*s = scanner(rest)
	return text
}

// pattern returns the text before a delimiter or newline, which it leaves unread.
func (s *scanner) pattern(delimiter byte) string {
	start := *s
	for s.peek() != delimiter && s.peek() != '\n' {
		switch c := s.next(); {
		case c == '[':
			s.skipBracket()
		case c == '\\' && s.next() == '\n':
			panic(fault(`Trailing backslash (\)`))
		}
	}
	return string(start[:len(start)-len(*s)])
}

func (s *scanner) skipBracket() {
	s.accept('^')
	s.accept(']')
	for !s.accept(']') {
		c := s.next()
		if kind := s.peek(); c == '[' && (kind == ':' || kind == '.' || kind == '=') {
			for s.next(); c != '\n' && (c != kind || !s.accept(']')); {
				c = s.next()
			}
		}
		if c == '\n' {
			panic(fault("Unbalanced brackets ([])"))
		}
	}
}

// continueLine joins to the command each further line that a backslash at the end asks for.
// It puts joint in place of each such backslash and newline.
func (e *ed) continueLine(joint string) {
	for {
		text := strings.TrimSuffix(string(e.text), "\n")
		if (len(text)-len(strings.TrimRight(text, `\`)))%2 == 0 {
			return
		}
		more, ok := e.readLine()
		if !ok {
			panic(fault("Unexpected end-of-file"))
		}
		e.text = scanner(text[:len(text)-1] + joint + more)
	}
}
