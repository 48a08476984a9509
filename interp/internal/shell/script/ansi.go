package script

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// DecodeANSI returns the value of $'text', which a NUL ends.
func DecodeANSI(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		var size int
		out, size = appendEscape(out, text[i+1:])
		i += size
	}
	value, _, _ := strings.Cut(string(out), "\x00")
	return value
}

// appendEscape decodes the escape whose backslash came before text, and returns its length.
func appendEscape(out []byte, text string) ([]byte, int) {
	c := text[0]
	if i := strings.IndexByte(`abeEfnrtv\'"?`, c); i >= 0 {
		return append(out, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i]), 1
	}
	if n, size := LeadingNumber(text, 8, 3); size > 0 {
		return append(out, byte(n)), size
	}
	if i := strings.IndexByte("xuU", c); i >= 0 {
		switch n, size := LeadingNumber(text[1:], 16, 2<<i); {
		case size > 0 && c == 'x':
			return append(out, byte(n)), size + 1
		case size > 0:
			return utf8.AppendRune(out, rune(n)), size + 1
		}
	}
	switch {
	case strings.HasPrefix(text, "c?"):
		return append(out, 0x7f), 2
	case strings.HasPrefix(text, `c\\`):
		return append(out, '\\'&0x1f), 3
	case c == 'c' && len(text) > 1:
		return append(out, text[1]&0x1f), 2
	}
	return append(out, '\\', c), 1
}

// LeadingNumber reads up to maxDigits digits from the start of text.
func LeadingNumber(text string, base, maxDigits int) (n uint64, size int) {
	for size = min(maxDigits, len(text)); size > 0; size-- {
		if n, err := strconv.ParseUint(text[:size], base, 64); err == nil {
			return n, size
		}
	}
	return 0, 0
}
