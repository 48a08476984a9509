// Package pretty prints commits in git's built-in formats and by % placeholders.
package pretty

import (
	"errors"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/mailmap"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Style is one of the built-in formats, or Custom.
type Style uint8

// The styles.
const (
	Medium Style = iota
	Oneline
	Short
	Full
	Fuller
	Raw
	Email
	Custom
)

// Format is a value of --pretty.
type Format struct {
	Style Style
	// Template is the placeholders of a Custom format.
	Template string
	// Terminated says that a newline follows each commit. Otherwise one stands between commits.
	Terminated bool
	// ShortDates makes --date=short the default.
	ShortDates bool
}

// ParseFormat reads a value of --pretty. Alias looks up a format that the configuration names.
func ParseFormat(text string, alias func(name string) (string, bool)) (Format, error) {
	for range 16 {
		if template, ok := strings.CutPrefix(text, "format:"); ok {
			return Format{Style: Custom, Template: template}, nil
		}
		if template, ok := strings.CutPrefix(text, "tformat:"); ok || text == "" || strings.Contains(text, "%") {
			return Format{Style: Custom, Template: template, Terminated: true}, nil
		}
		if meaning, ok := alias(text); ok {
			text = meaning
			continue
		}
		for style, name := range [...]string{"medium", "oneline", "short", "full", "fuller", "raw", "email", "reference"} {
			switch {
			case !strings.HasPrefix(name, strings.ToLower(text)):
			case Style(style) == Custom:
				return Format{Style: Custom, Template: "%h (%s, %ad)", Terminated: true, ShortDates: true}, nil
			default:
				return Format{Style: Style(style), Terminated: Style(style) == Oneline}, nil
			}
		}
		break
	}
	return Format{}, errors.New("invalid --pretty format: " + text)
}

// Empty reports whether the format prints nothing at all.
func (f Format) Empty() bool { return f.Style == Custom && f.Template == "" }

// Entry is a commit, with what a walk has found out about it.
type Entry struct {
	*repo.Commit
	// Parents are those that are left after simplification.
	Parents []repo.ID
	Mark    byte
	Source  string
	Reflog  *ReflogEntry
	// Indent is the columns that the graph takes.
	Indent int
}

// ReflogEntry is the entry by which a commit was found.
type ReflogEntry struct {
	// Selector is such as "refs/stash@{1}", and ShortSelector "stash@{1}".
	Selector, ShortSelector string
	Who                     repo.Signature
	Message                 string
}

// Printer prints entries.
type Printer struct {
	Format
	Date gitdate.Format
	// Now is the present, in the reader's zone.
	Now time.Time
	// Abbreviate shortens the name of an object.
	Abbreviate func(repo.ID) string
	// Mailmap returns the project's map, which the built-in styles use if UseMailmap is set.
	Mailmap    func() *mailmap.Map
	UseMailmap bool
	// Decorate lists the refs at a commit, and Note returns its note.
	Decorate, Note func(repo.ID) string
	// TabWidth, if positive, expands the tabs of an indented message.
	TabWidth int
}

// Append appends all that follows the line with the commit's name.
func (p *Printer) Append(b []byte, e *Entry) []byte {
	if p.Style == Custom {
		return p.Expand(b, p.Template, e)
	}
	return p.appendBuiltin(b, e)
}
