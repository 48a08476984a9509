package sed

import (
	"errors"
	"strings"
)

// unescape expands the escapes that stand for a byte: \t and its kin, \cX, \dNNN, \oNNN and \xHH.
// Any other loses its backslash, except in a replacement, where it has a meaning yet.
func unescape(text string, isReplacement bool) (string, error) {
	if !strings.Contains(text, `\`) {
		return text, nil
	}
	b := make([]byte, 0, len(text))
	for text != "" {
		if text[0] != '\\' || len(text) == 1 {
			b, text = append(b, text[0]), text[1:]
			continue
		}
		if strings.HasPrefix(text, `\c\`) && !strings.HasPrefix(text, `\c\\`) {
			return "", errors.New(`recursive escaping after \c not allowed`)
		}
		c, size, known := byteEscape(text[1:])
		if isReplacement && (!known || c == '&' || c == '\\') {
			b = append(b, '\\')
		}
		b, text = append(b, c), text[1+size:]
	}
	return string(b), nil
}

// byteEscape decodes what follows a backslash. If that is no escape, it returns the first byte.
func byteEscape(s string) (c byte, size int, known bool) {
	if i := strings.IndexByte("afnrtv\n", s[0]); i >= 0 {
		return "\a\f\n\r\t\v\n"[i], 1, true
	}
	switch s[0] {
	case 'd':
		return numericEscape(s, 10, 3)
	case 'o':
		return numericEscape(s, 8, 3)
	case 'x':
		return numericEscape(s, 16, 2)
	case 'c':
		switch {
		case len(s) == 1:
			return '\\', 1, true
		case s[1] == '\\':
			return '\\' ^ 0x40, 3, true
		}
		return upperASCII(s[1]) ^ 0x40, 2, true
	}
	return s[0], 1, false
}

func numericEscape(s string, base, maxDigits int) (c byte, size int, known bool) {
	for size = 1; size <= maxDigits && size < len(s); size++ {
		digit := strings.IndexByte("0123456789ABCDEF"[:base], upperASCII(s[size]))
		if digit < 0 {
			break
		}
		c = c*byte(base) + byte(digit)
	}
	if size == 1 {
		c = s[0]
	}
	return c, size, true
}

func upperASCII(c byte) byte {
	if c >= 'a' && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

// appendListing appends text as the l command shows it, in lines of at most width columns.
func appendListing(b, text []byte, width int, delimiter byte) []byte {
	var room [4]byte
	column := 0
	for _, c := range text {
		shown := room[:0]
		switch {
		case c == '\\':
			shown = append(shown, c, c)
		case c >= ' ' && c <= '~':
			shown = append(shown, c)
		case c >= '\a' && c <= '\r':
			shown = append(shown, '\\', "abtnvfr"[c-'\a'])
		default:
			shown = append(shown, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
		if width > 0 && column+len(shown) >= width {
			b, column = append(b, '\\', delimiter), 0
		}
		b, column = append(b, shown...), column+len(shown)
	}
	return append(b, '$')
}
