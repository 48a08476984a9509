package script

import "strings"

// mendNegation blanks the pair in "! ! command", which the parser refuses and which cancels out.
// It also turns "time ! command" round.
func mendNegation(out []byte, text string, at int) bool {
	if !strings.HasPrefix(text[at:], "! ") {
		return false
	}
	if strings.HasSuffix(text[:at], "time ") {
		copy(out[at-len("time "):], "! time")
		return true
	}
	second := skipBlanks(text, at+1)
	if !strings.HasPrefix(text[second:], "! ") {
		return false
	}
	out[at], out[second] = ' ', ' '
	return true
}
