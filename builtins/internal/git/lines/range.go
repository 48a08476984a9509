// Package lines reads the ranges that -L takes, and follows them back through history for git log.
package lines

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// File is the text in which ranges are looked for.
type File struct {
	// Singular words an error with "1 line", as blame does and log does not.
	Singular bool

	path string
	text diff.Text
	// heading tells the lines that start a function.
	heading diff.Heading
	// from is the line at which the next search starts.
	from int
}

// NewFile returns a File whose first search starts at the top.
func NewFile(r *repo.Repo, path string, text diff.Text) *File {
	return &File{path: path, text: text, heading: changes.New(r, changes.Options{}, nil).Heading(path)}
}

// Cut divides an argument of -L after the range.
func Cut(arg string) (spec, rest string) {
	var end int
	if name, ok := strings.CutPrefix(strings.TrimPrefix(arg, "^"), ":"); ok {
		end = len(arg) - len(name) + closing(name, ':')
	} else if end = locationLength(arg); strings.HasPrefix(arg[end:], ",") {
		end += 1 + locationLength(arg[end+1:])
	}
	return arg[:end], arg[end:]
}

func closing(text string, delimiter byte) int {
	at := 0
	for ; at < len(text) && text[at] != delimiter; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

func locationLength(text string) int {
	if pattern, ok := strings.CutPrefix(strings.TrimPrefix(text, "^"), "/"); ok {
		if end := closing(pattern, '/'); end < len(pattern) {
			return len(text) - len(pattern) + end + 1
		}
	}
	return len(text) - len(strings.TrimLeft(text, "+-0123456789"))
}

// Find returns the lines that spec, which comes from [Cut], stands for.
func (f *File) Find(spec string) diff.Range {
	spec, fromTop := strings.CutPrefix(spec, "^")
	if fromTop {
		f.from = 0
	}
	var first, last int
	if name, ok := strings.CutPrefix(spec, ":"); ok {
		first, last = f.function(name)
	} else {
		size := locationLength(spec)
		first = f.locate(spec[:size], f.from)
		last = f.locateEnd(strings.TrimPrefix(spec[size:], ","), first)
	}
	if last > 0 && last < first {
		first, last = last, first
	}
	switch total := f.text.Len(); {
	case f.Singular && total == 1 && first > 1:
		repo.Dief("file %s has only 1 line", f.path)
	case first > total || total == 0 && last > 0:
		repo.Dief("file %s has only %d lines", f.path, total)
	case last == 0 || last > total:
		last = total
	}
	f.from = last
	return diff.Range{Start: max(first, 1) - 1, End: last}
}

// locate returns a line's number, from 1, or 0 if the location is empty.
func (f *File) locate(location string, from int) int {
	if pattern, ok := strings.CutPrefix(location, "/"); ok {
		return f.search(pattern[:len(pattern)-1], from, false) + 1
	}
	n, _ := strconv.Atoi(location)
	if n <= 0 && location != "" {
		repo.Dief("-L invalid line number: %s", location)
	}
	return n
}

func (f *File) locateEnd(location string, first int) int {
	switch n, err := strconv.ParseInt(location, 10, 32); {
	case err != nil || location[0] != '+' && location[0] != '-':
		return f.locate(location, first)
	case n == 0:
		repo.Dief("-L invalid empty range")
	case n > 0:
		return first + int(n) - 1
	default:
		return max(first+int(n)+1, 1)
	}
	return 0
}

func (f *File) isHeading(i int) bool {
	_, ok := f.heading(f.text.Line(i))
	return ok
}

func (f *File) search(pattern string, from int, headings bool) int {
	re, err := regex.Compile(pattern, regex.Options{Syntax: regex.Basic, Multiline: true})
	for i := from; err == nil && i < f.text.Len(); i++ {
		if start, _ := re.NextLine(f.text.Line(i), 0); start >= 0 && (!headings || f.isHeading(i)) {
			return i
		}
	}
	cause := "No match"
	if err != nil {
		cause = err.Error()
	} else if headings {
		cause = "no match"
	}
	repo.Dief("-L parameter '%s' starting at line %d: %s", pattern, from+1, cause)
	return 0
}

func (f *File) function(pattern string) (first, last int) {
	first = f.search(pattern, f.from, true) + 1
	for last = first; last < f.text.Len() && !f.isHeading(last); {
		last++
	}
	return first, last
}

// Union sorts ranges, joins those that touch and drops the empty ones.
func Union(ranges []diff.Range) (joined []diff.Range) {
	for _, r := range slices.SortedFunc(slices.Values(ranges), func(a, b diff.Range) int { return a.Start - b.Start }) {
		if last := len(joined) - 1; last >= 0 && joined[last].End >= r.Start {
			joined[last].End = max(joined[last].End, r.End)
		} else if r.Len() > 0 {
			joined = append(joined, r)
		}
	}
	return joined
}

// RenameSource returns the path in parent that child renamed to path, or "". A child with the zero
// ID stands for the index.
func RenameSource(r *repo.Repo, parent, child *repo.Commit, path string) string {
	d := changes.New(r, changes.Options{Detect: changes.Renames}, nil)
	if !child.ID.IsZero() {
		c, _ := d.RenamedTo(parent.Tree, child.Tree, path)
		return c.Old.Path
	}
	for _, c := range d.FindRenames(d.Staged(parent.Tree)) {
		if c.Status == changes.Renamed && c.New.Path == path {
			return c.Old.Path
		}
	}
	return ""
}

// Kept is a run of lines that a change leaves alone.
type Kept struct {
	// Old is where it starts before the change.
	Old int
	New diff.Range
}

// Split divides some of the lines after a change into those that it kept and those that it added.
func Split(r diff.Range, edits []diff.Edit) (kept []Kept, added []diff.Range) {
	at, _ := slices.BinarySearchFunc(edits, r.Start+1, func(e diff.Edit, line int) int { return e.New.End - line })
	for r.Len() > 0 {
		end, shift := r.End, 0
		if at > 0 {
			shift = edits[at-1].Old.End - edits[at-1].New.End
		}
		if at < len(edits) {
			end = min(end, edits[at].New.Start)
		}
		if end > r.Start {
			kept, r.Start = append(kept, Kept{r.Start + shift, diff.Range{Start: r.Start, End: end}}), end
			continue
		}
		if end = min(r.End, edits[at].New.End); end > r.Start {
			added, r.Start = append(added, diff.Range{Start: r.Start, End: end}), end
		}
		at++
	}
	return kept, added
}
