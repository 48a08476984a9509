package pattern

import (
	"strings"
	"unicode"
)

// bracketEnd returns the offset of the ] that closes the [ at the start of text, or -1.
func bracketEnd(text string) int {
	i := 1
	if i < len(text) && (text[i] == '!' || text[i] == '^') {
		i++
	}
	for first := i; i < len(text); i++ {
		switch {
		case text[i] == ']' && i > first:
			return i
		case text[i] == '\\':
			i++
		default:
			i += max(0, namedLen(text[i:])-1)
		}
	}
	return -1
}

// namedLen returns the length of the [:class:], [=c=] or [.c.] that text starts with, or 0.
func namedLen(text string) int {
	if len(text) < 4 || text[0] != '[' || text[1] != ':' && text[1] != '=' && text[1] != '.' {
		return 0
	}
	if end := strings.Index(text[2:], text[1:2]+"]"); end >= 0 {
		return end + 4
	}
	return 0
}

// inBracket reports whether r is in the set that was written between brackets.
func (p *Pattern) inBracket(set string, r rune) bool {
	negated := set[0] == '!' || set[0] == '^'
	if negated {
		set = set[1:]
	}
	for set != "" {
		if size := namedLen(set); size > 0 && set[1] == ':' {
			if inClass(set[2:size-2], r) {
				return !negated
			}
			set = set[size:]
			continue
		}
		var low, high rune
		low, set = p.member(set)
		if high = low; len(set) > 1 && set[0] == '-' {
			high, set = p.member(set[1:])
		}
		if p.fold(low) <= p.fold(r) && p.fold(r) <= p.fold(high) {
			return !negated
		}
	}
	return negated
}

func (p *Pattern) member(set string) (r rune, rest string) {
	if size := namedLen(set); size > 0 {
		r, _ = p.char(set[2:])
		return r, set[size:]
	}
	if set[0] == '\\' && len(set) > 1 {
		set = set[1:]
	}
	r, size := p.char(set)
	return r, set[size:]
}

func (p *Pattern) fold(r rune) rune {
	if p.flags&IgnoreCase != 0 {
		return unicode.ToLower(r)
	}
	return r
}

func inClass(name string, r rune) bool {
	digit := r >= '0' && r <= '9'
	switch name {
	case "alnum":
		return digit || unicode.IsLetter(r)
	case "alpha":
		return unicode.IsLetter(r)
	case "ascii":
		return r <= unicode.MaxASCII
	case "blank":
		return r == ' ' || r == '\t'
	case "cntrl":
		return unicode.IsControl(r)
	case "digit":
		return digit
	case "graph":
		return unicode.IsGraphic(r) && !unicode.IsSpace(r)
	case "lower":
		return unicode.IsLower(r)
	case "print":
		return unicode.IsGraphic(r)
	case "punct":
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	case "space":
		return unicode.IsSpace(r) && r != 0x85 && r != 0xa0
	case "upper":
		return unicode.IsUpper(r)
	case "word":
		return digit || r == '_' || unicode.IsLetter(r)
	case "xdigit":
		return digit || r|0x20 >= 'a' && r|0x20 <= 'f'
	}
	return false
}
