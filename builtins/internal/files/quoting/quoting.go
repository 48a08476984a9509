// Package quoting shows file names in the styles that GNU's --quoting-style offers.
package quoting

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// Style is a way to show a name.
type Style uint8

// The styles.
const (
	Literal Style = iota
	Shell
	ShellAlways
	ShellEscape
	ShellEscapeAlways
	C
	CMaybe
	Escape
	Locale
	CLocale
)

// Parse reads the name of a style.
func Parse(option, name string) (Style, error) {
	i, err := command.Choose(option, name,
		"literal", "shell", "shell-always", "shell-escape", "shell-escape-always", "c", "c-maybe", "escape", "locale", "clocale")
	return Style(i), err
}

// Varies reports whether the style quotes only the names that need it.
func (s Style) Varies() bool { return s == Shell || s == ShellEscape || s == CMaybe }

// Quote shows name. The ASCII characters in special need quoting too.
func (s Style) Quote(name, special string) string {
	switch s {
	case Literal:
		return name
	case Escape:
		return escape(name, special)
	case Locale, CLocale:
		return "‘" + escape(name, special) + "’"
	case C, CMaybe:
		if s == CMaybe && escape(name, special+`"`) == strings.ReplaceAll(name, `\`, `\\`) {
			return name
		}
		return `"` + escape(name, special+`"`) + `"`
	}
	probe := name
	if s == Shell || s == ShellAlways { // to these, only white space is unprintable
		probe = HideUnprintable(strings.NewReplacer("\n", "\\", "\r", "\\", "\t", "\\").Replace(name), '_')
	}
	plain := strings.ReplaceAll(probe, ":", "_")
	if s.Varies() && command.QuoteIfNeeded(plain) == plain && !strings.ContainsAny(name, special) {
		return name
	}
	if quoted := command.Quote(name); probe == name || quoted[0] == '"' {
		return quoted
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

func escape(name, special string) string {
	var b []byte
	for name != "" {
		size, columns := width.First(name)
		for _, c := range []byte(name[:size]) {
			switch {
			case c == '\\' || strings.IndexByte(special, c) >= 0:
				b = append(b, '\\', c)
			case columns >= 0:
				b = append(b, c)
			case '\a' <= c && c <= '\r':
				b = append(b, '\\', "abtnvfr"[c-'\a'])
			default:
				b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
			}
		}
		name = name[size:]
	}
	return string(b)
}

// HideUnprintable puts mark in the place of each character that cannot be printed.
func HideUnprintable(name string, mark byte) string {
	var b []byte
	for name != "" {
		size, columns := width.First(name)
		if columns >= 0 {
			b = append(b, name[:size]...)
		} else {
			b = append(b, mark)
		}
		name = name[size:]
	}
	return string(b)
}
