package changes

import (
	"bytes"
	"cmp"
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

// builtinHeadings returns the patterns of a language, one a line, in the syntax of xfuncname.
func builtinHeadings(language repo.Attr) string {
	const indent, name = "^[ \t]*", "[A-Za-z_][A-Za-z_0-9]*"
	switch language {
	case "python":
		return indent + "((class|(async[ \t]+)?def)[ \t].*)$"
	case "golang":
		return indent + "(func.*)\n" + indent + "(type[ \t].*(struct|interface)[ \t]*\\{?)"
	case "rust":
		return indent + `((pub(\([^)]+\))?\s+)?((async|const|unsafe|extern(\s+"[^"]+"))\s+)?(struct|enum|union|mod|trait|fn|impl|macro_rules!)[<[:blank:]][^;]*)$`
	case "ruby":
		return indent + "((class|module|def)[ \t].*)$"
	case "markdown":
		return "^ {0,3}#{1,6}[ \t].*"
	case "html":
		return indent + "(<[Hh][1-6]([ \t].*)?>.*)$"
	case "cpp":
		return "!" + indent + name + `:\s*($|/[/*])` + "\n" + `^((::\s*)?[A-Za-z_].*)$`
	}
	return ""
}

func (d *Differ) heading(path string) diff.Heading {
	driver := d.r.Attrs(path).Get("diff")
	rules, ok := d.drivers[driver]
	if !ok {
		patterns := cmp.Or(d.r.Config.String("diff."+string(driver)+".xfuncname"), builtinHeadings(driver))
		for line := range strings.Lines(patterns) {
			pattern, rejects := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "!")
			rules = append(rules, headingRule{compile(pattern, regex.Options{Syntax: regex.Extended}), rejects})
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
	starts := func(t *diff.Text, i int) bool { _, ok := heading(t.Line(i)); return ok }
	for _, h := range hunks {
		first, last := h.Edits[0], h.Edits[len(h.Edits)-1]
		top := min(first.Old.Start, s.Old.Len()-1)
		for top > 0 && !starts(&s.Old, top) {
			top--
		}
		for top > 0 && !isBlank(s.Old.Line(top-1)) && !starts(&s.Old, top-1) {
			top--
		}
		for i := first.New.Start; first.Old.Start == s.Old.Len() && i < s.New.Len(); i++ {
			if starts(&s.New, i) { // a whole new function at the end needs no other
				top = h.Old.Start
			}
		}
		bottom := last.Old.End
		for bottom < s.Old.Len() && !starts(&s.Old, bottom) {
			bottom++
		}
		for bottom > h.Old.End && bottom < s.Old.Len() && isBlank(s.Old.Line(bottom-1)) {
			bottom--
		}
		up, down := max(h.Old.Start-max(top, 0), 0), max(bottom-h.Old.End, 0)
		h.Old.Start, h.New.Start, h.Old.End, h.New.End = h.Old.Start-up, h.New.Start-up, h.Old.End+down, h.New.End+down
		if n := len(wide) - 1; n >= 0 && h.Old.Start <= wide[n].Old.End {
			wide[n].Old.End, wide[n].New.End, wide[n].Edits = h.Old.End, h.New.End, slices.Concat(wide[n].Edits, h.Edits)
		} else {
			wide = append(wide, h)
		}
	}
	return wide
}
