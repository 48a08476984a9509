package script

import (
	"slices"
	"strings"
)

// formatWord returns a word as bash keeps it: without continued lines, with $'…' decoded, and with
// the commands of each $( ) laid out afresh.
func formatWord(word string, doubleQuoted bool) string {
	if !strings.ContainsAny(word, "$(\n") {
		return word
	}
	var out strings.Builder
	for i := 0; i < len(word); {
		end := Skip(word, i)
		if doubleQuoted && (word[i] == '\'' || strings.HasPrefix(word[i:], "$'")) {
			end = i + 1
		} else if !doubleQuoted && (strings.HasPrefix(word[i:], "<(") || strings.HasPrefix(word[i:], ">(")) {
			end = SkipCommands(word, i+1)
		}
		if end < 0 {
			return word
		}
		if doubleQuoted || !strings.HasPrefix(word[i:], `$"`) {
			out.WriteString(formatPart(word[i:end], doubleQuoted))
		}
		i = end
	}
	return out.String()
}

// formatPart formats one character, escape, quotation or substitution.
func formatPart(part string, doubleQuoted bool) string {
	last := len(part) - 1
	switch {
	case part == continuation:
		return ""
	case last == 0 || part[0] == '\\' || part[0] == '\'':
	case part[0] == '"':
		return `"` + formatWord(part[1:last], true) + `"`
	case part[0] == '`':
		return joinLines(part)
	case part[1] == '\'':
		return singleQuote(DecodeANSI(part[2:last]))
	case part[1] == '{' || strings.HasPrefix(part, "$((") && ArithmeticEnd(part, 1) >= 0:
		return part[:2] + formatWord(part[2:last], doubleQuoted || part[1] == '(') + part[last:]
	case part[1] == '(' && !strings.HasPrefix(part, "$(("):
		return part[:2] + formatCommands(part[2:last]) + ")"
	}
	return part
}

func singleQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func formatCommands(text string) string {
	f := formatter{source: Parse(Parenthesized(text), 1), inline: true, keepsLines: true}
	if f.source.Fault != nil {
		return text
	}
	if f.list(slices.Concat(f.source.Lines...), ""); strings.HasPrefix(f.out.String(), "(") {
		return " " + f.out.String() // or it would read as arithmetic
	}
	return f.out.String()
}
