package awk

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cursor remembers a long string's length and a place in it, so that a loop over its characters
// does not count them from the start on each turn.
type cursor struct {
	s            string
	length       int // or 0 if unknown
	char, offset int
}

// shortText is the length up to which counting costs less than remembering.
const shortText = 32

func (c *cursor) moveTo(s string) {
	if c.s != s {
		*c = cursor{s: s}
	}
}

// length counts characters.
func (m *machine) length(s string) int {
	switch {
	case m.bytewise:
		return len(s)
	case len(s) <= shortText:
		return countCharacters(s)
	}
	if m.cursor.moveTo(s); m.cursor.length == 0 {
		m.cursor.length = countCharacters(s)
	}
	return m.cursor.length
}

func countCharacters(s string) int {
	ascii := asciiPrefix(s)
	if ascii == len(s) {
		return ascii
	}
	return ascii + utf8.RuneCountInString(s[ascii:])
}

// asciiPrefix returns how many bytes at the start of s are ASCII.
func asciiPrefix(s string) int {
	rest := s
	for len(rest) >= 8 && rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7] < utf8.RuneSelf {
		rest = rest[8:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

// skipCharacters returns the offset that is n characters after offset i, or else the end.
func (m *machine) skipCharacters(s string, i, n int) int {
	if n >= len(s)-i {
		return len(s)
	}
	if m.bytewise {
		return i + n
	}
	ascii := asciiPrefix(s[i : i+n])
	for i, n = i+ascii, n-ascii; n > 0 && i < len(s); n-- {
		_, size := utf8.DecodeRuneInString(s[i:])
		i += size
	}
	return i
}

// substring counts start from 1.
func (m *machine) substring(s string, start, length int) string {
	skip := max(start-1, 0)
	var from int
	if c := &m.cursor; skip <= shortText {
		from = m.skipCharacters(s, 0, skip)
	} else if c.moveTo(s); c.length == len(s) {
		from = min(skip, len(s))
	} else {
		if c.char > skip {
			c.char, c.offset = 0, 0
		}
		from = m.skipCharacters(s, c.offset, skip-c.char)
		c.char, c.offset = skip, from
	}
	return s[from:m.skipCharacters(s, from, max(length, 0))]
}

// position returns the number, from 1, of the character at an offset.
func (m *machine) position(s string, offset int) int {
	if m.bytewise {
		return offset + 1
	}
	return countCharacters(s[:offset]) + 1
}

func (m *machine) index(s, part string) int {
	if m.ignoreCase {
		s, part = m.changeCase(s, false), m.changeCase(part, false)
	}
	if i := strings.Index(s, part); i >= 0 {
		return m.position(s, i)
	}
	return 0
}

func (m *machine) changeCase(s string, toUpper bool) string {
	first, convert := byte('A'), unicode.ToLower
	if toUpper {
		first, convert = 'a', unicode.ToUpper
	}
	mark := len(m.buf)
	ascii := len(s)
	if !m.bytewise {
		ascii = asciiPrefix(s)
	}
	b := m.buf
	b = append(b, s[:ascii]...)
	for i, copied := 0, b[mark:]; i < len(copied); i++ {
		if copied[i]-first < 26 {
			copied[i] ^= 'a' - 'A'
		}
	}
	for s = s[ascii:]; s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError {
			b = append(b, s[:size]...)
		} else {
			b = utf8.AppendRune(b, convert(r))
		}
		s = s[size:]
	}
	m.buf = b
	return m.pop(mark)
}
