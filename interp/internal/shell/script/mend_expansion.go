package script

import "strings"

// mendExpansion masks the ${ }, $(( )), (( )) or backquotes around a fault. Bash only finds their
// end while parsing, and reads what is inside when it runs. It also mends $((a) | b) and
// ((a) | b), which the parser takes for arithmetic.
func mendExpansion(out []byte, text string, at int) bool {
	for i := min(at, len(text)-1); i >= 0; i-- {
		if opensSubshells(text, i) && Close(text, i+strings.IndexByte(text[i:], '(')) >= at {
			return maskSubshells(out, text, i)
		}
		from, to := expansionAt(text, i)
		if to < at || from == 0 {
			continue
		}
		if maskExpansion(out, text, i, from, to); string(out[i:to]) != text[i:to] {
			return true
		}
	}
	return false
}

// expansionAt returns the span inside the expansion that opens at text[i], or zeros.
func expansionAt(text string, i int) (from, to int) {
	switch rest := text[i:]; {
	case strings.HasPrefix(rest, "(("):
		return i + 2, ArithmeticEnd(text, i)
	case strings.HasPrefix(rest, "$(("):
		return i + 3, ArithmeticEnd(text, i+1)
	case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "$["):
		return i + 2, Skip(text, i) - 1
	case rest[0] == '`' && (strings.Count(text[:i], "`")-strings.Count(text[:i], "\\`"))%2 == 0:
		return i + 1, Skip(text, i) - 1
	}
	return 0, 0
}

func maskExpansion(out []byte, text string, start, from, to int) {
	switch {
	case text[start] == '`':
		fill(out, from, to, ' ')
	case text[start] == '$' && (from == to || text[start+1] == '{' && !strings.Contains(text[from:to], "\n")):
		fill(out, start, min(Skip(text, start), len(text)), '%')
	case text[start] == '$':
		fill(out, start, Skip(text, start), ' ')
		copy(out[start:], "$(")
		out[Skip(text, start)-1] = ')'
	case from == to:
		copy(out[start:], "(: )")
	case strings.HasSuffix(strings.TrimRight(text[:start], " \t"), "for"):
		fill(out, from, to, ' ')
		copy(out[from:to], ";;")
	default:
		fill(out, from, to, ' ')
		out[from] = '0'
	}
}

func opensSubshells(text string, i int) bool {
	if text[i] == '$' {
		i++
	}
	return strings.HasPrefix(text[i:], "((") && ArithmeticEnd(text, i) < 0 && Close(text, i) >= 0
}

// maskSubshells leaves the outer parentheses around a command that does nothing. The compiler sees
// that the text differs, and parses what they hold by itself.
func maskSubshells(out []byte, text string, i int) bool {
	if text[i] == '$' {
		i++
	}
	fill(out, i+1, Close(text, i), ' ')
	out[i+1] = ':'
	return true
}
