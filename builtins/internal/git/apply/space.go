package apply

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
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

// checkSpace reports the added lines that have faults of white space, and the context too if it may be mended.
func (c *apply) checkSpace(e *edit) {
	e.rules = changes.SpaceRulesOf(c.r, e.name())
	for hunk := range e.Hunks {
		for number, l := range e.numbered(hunk) {
			if l.Op != diff.Insert && bytes.HasSuffix(l.Text, []byte("\r\n")) {
				e.rules = e.rules.AllowingCR()
			}
			checked := l.Op == diff.Insert || l.Op == diff.Keep && c.fixes() && !c.reverse
			if fault := e.rules.Faults(l.Text); checked && fault != "" {
				c.noteFault(e, number, fault, bytes.TrimSuffix(l.Text, []byte("\n")))
			}
		}
	}
}

// checkEnd reports the blank lines that a hunk adds at the end of its file, and returns how many to leave out.
func (c *apply) checkEnd(e *edit, hunk int) (surplus int) {
	first := 0
	for number, l := range e.numbered(hunk) {
		switch blank := len(bytes.TrimSpace(l.Text)) == 0; {
		case !blank || l.Op == diff.Delete:
			first, surplus = 0, 0
		case l.Op == diff.Insert:
			first, surplus = cmp.Or(first, number), surplus+1
		}
	}
	if first == 0 || !e.rules.ForbidsBlankEnd() {
		return 0
	}
	if c.noteFault(e, first, "new blank line at EOF", []byte("+")); !c.fixes() {
		return 0
	}
	return surplus
}

func (c *apply) fixes() bool { return c.whitespace == "fix" || c.whitespace == "strip" }

// mended returns h with the white space of its added lines mended, if that is wanted.
func (c *apply) mended(e *edit, h patchfile.Hunk) patchfile.Hunk {
	if !c.fixes() {
		return h
	}
	h.Lines = slices.Clone(h.Lines)
	for i, l := range h.Lines {
		if l.Op != diff.Insert {
			continue
		}
		text, counts := e.rules.Mend(l.Text)
		if h.Lines[i].Text = text; counts {
			c.fixed++
		}
	}
	return h
}

// sameOnceMended reports whether two lines differ only by faults that are to be mended.
func (c *apply) sameOnceMended(e *edit, a, b []byte) bool {
	if !c.fixes() || c.loose {
		return false
	}
	a, _ = e.rules.Mend(a)
	b, _ = e.rules.Mend(b)
	return bytes.Equal(a, b)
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

func (c *apply) sumUpFaults(written bool) {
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
	if written && c.fixed > 0 {
		summary = changes.Plural(c.fixed, "line") + " applied after fixing whitespace errors."
	}
	if c.faults > 0 {
		c.r.Warn(summary)
	}
}
