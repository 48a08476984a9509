package script

import "unicode/utf8"

// maskBytes hides carriage returns, which the parser drops or takes for blanks, and bytes that are
// not UTF-8, which it refuses. To bash they are characters like any other.
func maskBytes(text string) string {
	var masked []byte
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != '\r' && c < utf8.RuneSelf {
			continue
		}
		if _, size := utf8.DecodeRuneInString(text[i:]); size > 1 {
			i += size - 1
			continue
		}
		if masked == nil {
			masked = []byte(text)
		}
		masked[i] = '\x01'
	}
	if masked == nil {
		return text
	}
	return string(masked)
}
