package apply

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/diff"
)

// faultsShown is how many faults of white space are reported one by one.
const faultsShown = 5

// numbered yields the lines of a hunk, each with its number in the patch.
func (e *edit) numbered(hunk int) iter.Seq2[int, patchfile.Line] {
	return func(yield func(int, patchfile.Line) bool) {
		number := e.hunkLines[hunk]
		for _, l := range e.Hunks[hunk].Lines {
			if number++; !yield(number, l) {
				return
			}
			if !bytes.HasSuffix(l.Text, []byte("\n")) {
				number++
			}
		}
	}
}

// checkSpace reports the added lines that have faults of white space.
func (c *apply) checkSpace(e *edit) {
	rules := changes.SpaceRulesOf(c.r, e.name())
	for hunk := range e.Hunks {
		for number, l := range e.numbered(hunk) {
			if l.Op != diff.Insert && bytes.HasSuffix(l.Text, []byte("\r\n")) {
				rules = rules.AllowingCR()
			}
			if fault := rules.Faults(l.Text); l.Op == diff.Insert && fault != "" {
				c.noteFault(e, number, fault, bytes.TrimSuffix(l.Text, []byte("\n")))
			}
		}
	}
}

// checkEnd reports the blank lines that a hunk adds at the end of its file.
func (c *apply) checkEnd(e *edit, hunk int) {
	first := 0
	for number, l := range e.numbered(hunk) {
		switch blank := len(bytes.TrimSpace(l.Text)) == 0; {
		case !blank || l.Op == diff.Delete:
			first = 0
		case l.Op == diff.Insert && first == 0:
			first = number
		}
	}
	if first > 0 && changes.SpaceRulesOf(c.r, e.name()).ForbidsBlankEnd() {
		c.noteFault(e, first, "new blank line at EOF", []byte("+"))
	}
}

func (c *apply) noteFault(e *edit, number int, fault string, text []byte) {
	if c.whitespace == "nowarn" {
		return
	}
	if c.faults++; c.faults <= faultsShown || c.whitespace == "error-all" {
		c.g.WriteStderr(fmt.Sprintf("%s:%d: %s.\n%s\n", e.source, number, fault, text))
	}
}

// barred reports whether faults of white space keep the patches from being applied.
func (c *apply) barred() bool { return c.faults > 0 && strings.HasPrefix(c.whitespace, "error") }

func (c *apply) sumUpFaults() {
	if c.faults > faultsShown && c.whitespace != "error-all" {
		c.r.Warn("squelched " + changes.Plural(c.faults-faultsShown, "whitespace error"))
	}
	summary := fmt.Sprint(c.faults, " lines add whitespace errors.")
	if c.faults == 1 {
		summary = "1 line adds whitespace errors."
	}
	if c.barred() {
		c.g.Error(summary)
		c.g.Abort(cli.StatusFatal)
	}
	if c.faults > 0 {
		c.r.Warn(summary)
	}
}
