package command

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns a file name as GNU's messages show it: always quoted, in a form that the shell
// would read back.
func Quote(name string) string {
	if strings.Contains(name, "'") && !strings.ContainsAny(name, "!\"$&()*;<=>?[\\^`|") && isPrintable(name) {
		return `"` + name + `"`
	}
	b := []byte{'\''}
	escaping := false // within $'…'
	for name != "" {
		size, printable := firstCharacter(name)
		switch {
		case name[0] == '\'':
			b, escaping = append(b, `'\''`...), false
		case printable:
			if escaping {
				b, escaping = append(b, "''"...), false
			}
			b = append(b, name[:size]...)
		default:
			if !escaping {
				b, escaping = append(b, "'$'"...), true
			}
			b = appendEscapes(b, name[:size])
		}
		name = name[size:]
	}
	return string(append(b, '\''))
}

// QuoteIfNeeded is Quote for a name that a colon follows: a plain one is left bare.
func QuoteIfNeeded(name string) string {
	if name == "" || name[0] == '#' || name[0] == '~' || name == "{" || name == "}" ||
		strings.ContainsAny(name, " !\"$&'()*:;<=>?[\\^`|") || !isPrintable(name) {
		return Quote(name)
	}
	return name
}

// QuoteValue returns an argument that is not a file name as GNU's messages show it: ‘so’.
func QuoteValue(value string) string {
	b := []byte("‘")
	for value != "" {
		size, printable := firstCharacter(value)
		switch {
		case !printable:
			b = appendEscapes(b, value[:size])
		case value[0] == '\\' || value[:size] == "’":
			b = append(append(b, '\\'), value[:size]...)
		default:
			b = append(b, value[:size]...)
		}
		value = value[size:]
	}
	return string(b) + "’"
}

func firstCharacter(s string) (size int, printable bool) {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		return 1, false
	}
	return size, unicode.IsGraphic(r) || unicode.Is(unicode.Cf, r)
}

func isPrintable(s string) bool {
	for s != "" {
		size, printable := firstCharacter(s)
		if !printable {
			return false
		}
		s = s[size:]
	}
	return true
}

func appendEscapes(b []byte, s string) []byte {
	for _, c := range []byte(s) {
		if c >= '\a' && c <= '\r' {
			b = append(b, '\\', "abtnvfr"[c-'\a'])
		} else {
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	return b
}
