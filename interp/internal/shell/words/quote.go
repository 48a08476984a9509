package words

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// SingleQuote returns text between single quotes.
func SingleQuote(text string) string {
	if text == "'" {
		return `\'`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// QuoteIfNeeded returns text as set and set -x show it.
func QuoteIfNeeded(text string) string {
	if text == "" || hasMetacharacter(text) {
		return SingleQuote(text)
	}
	if printf.NeedsANSIQuotes(text, false) {
		return printf.QuoteANSI(text, false)
	}
	return text
}

// Quote returns text as ${name@Q} does.
func Quote(text string) string {
	if printf.NeedsANSIQuotes(text, false) {
		return printf.QuoteANSI(text, false)
	}
	return SingleQuote(text)
}

func hasMetacharacter(text string) bool {
	return strings.ContainsAny(text, " \t\n'\"\\|&;()<>!{}*[?]^$`") || text[0] == '#' || text[0] == '~' ||
		strings.Contains(text, "=~") || strings.Contains(text, ":~")
}

func doubleQuote(text string) string {
	if printf.NeedsANSIQuotes(text, false) {
		return printf.QuoteANSI(text, false)
	}
	return `"` + escapeAny(text, "\"\\$`") + `"`
}

// escapeAny puts a backslash before each byte of text that is in set.
func escapeAny(text, set string) string {
	if !strings.ContainsAny(text, set) {
		return text
	}
	out := make([]byte, 0, len(text)+4)
	for i := range len(text) {
		if strings.IndexByte(set, text[i]) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return string(out)
}

// Declaration returns the command that declare -p prints for a variable.
func Declaration(name string, v *vars.Var) string {
	flags := v.Attrs.String()
	if flags == "" {
		flags = "-"
	}
	switch text := "declare -" + flags + " " + name; {
	case !v.Set:
		return text
	case v.Has(vars.AnyArray):
		return text + "=" + QuoteArray(v)
	default:
		return text + "=" + doubleQuote(v.Value)
	}
}

// QuoteArray returns an array as a list that assigns it.
func QuoteArray(v *vars.Var) string {
	items, values := v.Keys(), v.Values()
	for i, key := range items {
		items[i] = "[" + quoteKey(key) + "]=" + doubleQuote(values[i])
	}
	return "(" + joinItems(items, v) + ")"
}

func joinItems(items []string, v *vars.Var) string {
	if v.Has(vars.Associative) && len(items) > 0 {
		items = append(items, "")
	}
	return strings.Join(items, " ")
}

func quoteKey(key string) string {
	if key == "" || key == "@" || hasMetacharacter(key) || printf.NeedsANSIQuotes(key, false) {
		return doubleQuote(key)
	}
	return key
}
