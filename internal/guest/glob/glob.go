// Package glob matches names against shell wildcards, as fnmatch(3) does. Any bytes are safe, and
// the time taken is polynomial in the lengths of the pattern and the name.
package glob

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags modify Match.
type Flags uint8

// The flags, with the meanings of their FNM_ namesakes.
const (
	Pathname   Flags = 1 << iota // only a slash matches a slash
	Period                       // only a period matches a leading period
	NoEscape                     // a backslash is an ordinary character
	CaseFold                     // letters match in either case
	LeadingDir                   // the name may go on with a slash and anything else
	Bytes                        // each byte is a character, as in the C locale
)

// HasMeta reports whether pattern has a wildcard or a backslash.
func HasMeta(pattern string) bool { return strings.ContainsAny(pattern, `*?[\`) }

// Match reports whether name matches pattern. A bracket that is never closed stands for itself,
// and a byte that is not UTF-8 counts as one character.
func Match(pattern, name string, flags Flags) bool {
	// Only the latest star is ever retried: whatever an earlier one could absorb, it can too.
	starPattern, starName := -1, 0
	for p, n := 0, 0; ; {
		switch {
		case p == len(pattern):
			if n == len(name) || flags&LeadingDir != 0 && name[n] == '/' {
				return true
			}
		case pattern[p] == '*':
			if flags.leadingPeriod(name, n) {
				return false
			}
			p++
			if flags&^(Bytes|NoEscape) == 0 && isPlain(pattern[p:]) {
				return strings.HasSuffix(name[n:], pattern[p:])
			}
			starPattern, starName = p, n
			continue
		case n < len(name):
			if pSize, nSize := flags.matchOne(pattern[p:], name, n); pSize > 0 {
				p, n = p+pSize, n+nSize
				continue
			}
		}
		if starPattern < 0 || starName == len(name) || flags&Pathname != 0 && name[starName] == '/' {
			return false
		}
		_, size := flags.decode(name[starName:])
		starName += size
		p, n = starPattern, starName
	}
}

// isPlain reports whether pattern is ASCII that stands for itself.
func isPlain(pattern string) bool {
	for i := range len(pattern) {
		if c := pattern[i]; c == '*' || c == '?' || c == '[' || c == '\\' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// matchOne matches the first element of pattern against the character at name[n]. It returns the
// sizes of both, and a zero pSize if they do not match.
func (f Flags) matchOne(pattern, name string, n int) (pSize, nSize int) {
	c, nSize := f.decode(name[n:])
	switch pattern[0] {
	case '?', '[':
		if c == '/' && f&Pathname != 0 || f.leadingPeriod(name, n) {
			return 0, 0
		}
		if pattern[0] == '?' {
			return 1, nSize
		}
		if size, matched := f.matchBracket(pattern, c); matched {
			return size, nSize
		} else if size > 0 {
			return 0, 0
		}
	}
	want, pSize := f.literal(pattern)
	if want != c && f.fold(want) != f.fold(c) {
		return 0, 0
	}
	return pSize, nSize
}

func (f Flags) leadingPeriod(name string, n int) bool {
	return f&Period != 0 && n < len(name) && name[n] == '.' && (n == 0 || f&Pathname != 0 && name[n-1] == '/')
}

const (
	// rawByte is added to a byte that is not a character, to set it apart from all that are.
	rawByte = unicode.MaxRune + 1
	// noCharacter is what a backslash at the end of a pattern stands for.
	noCharacter rune = -1
)

func (f Flags) decode(s string) (c rune, size int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	if c, size = utf8.DecodeRuneInString(s); size == 1 || f&Bytes != 0 {
		return rawByte + rune(s[0]), 1
	}
	return c, size
}

// literal decodes a character of a pattern, with its backslash if it has one.
func (f Flags) literal(pattern string) (c rune, size int) {
	switch {
	case pattern[0] != '\\' || f&NoEscape != 0:
		return f.decode(pattern)
	case len(pattern) == 1:
		return noCharacter, 1
	}
	c, size = f.decode(pattern[1:])
	return c, size + 1
}

func (f Flags) fold(c rune) rune {
	if f&CaseFold == 0 {
		return c
	}
	return unicode.ToLower(c)
}
