// Package ignore matches paths against the rules of gitignore files, for git and rg.
// Paths are relative, with single slashes and none at the end.
package ignore

import (
	"slices"
	"strings"
)

// Rule is one line of an ignore file.
type Rule struct {
	Source  string
	Line    int
	Pattern string // as written, less trailing spaces
	Negated bool

	glob     string
	dirOnly  bool
	anchored bool // the glob is for the whole path, not its last name
	shape    shape
}

// Ignores reports whether r, which may be nil, excludes what it matches.
func (r *Rule) Ignores() bool { return r != nil && !r.Negated }

// shape marks the globs that need no wildcard matcher.
type shape uint8

const (
	wild   shape = iota
	plain        // no wildcard at all
	suffix       // a star, then none
)

// List is the rules of one file. The zero List has none.
type List struct {
	// Fold makes ASCII letters match in either case.
	Fold  bool
	rules []Rule
}

// Parse reads the contents of an ignore file as git does. Source names it in the rules.
func Parse(source string, data []byte) *List {
	l := new(List)
	for i, line := range splitLines(data) {
		l.Add(source, i+1, line)
	}
	return l
}

func splitLines(data []byte) []string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	return strings.Split(text, "\n")
}

// Add appends the rule on one line, unless that is blank or a comment.
func (l *List) Add(source string, number int, line string) {
	if rule, ok := parseRule(source, number, line); ok {
		l.add(rule)
	}
}

func parseRule(source string, number int, line string) (Rule, bool) {
	line = trimSpaces(line)
	if line == "" || line[0] == '#' {
		return Rule{}, false
	}
	r := Rule{Source: source, Line: number, Pattern: line}
	r.glob, r.Negated = strings.CutPrefix(line, "!")
	r.glob, r.dirOnly = strings.CutSuffix(r.glob, "/")
	r.anchored = strings.Contains(r.glob, "/")
	r.glob = strings.TrimPrefix(r.glob, "/")
	return r, true
}

// trimSpaces removes the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
			end = min(i+1, len(line))
		} else if line[i] != ' ' {
			end = i + 1
		}
	}
	return line[:end]
}

func (l *List) add(r Rule) {
	const wildcards = `*?[\`
	switch {
	case !strings.ContainsAny(r.glob, wildcards):
		r.shape = plain
	case !r.anchored && r.glob[0] == '*' && !strings.ContainsAny(r.glob[1:], wildcards):
		r.shape = suffix
	}
	l.rules = append(l.rules, r)
}

// Match returns the last rule that matches path, which is relative to the list's directory, or
// nil. It does not look at the directories above path. A nil List matches nothing.
func (l *List) Match(path string, isDir bool) *Rule {
	if l == nil || len(l.rules) == 0 {
		return nil
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(l.rules) - 1; i >= 0; i-- {
		r := &l.rules[i]
		subject := name
		if r.anchored {
			subject = path
		}
		if (isDir || !r.dirOnly) && r.matches(subject, l.Fold) {
			return r
		}
	}
	return nil
}

func (r *Rule) matches(subject string, fold bool) bool {
	switch {
	case fold:
		return Wildmatch(r.glob, subject, Pathname|CaseFold)
	case r.shape == plain:
		return subject == r.glob
	case r.shape == suffix:
		return strings.HasSuffix(subject, r.glob[1:])
	}
	return Wildmatch(r.glob, subject, Pathname)
}

// HasPositive reports whether some rule is not negated.
func (l *List) HasPositive() bool {
	return slices.ContainsFunc(l.rules, func(r Rule) bool { return !r.Negated })
}

// Tree applies the ignore files of a whole work tree, and reads each when it is first needed.
type Tree struct {
	load  func(dir string) *List
	outer []*List
	dirs  map[string]*directory
}

type directory struct {
	parent   *directory
	prefix   string
	list     *List
	excluded *Rule // what excludes this directory or one above it
}

// NewTree returns a Tree. Load returns the list of a directory, or nil; its argument is "" for the
// top and otherwise ends in a slash. The outer lists, such as info/exclude and core.excludesFile,
// apply in turn where no directory's list does.
func NewTree(load func(dir string) *List, outer ...*List) *Tree {
	return &Tree{load: load, outer: outer, dirs: map[string]*directory{}}
}

// Match returns the rule that decides on path, or nil. As in git, nothing inside an excluded
// directory can be included again.
func (t *Tree) Match(path string, isDir bool) *Rule {
	d := t.directory(path[:strings.LastIndexByte(path, '/')+1])
	if d.excluded != nil {
		return d.excluded
	}
	for ; d != nil; d = d.parent {
		if r := d.list.Match(path[len(d.prefix):], isDir); r != nil {
			return r
		}
	}
	for _, list := range t.outer {
		if r := list.Match(path, isDir); r != nil {
			return r
		}
	}
	return nil
}

func (t *Tree) directory(prefix string) *directory {
	if d := t.dirs[prefix]; d != nil {
		return d
	}
	d := &directory{prefix: prefix}
	if prefix != "" {
		path := prefix[:len(prefix)-1]
		d.parent = t.directory(path[:strings.LastIndexByte(path, '/')+1])
		if r := t.Match(path, true); r.Ignores() {
			d.excluded = r
		}
	}
	if d.excluded == nil {
		d.list = t.load(prefix)
	}
	t.dirs[prefix] = d
	return d
}
