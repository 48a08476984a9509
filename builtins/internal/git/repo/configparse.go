package repo

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
)

// ParseConfig reads a file in git's configuration syntax, without following includes. If it is
// malformed, badLine is the number of the line at fault.
func ParseConfig(data []byte) (settings []Setting, badLine int) {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\xef\xbb\xbf"), "\r\n", "\n") + "\n"
	s := configScanner{rest: text}
	section := ""
	for ok := true; ok; {
		s.skip(" \t\r\n")
		switch {
		case s.rest == "":
			return settings, 0
		case s.rest[0] == '#' || s.rest[0] == ';':
			s.skipLine()
		case s.rest[0] == '[':
			section, ok = s.section()
		case ascii.IsLetter(s.rest[0]):
			setting := Setting{Key: section + s.word("-")}
			if s.skip(" \t"); s.rest[0] == '\n' {
				setting.Bare = true
			} else if ok = s.accept('='); ok {
				setting.Value, ok = s.value()
			}
			settings = append(settings, setting)
		default:
			ok = false
		}
	}
	return nil, 1 + strings.Count(text[:len(text)-len(s.rest)], "\n")
}

// configScanner holds what is left of a file, which ends in a newline.
type configScanner struct{ rest string }

func (s *configScanner) skip(set string) { s.rest = strings.TrimLeft(s.rest, set) }

func (s *configScanner) skipLine() { s.rest = s.rest[strings.IndexByte(s.rest, '\n'):] }

func (s *configScanner) take() byte {
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

func (s *configScanner) accept(c byte) bool {
	if s.rest[0] != c {
		return false
	}
	s.take()
	return true
}

// word takes letters, digits and the extra characters, and returns them in lower case.
func (s *configScanner) word(extra string) string {
	n := 0
	for c := s.rest[0]; ascii.IsLetter(c) || ascii.IsDigit(c) || strings.IndexByte(extra, c) >= 0; c = s.rest[n] {
		n++
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return strings.ToLower(word)
}

// section reads a header, and returns the prefix of its keys.
func (s *configScanner) section() (string, bool) {
	s.take()
	name := []byte(s.word("-.") + ".")
	if s.accept(']') {
		return string(name), len(name) > 1
	}
	if s.skip(" \t"); !s.accept('"') {
		return "", false
	}
	for !s.accept('"') {
		if s.accept('\\'); s.rest[0] == '\n' {
			return "", false
		}
		name = append(name, s.take())
	}
	return string(name) + ".", s.accept(']')
}

func (s *configScanner) value() (string, bool) {
	var value []byte
	quoted, spaces := false, 0
	for s.rest != "" && s.rest[0] != '\n' {
		c := s.take()
		switch {
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(value) > 0 {
				spaces++
			}
			continue
		case !quoted && (c == '#' || c == ';'):
			s.skipLine()
			continue
		}
		for ; spaces > 0; spaces-- {
			value = append(value, ' ')
		}
		switch {
		case c == '"':
			quoted = !quoted
		case c != '\\':
			value = append(value, c)
		case !s.accept('\n'):
			escape := strings.IndexByte(`tbn\"`, s.take())
			if escape < 0 {
				return "", false
			}
			value = append(value, "\t\b\n\\\""[escape])
		}
	}
	return string(value), !quoted
}
