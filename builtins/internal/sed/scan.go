package sed

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// endOfText is the character after the last.
const endOfText = -1

// scanner reads one piece of the script.
type scanner struct {
	text string
	pos  int
	// The piece is a file, or else the expression with this number.
	file       string
	expression int
}

func (s *scanner) peek() int {
	if s.pos == len(s.text) {
		return endOfText
	}
	return int(s.text[s.pos])
}

func (s *scanner) next() int {
	c := s.peek()
	if c != endOfText {
		s.pos++
	}
	return c
}

func (s *scanner) accept(c int) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) skipBlanks() {
	for s.peek() == ' ' || s.peek() == '\t' {
		s.pos++
	}
}

func isDigit(c int) bool { return c >= '0' && c <= '9' }

func isSpace(c int) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// number reads digits, of which there may be none. Its bound leaves room to add a line number.
func (s *scanner) number() int64 {
	const largest = math.MaxInt64 / 16
	var n int64
	for isDigit(s.peek()) {
		n = min(n*10+int64(s.next()-'0'), largest)
	}
	return n
}

// label reads the argument of :, b, t, T or v.
func (s *scanner) label() string {
	s.skipBlanks()
	start := s.pos
	for c := s.peek(); c != endOfText && !isSpace(c) && c != ';' && c != '}' && c != '#'; c = s.peek() {
		s.pos++
	}
	return s.text[start:s.pos]
}

// restOfLine reads through the next newline, and returns what stood before it.
func (s *scanner) restOfLine() string {
	line, rest, _ := strings.Cut(s.text[s.pos:], "\n")
	s.pos = len(s.text) - len(rest)
	return line
}

// atMultibyte reports whether the byte just read starts a longer character.
func (s *scanner) atMultibyte() bool {
	_, size := utf8.DecodeRuneInString(s.text[s.pos-1:])
	return size > 1
}

// delimited reads through the next unescaped delimiter, which must be on this line, and takes the
// backslash off each escaped one.
func (s *scanner) delimited(delimiter int, isPattern bool) (string, bool) {
	b := make([]byte, 0, 64)
	for {
		if c := s.peek(); c == endOfText || c == '\n' {
			return "", false
		}
		c := s.next()
		switch {
		case c == delimiter:
			return string(b), true
		case c == '[' && isPattern:
			start := s.pos - 1
			if !s.skipBracket() {
				return "", false
			}
			b = append(b, s.text[start:s.pos]...)
			continue
		case c == '\\':
			switch c = s.next(); {
			case c == endOfText:
				return "", false
			case c == 'n' && isPattern:
				c = '\n'
			case c != '\n' && (c != delimiter || c == '&' && !isPattern):
				b = append(b, '\\')
			}
		}
		b = append(b, byte(c))
	}
}

// skipBracket moves past a bracket expression, whose "[" has been read.
func (s *scanner) skipBracket() bool {
	s.accept('^')
	s.accept(']')
	closer := "" // of the [:class:], [.element.] or [=class=] that is open
	for s.peek() != endOfText && s.peek() != '\n' {
		if closer != "" && strings.HasPrefix(s.text[s.pos:], closer) {
			s.pos, closer = s.pos+2, ""
			continue
		}
		switch c := s.next(); {
		case closer != "":
		case c == ']':
			return true
		case c == '[' && (s.peek() == ':' || s.peek() == '.' || s.peek() == '='):
			closer = string(rune(s.next())) + "]"
		}
	}
	return false
}

// place names a position as messages do. Only a file has lines, and only an expression characters.
func (s *scanner) place(char int) string {
	if s.file != "" {
		return "file " + s.file + " line " + strconv.Itoa(1+strings.Count(s.text[:s.pos], "\n"))
	}
	return "-e expression #" + strconv.Itoa(s.expression) + ", char " + strconv.Itoa(char)
}

// fault is an error in the script, at the character just read.
func (s *scanner) fault(message string) error {
	return command.Exitf(statusBadScript, "%s: %s", s.place(s.pos), message)
}
