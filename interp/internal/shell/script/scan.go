package script

import "strings"

// Skip returns the offset after the escape, quotation or substitution that starts at text[i]. It
// returns i+1 for any other character, and -1 if the construct is not closed.
func Skip(text string, i int) int {
	switch text[i] {
	case '\\':
		return min(i+2, len(text))
	case '\'':
		if n := strings.IndexByte(text[i+1:], '\''); n >= 0 {
			return i + n + 2
		}
		return -1
	case '`':
		return skipEscaped(text, i+1, '`')
	case '"':
		return skipDoubleQuoted(text, i+1)
	case '$':
		return skipDollar(text, i)
	}
	return i + 1
}

// Close returns the offset of the bracket that closes the ( or [ at text[i], or -1.
func Close(text string, i int) int { return closeFrom(text, i+1, text[i]) }

// closeFrom is Close for a bracket that was opened before text[i].
func closeFrom(text string, i int, opener byte) int {
	closer := byte(')')
	if opener == '[' {
		closer = ']'
	}
	for depth := 1; i >= 0 && i < len(text); i = Skip(text, i) {
		switch text[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Index returns the offset of the first c outside quotations and substitutions, or -1.
func Index(text string, c byte) int {
	for i := 0; i >= 0 && i < len(text); i = Skip(text, i) {
		if text[i] == c {
			return i
		}
	}
	return -1
}

// ArithmeticEnd returns the offset of the )) that closes the (( at text[i]. It returns -1 if there
// is none, as in ((a) | b), where the parentheses are those of subshells.
func ArithmeticEnd(text string, i int) int {
	if !strings.HasPrefix(text[i:], "((") {
		return -1
	}
	if end := Close(text, i+1); end >= 0 && strings.HasPrefix(text[end:], "))") {
		return end
	}
	return -1
}

func skipEscaped(text string, i int, closer byte) int {
	for ; i < len(text); i++ {
		switch text[i] {
		case closer:
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}

func skipDoubleQuoted(text string, i int) int {
	for i >= 0 && i < len(text) {
		switch c := text[i]; {
		case c == '"':
			return i + 1
		case c == '\\' || c == '`' || c == '$' && !strings.HasPrefix(text[i:], "$'"):
			i = Skip(text, i)
		default:
			i++
		}
	}
	return -1
}

func skipDollar(text string, i int) int {
	if i+1 == len(text) {
		return i + 1
	}
	switch text[i+1] {
	case '$':
		return i + 2
	case '\'':
		return skipEscaped(text, i+2, '\'')
	case '{':
		if n := Index(text[i+2:], '}'); n >= 0 {
			return i + n + 3
		}
		return -1
	case '[':
		if end := Close(text, i+1); end >= 0 {
			return end + 1
		}
		return -1
	case '(':
		return skipParentheses(text, i+1)
	}
	return i + 1
}

// skipParentheses skips arithmetic or commands, and scans them once to tell which.
func skipParentheses(text string, i int) int {
	if !strings.HasPrefix(text[i:], "((") {
		return SkipCommands(text, i)
	}
	end := Close(text, i+1)
	if end >= 0 && strings.HasPrefix(text[end:], "))") {
		return end + 2
	} else if end >= 0 {
		end = closeFrom(text, end+1, '(')
	}
	return checkCommandsEnd(text, i, end)
}

// SkipCommands returns the offset after the ) that ends the commands after the ( at text[i], or -1.
func SkipCommands(text string, i int) int { return checkCommandsEnd(text, i, Close(text, i)) }

// checkCommandsEnd is SkipCommands, given what Close makes of them.
func checkCommandsEnd(text string, i, end int) int {
	if end >= 0 && !mayHideParenthesis(text[i:end]) {
		return end + 1
	}
	if end < 0 && !mayHideParenthesis(text[i:]) {
		return -1
	}
	if at := closeAfterDocument(text, i); at >= 0 {
		return at + 1
	}
	// Only the grammar can tell, and the parser stops at the first ) that it cannot place.
	_, shown, err := parseMended(text[i+1:], true)
	if at := min(faultOffset(err), len(shown)); err != nil && strings.HasPrefix(shown[at:], ")") {
		if _, err := parse(shown[:at]); err == nil { // or it is within something else left open
			return i + 1 + at + 1
		}
	}
	if end >= 0 {
		return end + 1
	}
	return -1
}

// mayHideParenthesis reports whether commands may hold a comment, a case or a here-document.
func mayHideParenthesis(commands string) bool {
	for i := 1; i < len(commands); i++ {
		if isBreak(commands[i-1]) && (commands[i] == '#' || strings.HasPrefix(commands[i:], "case")) {
			return true
		}
	}
	return strings.Count(commands, "<<") > strings.Count(commands, "<<<")
}

// isBreak reports whether c ends a word.
func isBreak(c byte) bool { return strings.IndexByte(" \t\n;&|()<>", c) >= 0 }

// WordEnd returns the offset after the word that starts at text[i].
func WordEnd(text string, i int) int {
	for i < len(text) && !isBreak(text[i]) {
		if i = Skip(text, i); i < 0 {
			return len(text)
		}
	}
	return i
}
