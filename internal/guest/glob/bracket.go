package glob

import (
	"strings"
	"unicode"
)

// matchBracket matches c against the bracket expression that pattern starts with. The size is
// zero if the bracket is never closed.
func (f Flags) matchBracket(pattern string, c rune) (size int, matched bool) {
	rest := pattern[1:]
	negated := rest != "" && (rest[0] == '!' || rest[0] == '^')
	if negated {
		rest = rest[1:]
	}
	folded := f.fold(c)
	for first := true; rest != ""; first = false {
		if rest[0] == ']' && !first {
			return len(pattern) - len(rest) + 1, matched != negated
		}
		if class, after, ok := cutClass(rest); ok {
			in, known := inClass(class, c)
			if !known && !matched {
				return len(pattern), false
			}
			matched, rest = matched || in, after
			continue
		}
		var low rune
		low, rest = f.cutMember(rest)
		high := low
		if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
			high, rest = f.cutMember(rest[1:])
		}
		matched = matched || f.fold(low) <= folded && folded <= f.fold(high)
	}
	return 0, false
}

// cutClass takes "[:name:]" from the start of s.
func cutClass(s string) (name, rest string, ok bool) {
	if s, ok = strings.CutPrefix(s, "[:"); !ok {
		return "", "", false
	}
	rest = strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyz")
	name = s[:len(s)-len(rest)]
	rest, ok = strings.CutPrefix(rest, ":]")
	return name, rest, ok
}

// cutMember takes one character, which may be spelled [.c.] or [=c=], from the start of s.
func (f Flags) cutMember(s string) (c rune, rest string) {
	if len(s) >= len("[.c.]") && s[0] == '[' && (s[1] == '.' || s[1] == '=') {
		c, size := f.decode(s[2:])
		if end := s[2+size:]; len(end) >= 2 && end[0] == s[1] && end[1] == ']' {
			return c, end[2:]
		}
	}
	c, size := f.literal(s)
	return c, s[size:]
}

func inClass(class string, c rune) (in, known bool) {
	digit := '0' <= c && c <= '9'
	alpha := unicode.IsLetter(c) || unicode.IsDigit(c) && !digit
	space := unicode.IsSpace(c) && !strings.ContainsRune("\u0085\u00a0\u2007\u202f", c)
	printable := unicode.IsGraphic(c) || unicode.Is(unicode.Cf, c)
	switch class {
	case "alnum":
		return alpha || digit, true
	case "alpha":
		return alpha, true
	case "blank":
		return c == '\t' || space && unicode.Is(unicode.Zs, c), true
	case "cntrl":
		return unicode.IsControl(c), true
	case "digit":
		return digit, true
	case "graph":
		return printable && !space, true
	case "lower":
		return unicode.IsLower(c), true
	case "print":
		return printable, true
	case "punct":
		return printable && !space && !alpha && !digit, true
	case "space":
		return space, true
	case "upper":
		return unicode.IsUpper(c), true
	case "xdigit":
		return digit || 'a' <= c|0x20 && c|0x20 <= 'f', true
	}
	return false, false
}
