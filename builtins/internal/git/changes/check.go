package changes

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
)

// SpaceRules say which uses of white space are faults.
type SpaceRules struct {
	atEnd, atEOF, beforeTab, spaceIndent, tabIndent, allowCR bool
	tabWidth                                                 int
}

// SpaceRulesOf reads the whitespace attribute of a path, or else core.whitespace.
func SpaceRulesOf(r *repo.Repo, path string) SpaceRules {
	rules := SpaceRules{atEnd: true, atEOF: true, beforeTab: true, tabWidth: 8}
	attr := r.Attrs(path).Get("whitespace")
	if attr == repo.AttrUnset {
		return SpaceRules{}
	}
	rules.spaceIndent = attr == repo.AttrSet
	for word := range strings.SplitSeq(cmp.Or(string(attr), r.Config.String("core.whitespace")), ",") {
		switch word, off := strings.CutPrefix(strings.TrimSpace(word), "-"); word {
		case "trailing-space":
			rules.atEnd, rules.atEOF = !off, !off
		case "blank-at-eol":
			rules.atEnd = !off
		case "blank-at-eof":
			rules.atEOF = !off
		case "space-before-tab":
			rules.beforeTab = !off
		case "indent-with-non-tab":
			rules.spaceIndent = !off
		case "tab-in-indent":
			rules.tabIndent = !off
		case "cr-at-eol":
			rules.allowCR = !off
		default:
			if n, _ := strconv.Atoi(strings.TrimPrefix(word, "tabwidth=")); 0 < n && n < 64 {
				rules.tabWidth = n
			}
		}
	}
	return rules
}

// AllowingCR returns the rules for a file whose lines end in CRLF.
func (rules SpaceRules) AllowingCR() SpaceRules {
	rules.allowCR = true
	return rules
}

// ForbidsBlankEnd reports whether new blank lines at the end of a file are a fault.
func (rules SpaceRules) ForbidsBlankEnd() bool { return rules.atEOF }

// Faults describes what is wrong with a line, or returns "".
func (rules SpaceRules) Faults(line []byte) string {
	if line = bytes.TrimSuffix(line, []byte("\n")); rules.allowCR {
		line = bytes.TrimSuffix(line, []byte("\r"))
	}
	var faults []string
	if trimmed := bytes.TrimRight(line, spaces); rules.atEnd && len(trimmed) < len(line) {
		faults, line = append(faults, "trailing whitespace"), trimmed
	}
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	if rules.beforeTab && strings.Contains(indent, " \t") {
		faults = append(faults, "space before tab in indent")
	}
	if rules.spaceIndent && len(indent)-len(strings.TrimRight(indent, " ")) >= rules.tabWidth {
		faults = append(faults, "indent with spaces")
	}
	if rules.beforeTab {
		indent = strings.ReplaceAll(indent, " \t", "") // no tab is blamed twice
	}
	if rules.tabIndent && strings.Contains(indent, "\t") {
		faults = append(faults, "tab in indent")
	}
	return strings.Join(faults, ", ")
}

// Mend returns a line without its faults, and whether it had any but a carriage return.
func (rules SpaceRules) Mend(line []byte) (mended []byte, faulty bool) {
	var end string
	if rules.atEnd {
		if rest, ok := bytes.CutSuffix(line, []byte("\n")); ok {
			if line, ok = bytes.CutSuffix(rest, []byte("\r")); ok && rules.allowCR {
				end = "\r"
			}
			end += "\n"
		}
		trimmed := bytes.TrimRight(line, spaces)
		line, faulty = trimmed, len(trimmed) < len(line)
	}
	text := bytes.TrimLeft(line, " \t")
	indent := string(line[:len(line)-len(text)])
	better := rules.mendIndent(indent)
	return append(append([]byte(better), text...), end...), faulty || better != indent
}

func (rules SpaceRules) mendIndent(indent string) string {
	tab, tabsEnd := strings.Repeat(" ", rules.tabWidth), strings.LastIndexByte(indent, '\t')+1
	var b []byte
	switch {
	case rules.beforeTab && strings.Contains(indent, " \t"), rules.spaceIndent && strings.Contains(indent, tab):
		for run := range strings.SplitAfterSeq(indent[:tabsEnd], "\t") {
			b = append(b, strings.ReplaceAll(strings.ReplaceAll(run, tab, "\t"), " ", "")...)
		}
		if rules.spaceIndent {
			return string(b) + strings.ReplaceAll(indent[tabsEnd:], tab, "\t")
		}
	case rules.tabIndent:
		for run := range strings.SplitSeq(indent[:tabsEnd], "\t") {
			b = append(append(b, run...), tab[len(run)%len(tab):]...)
		}
		b = b[:len(b)-len(tab)] // no tab follows the last run, which is empty
	default:
		return indent
	}
	return string(b) + indent[tabsEnd:]
}

func (d *Differ) appendFaults(b []byte, c Change) []byte {
	if c.Status == Unmerged {
		return b
	}
	after := d.content(&c.New)
	if d.isBinary(&c.New, after) {
		return b
	}
	start, name, rules := len(b), d.name(&c.New), SpaceRulesOf(d.r, c.New.Path)
	markerSize, _ := strconv.Atoi(string(d.r.Attrs(c.New.Path).Get("conflict-marker-size")))
	if markerSize <= 0 {
		markerSize = 7
	}
	script := diff.Compare(d.content(&c.Old), after, diff.Options{Algorithm: diff.Git, Context: 1, NoIndentHeuristic: true})
	for _, edit := range script.Edits {
		for i := edit.New.Start; i < edit.New.End; i++ {
			line := script.New.Line(i)
			if isConflictMarker(line, markerSize) {
				b = fmt.Appendf(b, "%s:%d: leftover conflict marker\n", name, i+1)
			}
			if faults := rules.Faults(line); faults != "" {
				b = fmt.Appendf(b, "%s:%d: %s.\n+%s\n", name, i+1, faults, bytes.TrimSuffix(line, []byte("\n")))
			}
		}
	}
	if blanks := finalBlanks(&script.New); rules.atEOF && blanks > finalBlanks(&script.Old) {
		b = fmt.Appendf(b, "%s:%d: new blank line at EOF.\n", name, script.New.Len()-blanks+1)
	}
	d.Faulty = d.Faulty || len(b) > start
	return b
}

func isConflictMarker(line []byte, size int) bool {
	return len(line) > size && strings.IndexByte("<=>|", line[0]) >= 0 &&
		bytes.Count(line[:size], line[:1]) == size && isBlank(line[size:size+1])
}

func finalBlanks(t *diff.Text) (n int) {
	for n < t.Len() && isBlank(t.Line(t.Len()-1-n)) {
		n++
	}
	return n
}
