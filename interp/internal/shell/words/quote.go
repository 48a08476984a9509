package words

import (
	"strconv"
	"strings"
	"unicode/utf8"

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

// decodeANSI returns the value of $'text', which a NUL ends.
func decodeANSI(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		var size int
		out, size = appendEscape(out, text[i+1:])
		i += size
	}
	value, _, _ := strings.Cut(string(out), "\x00")
	return value
}

// appendEscape decodes the escape whose backslash came before text, and returns its length.
func appendEscape(out []byte, text string) ([]byte, int) {
	c := text[0]
	if i := strings.IndexByte(`abeEfnrtv\'"?`, c); i >= 0 {
		return append(out, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i]), 1
	}
	if n, size := leadingNumber(text, 8, 3); size > 0 {
		return append(out, byte(n)), size
	}
	if i := strings.IndexByte("xuU", c); i >= 0 {
		switch n, size := leadingNumber(text[1:], 16, 2<<i); {
		case size > 0 && c == 'x':
			return append(out, byte(n)), size + 1
		case size > 0:
			return utf8.AppendRune(out, rune(n)), size + 1
		}
	}
	switch {
	case strings.HasPrefix(text, "c?"):
		return append(out, 0x7f), 2
	case strings.HasPrefix(text, `c\\`):
		return append(out, '\\'&0x1f), 3
	case c == 'c' && len(text) > 1:
		return append(out, text[1]&0x1f), 2
	}
	return append(out, '\\', c), 1
}

func leadingNumber(text string, base, maxDigits int) (n uint64, size int) {
	for size = min(maxDigits, len(text)); size > 0; size-- {
		if n, err := strconv.ParseUint(text[:size], base, 64); err == nil {
			return n, size
		}
	}
	return 0, 0
}
