package script

import "strings"

// mendExpansion masks the ${ }, $(( )), (( )) or backquotes around a fault. Bash only finds their
// end while parsing, and reads what is inside when it runs. It also mends $((a) | b) and
// ((a) | b), which the parser takes for arithmetic.
func mendExpansion(out []byte, text string, at int) bool {
	const maxUnclosed = 8 // each costs a scan of all the text after it
	for i, unclosed := min(at, len(text)-1), 0; i >= 0 && unclosed < maxUnclosed; i-- {
		if strings.HasSuffix(text[:i+1], "=(") {
			continue // a list, whatever it starts with
		}
		if opensSubshells(text, i) && Close(text, i+strings.IndexByte(text[i:], '(')) >= at && isActive(text, i) {
			return maskSubshells(out, text, i)
		}
		from, to := expansionAt(text, i)
		if to < 0 {
			unclosed++
		}
		if to < at || from == 0 || !isActive(text, i) {
			continue
		}
		if maskExpansion(out, text, i, from, to); string(out[i:to]) != text[i:to] {
			return true
		}
	}
	return false
}

// isActive reports whether the parser would read an expansion or a subscript at text[i], which it
// does not in single quotes, a comment or a quoted here-document. It asks, by putting a fault there.
func isActive(text string, i int) bool {
	probe := "${.}"
	switch text[i] {
	case '(':
		probe = "((*1))"
	case '[':
		probe = "[/1]="
	}
	_, err := parse(text[:i] + probe)
	return err != nil && faultOffset(err) >= i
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
	case rest[0] == '`' && opensBackquotes(text, i):
		return i + 1, Skip(text, i) - 1
	}
	return 0, 0
}

// opensBackquotes tells the first of a pair from the second, before which a pair is left open.
func opensBackquotes(text string, i int) bool {
	_, err := parse(text[:i] + "`")
	return err != nil && faultOffset(err) == i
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
	case from == to: // (()) has no room for a mask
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
