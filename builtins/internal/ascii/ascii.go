// Package ascii classifies and scans bytes as the GNU text filters do, whatever the locale.
package ascii

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is a letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsBlank reports whether c separates fields. A newline does so in lines that end with NUL.
func IsBlank(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\n') }

// Upper returns the capital of a letter, and any other byte as it is.
func Upper(c byte) byte {
	if c-'a' < 26 {
		return c - ('a' - 'A')
	}
	return c
}

// SkipBlanks returns the offset of the first byte from b[i] on that is not a blank, or len(b).
func SkipBlanks(b []byte, i int) int {
	for i < len(b) && IsBlank(b[i]) {
		i++
	}
	return i
}

// SkipField returns the offset after the blanks at b[i] and the other bytes that follow them.
func SkipField(b []byte, i int) int {
	for i = SkipBlanks(b, i); i < len(b) && !IsBlank(b[i]); {
		i++
	}
	return i
}

// CutDigits splits text after its leading digits.
func CutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && IsDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}
