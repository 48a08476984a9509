package script

import "strings"

// mendNegation blanks the pair in "! ! command", which the parser refuses and which cancels out.
// It also turns "time ! command" round.
func mendNegation(out []byte, text string, at int) bool {
	if !isNegation(text, at) {
		return false
	}
	if second := skipBlanks(text, at+1); isNegation(text, second) && skipBlanks(text, second+1) > second+1 {
		out[at], out[second] = ' ', ' '
		return true
	}
	before, isTimed := strings.CutSuffix(text[:at], "time ")
	if !isTimed || endsInPrefix(before) {
		return false
	}
	copy(out[len(before):], "! time")
	return true
}

func isNegation(text string, i int) bool {
	return strings.HasPrefix(text[i:], "!") && assignmentEnd(text, i) == i+1
}

// endsInPrefix reports whether text ends in a word that takes a command. Turning what follows round
// would then start that command in the middle of a word.
func endsInPrefix(text string) bool {
	text = strings.TrimRight(strings.ReplaceAll(text, "\\\n", ""), " \t")
	switch text[strings.LastIndexAny(text, " \t\n;&|()")+1:] {
	case "!", "time", "-p", "coproc":
		return true
	}
	return false
}
