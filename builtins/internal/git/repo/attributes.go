package repo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ignore"
)

// Attr is the state of an attribute: one of the constants, or else the value that it was given.
type Attr string

// The states without a value. No value can hold a space.
const (
	AttrUnspecified Attr = ""
	AttrSet         Attr = " set"
	AttrUnset       Attr = " unset"
)

// Attrs are the attributes of one path.
type Attrs []assignment

type assignment struct {
	name  string
	state Attr
}

// Get returns the state of an attribute.
func (a Attrs) Get(name string) Attr {
	if at := a.find(name); at >= 0 {
		return a[at].state
	}
	return AttrUnspecified
}

func (a Attrs) find(name string) int {
	return slices.IndexFunc(a, func(given assignment) bool { return given.name == name })
}

type attrRule struct {
	pattern string
	attrs   Attrs
}

// attributes holds the attribute files that have been read.
type attributes struct {
	info, user []attrRule
	byDir      map[string][]attrRule
	macros     map[string]Attrs
	flags      ignore.Flags
}

// Attrs returns the attributes of a file.
func (r *Repo) Attrs(path string) (found Attrs) {
	a := r.loadAttributes()
	found = a.apply(found, a.info, path)
	for end := len(path); end >= 0; {
		end = strings.LastIndexByte(path[:end], '/')
		found = a.apply(found, r.dirAttributes(path[:end+1]), path[end+1:])
	}
	return a.apply(found, a.user, path)
}

func (r *Repo) loadAttributes() *attributes {
	if r.attributes == nil {
		a := &attributes{byDir: map[string][]attrRule{}, macros: map[string]Attrs{"binary": parseAssignments("-diff -merge -text")}}
		if r.attributes, a.flags = a, ignore.Pathname; r.ignoresCase() {
			a.flags |= ignore.CaseFold
		}
		data, _ := ReadFile(r.p, firstOf(r.Config.ExpandHome(r.Config.String("core.attributesfile")), r.Config.UserFile("attributes")))
		a.user = a.parse(data, true)
		r.dirAttributes("")
		data, _ = r.GitFile("info/attributes")
		a.info = a.parse(data, true)
	}
	return r.attributes
}

func (r *Repo) dirAttributes(dir string) []attrRule {
	rules, ok := r.attributes.byDir[dir]
	if ok || r.WorkTree == "" {
		return rules
	}
	name := dir + ".gitattributes"
	data, err := r.ReadRules(name)
	if err != nil && r.index != nil { // as in git, a command that needs no index does not look there
		if e := r.index.Find(name, 0); e != nil && e.Mode.IsRegular() {
			data = r.Blob(e.ID)
		}
	}
	rules = r.attributes.parse(data, dir == "")
	r.attributes.byDir[dir] = rules
	return rules
}

func (a *attributes) parse(data []byte, allowMacros bool) (rules []attrRule) {
	for line := range strings.Lines(strings.TrimPrefix(view(data), "\xef\xbb\xbf")) {
		line = strings.TrimSpace(line)
		end := strings.IndexAny(line, " \t")
		if end < 0 || line[0] == '#' || line[0] == '!' {
			continue
		}
		pattern := line[:end]
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			pattern, _ = strconv.Unquote(quoted)
			end = len(quoted)
		}
		attrs := parseAssignments(line[end:])
		if macro, ok := strings.CutPrefix(pattern, "[attr]"); !ok {
			rules = append(rules, attrRule{pattern, attrs})
		} else if allowMacros {
			a.macros[macro] = attrs
		}
	}
	return rules
}

func parseAssignments(text string) (attrs Attrs) {
	for word := range strings.FieldsSeq(text) {
		name, value, assigned := strings.Cut(word, "=")
		switch {
		case word[0] == '-':
			attrs = append(attrs, assignment{name[1:], AttrUnset})
		case word[0] == '!':
			attrs = append(attrs, assignment{name[1:], AttrUnspecified})
		case assigned:
			attrs = append(attrs, assignment{name, Attr(value)})
		default:
			attrs = append(attrs, assignment{name, AttrSet})
		}
	}
	return attrs
}

// apply adds what the rules of one file say about a path, which is relative to that file.
func (a *attributes) apply(found Attrs, rules []attrRule, path string) Attrs {
	for _, rule := range slices.Backward(rules) {
		subject := path
		if !strings.Contains(rule.pattern, "/") {
			subject = path[strings.LastIndexByte(path, '/')+1:]
		}
		if ignore.Wildmatch(strings.TrimPrefix(rule.pattern, "/"), subject, a.flags) {
			found = a.fill(found, rule.attrs)
		}
	}
	return found
}

// fill adds the attributes that a stronger rule has not decided.
func (a *attributes) fill(found, more Attrs) Attrs {
	for _, given := range slices.Backward(more) {
		if found.find(given.name) < 0 {
			if found = append(found, given); given.state == AttrSet {
				found = a.fill(found, a.macros[given.name])
			}
		}
	}
	return found
}
