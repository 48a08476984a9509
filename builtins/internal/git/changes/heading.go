package changes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// headings are a diff driver's patterns for the lines that start functions. The first that matches decides.
type headings []headingRule

type headingRule struct {
	re      *regex.Regexp
	rejects bool
}

func (d *Differ) heading(path string) diff.Heading {
	driver := d.r.Attrs(path).Get("diff")
	rules, ok := d.drivers[driver]
	if !ok {
		patterns, inGit := builtinHeadings(driver)
		section, syntax := "diff."+string(driver), regex.Extended
		for _, s := range d.r.Config.Settings {
			switch s.Key {
			case section + ".xfuncname":
				patterns, syntax = strings.Split(s.Value, "\n"), regex.Extended
			case section + ".funcname":
				patterns, syntax = strings.Split(s.Value, "\n"), regex.Basic
			}
		}
		if patterns == nil && inGit {
			return func([]byte) ([]byte, bool) {
				repo.DieUnsupported("finding the functions of "+path+" as the diff driver '"+string(driver)+"' does",
					"give a pattern with git -c "+section+".xfuncname='^[[:alpha:]].*'")
				return nil, false
			}
		}
		for _, line := range patterns {
			pattern, rejects := strings.CutPrefix(line, "!")
			rules = append(rules, headingRule{compile(pattern, regex.Options{Syntax: syntax}), rejects})
		}
		d.drivers[driver] = rules
	}
	if rules == nil {
		return diff.GitHeading
	}
	return rules.match
}

func (rules headings) match(line []byte) ([]byte, bool) {
	line = bytes.TrimRight(line, "\r\n")
	for _, rule := range rules {
		if spans := []int{-1, -1, -1, -1}; rule.re.Submatches(line, 0, spans) {
			if spans[2] >= 0 {
				spans = spans[2:]
			}
			return diff.ClipGitHeading(line[spans[0]:spans[1]]), !rule.rejects
		}
	}
	return nil, false
}

func isBlank(line []byte) bool { return len(bytes.TrimLeft(line, spaces)) == 0 }

const spaces = " \t\r\n"

// widen extends hunks to the functions that they touch, and joins those that then meet.
func widen(s *diff.Script, hunks []diff.Hunk, heading diff.Heading) (wide []diff.Hunk) {
	before, after := functions{&s.Old, heading}, functions{&s.New, heading}
	for _, h := range hunks {
		first, last := h.Edits[0], h.Edits[len(h.Edits)-1]
		at := min(first.Old.Start, s.Old.Len()-1)
		if n := len(wide) - 1; n >= 0 && (h.Old.Start <= wide[n].Old.End || before.next(wide[n].Old.End+1) > at) {
			h.Old.Start, h.New.Start, h.Edits = wide[n].Old.Start, wide[n].New.Start, slices.Concat(wide[n].Edits, h.Edits)
			wide = wide[:n]
		} else if first.Old.Start < s.Old.Len() || after.next(first.New.Start) == s.New.Len() { // a new function at the end needs no other
			up := min(max(h.Old.Start-before.top(at), 0), h.New.Start)
			h.Old.Start, h.New.Start = h.Old.Start-up, h.New.Start-up
		}
		bottom := before.next(last.Old.End)
		for bottom > h.Old.End && bottom < s.Old.Len() && isBlank(s.Old.Line(bottom-1)) {
			bottom--
		}
		down := min(max(bottom-h.Old.End, 0), s.New.Len()-h.New.End)
		h.Old.End, h.New.End = h.Old.End+down, h.New.End+down
		wide = append(wide, h)
	}
	return wide
}

// functions finds the functions of a text.
type functions struct {
	text    *diff.Text
	heading diff.Heading
}

func (f functions) startsAt(i int) bool {
	_, ok := f.heading(f.text.Line(i))
	return ok
}

// next returns the first line from i on that starts a function, or else the end.
func (f functions) next(i int) int {
	for i < f.text.Len() && !f.startsAt(i) {
		i++
	}
	return i
}

// top returns where the function around line i begins, with the comment above it.
func (f functions) top(i int) int {
	for i > 0 && !f.startsAt(i) {
		i--
	}
	for i > 0 && !isBlank(f.text.Line(i-1)) && !f.startsAt(i-1) {
		i--
	}
	return max(i, 0)
}
