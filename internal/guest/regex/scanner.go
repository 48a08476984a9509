package regex

import "strings"

// scanner is what the parsers share: a place in a pattern, and the first error.
type scanner struct {
	tree    *tree
	options *Options
	pattern string
	at      int
	depth   int
	err     *Error
}

func (s *scanner) done() bool { return s.at >= len(s.pattern) || s.err != nil }

func (s *scanner) rest() string { return s.pattern[s.at:] }

func (s *scanner) sees(text string) bool { return strings.HasPrefix(s.rest(), text) }

// take steps over text if it comes next.
func (s *scanner) take(text string) bool {
	if !s.sees(text) {
		return false
	}
	s.at += len(text)
	return true
}

// char steps over the next character, which must exist.
func (s *scanner) char() rune {
	r, size := s.tree.decode(view(s.rest()))
	s.at += size
	return r
}

// number steps over at most limit digits. It returns -1 if there are none, and stops growing far
// above any count or code point.
func (s *scanner) number(base, limit int) int {
	n := -1
	for ; limit > 0 && s.at < len(s.pattern); limit-- {
		c := s.pattern[s.at]
		if c >= 'A' {
			c |= 0x20
		}
		digit := strings.IndexByte("0123456789abcdef"[:base], c)
		if digit < 0 {
			break
		}
		n = min(max(n, 0)*base+digit, 1<<22)
		s.at++
	}
	return n
}

func (s *scanner) decimal() int { return s.number(10, len(s.pattern)) }

// failAt records an error in pattern[start:end], unless one came before.
func (s *scanner) failAt(start, end int, message string) {
	if s.err == nil {
		s.err = &Error{Message: message, Pattern: s.pattern, Start: start, End: end}
	}
}

func (s *scanner) fail(message string) { s.failAt(s.at, s.at, message) }

// controlEscape returns the character that a backslash and c stand for in C, or -1.
func controlEscape(c rune) rune {
	if i := strings.IndexRune("afnrtv", c); i >= 0 {
		return rune("\a\f\n\r\t\v"[i])
	}
	return -1
}
