package printf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns text as bash's %q does. With bytes, only ASCII is printable.
func Quote(text string, bytes bool) string {
	if text == "" {
		return "''"
	}
	if NeedsANSIQuotes(text, bytes) {
		return QuoteANSI(text, bytes)
	}
	b := make([]byte, 0, len(text)+8)
	for i, c := range []byte(text) {
		if strings.IndexByte(" !\"$&'()*,;<>?[\\]^`{|}", c) >= 0 || c == '#' && i == 0 ||
			c == '~' && (i == 0 || text[i-1] == ':' || text[i-1] == '=') {
			b = append(b, '\\')
		}
		b = append(b, c)
	}
	return string(b)
}

// NeedsANSIQuotes reports whether text holds something unprintable, so that bash uses $'…' for it.
func NeedsANSIQuotes(text string, bytes bool) bool {
	for text != "" {
		size := printableSize(text, bytes)
		if size == 0 {
			return true
		}
		text = text[size:]
	}
	return false
}

// QuoteANSI returns text in bash's $'…' form.
func QuoteANSI(text string, bytes bool) string {
	b := []byte("$'")
	for text != "" {
		c, size := text[0], printableSize(text, bytes)
		switch i := strings.IndexByte("\a\b\x1b\f\n\r\t\v\\'", c); {
		case i >= 0:
			b = append(b, '\\', `abEfnrtv\'`[i])
		case size > 0:
			b = append(b, text[:size]...)
		default:
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
		text = text[max(size, 1):]
	}
	return string(append(b, '\''))
}

// printableSize returns the size of text's first character, or 0 if that is not printable.
func printableSize(text string, bytes bool) int {
	if c := text[0]; c < utf8.RuneSelf || bytes {
		if c < ' ' || c > '~' {
			return 0
		}
		return 1
	}
	r, size := utf8.DecodeRuneInString(text)
	if size == 1 || !unicode.IsGraphic(r) && !unicode.In(r, unicode.Cf, unicode.Co) {
		return 0
	}
	return size
}
