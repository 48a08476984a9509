package cli

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// Columns is --no-column, without which the configuration may ask for a list in columns.
type Columns struct{ off bool }

// Declare declares the flag.
func (c *Columns) Declare(d *command.Decl) {
	d.Flag("--no-column", "print one entry a line, whatever column.ui says").On(&c.off)
}

// Refuse ends a subcommand if git would print a list of so many entries in columns.
func (c *Columns) Refuse(r *repo.Repo, subcommand string, entries int) {
	if c.off || entries < 2 {
		return
	}
	key, on, plain := "", false, false
	for _, s := range r.Config.Settings {
		if s.Key != "column.ui" && s.Key != "column."+subcommand {
			continue
		}
		words := strings.FieldsFunc(s.Value, func(c rune) bool { return c == ' ' || c == ',' })
		has := func(word string) bool { return slices.Contains(words, word) }
		if has("plain") || has("column") || has("row") {
			on, plain = true, has("plain")
		}
		if has("always") || has("never") || has("auto") { // output is never a terminal
			on = has("always")
		}
		key = s.Key
	}
	if on && !plain {
		repo.DieUnsupported("the setting "+key, "add --no-column")
	}
}

// PatternSyntax returns the syntax that a value of grep.patternType names, or if that is empty the configured one.
func PatternSyntax(config *repo.Config, name string) regex.Syntax {
	if name == "" {
		name = config.String("grep.patterntype")
	}
	switch name {
	case "", "default":
		if config.Bool("grep.extendedregexp", false) {
			return regex.Extended
		}
	case "basic":
	case "extended":
		return regex.Extended
	case "fixed":
		return regex.Fixed
	case "perl":
		return regex.Perl
	default:
		repo.Dief("bad grep.patterntype argument: %s", name)
	}
	return regex.Basic
}

// NeedPlainTrailers ends the command if the configuration changes what counts as a trailer.
func NeedPlainTrailers(config *repo.Config) {
	for _, s := range config.Settings {
		named := strings.HasPrefix(s.Key, "trailer.") && strings.Count(s.Key, ".") > 1
		if named || s.Key == "trailer.separators" && s.Value != ":" || s.Key == "core.commentchar" && s.Value != "#" && s.Value != "auto" {
			repo.DieUnsupported("reading trailers under the setting "+s.Key, "print the whole message, and pick the lines with grep")
		}
	}
}
