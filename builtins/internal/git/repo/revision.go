package repo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// Named is the object that a revision names.
type Named struct {
	ID ID
	// Path and Mode are set for REV:PATH and :PATH.
	Path string
	Mode Mode
}

// Resolve returns the object that text names in the syntax of gitrevisions(7), ranges aside.
func (r *Repo) Resolve(text string) (ID, bool) {
	named, ok := r.ResolveNamed(text)
	return named.ID, ok
}

// ResolveAs is Resolve followed by [Repo.Peel].
func (r *Repo) ResolveAs(text string, want Type) (ID, bool) {
	if pathColon(text) < 0 {
		return r.peeled(text, want)
	}
	id, ok := r.Resolve(text)
	if !ok {
		return id, false
	}
	return r.Peel(id, want)
}

// ResolveNamed is Resolve, and also tells the path through which the object was found.
func (r *Repo) ResolveNamed(text string) (Named, bool) {
	colon := pathColon(text)
	switch {
	case colon < 0:
		id, ok := r.revision(text, 0)
		return Named{ID: id}, ok
	case len(text) > 2 && strings.HasPrefix(text, ":/"):
		id, ok := r.searchMessages(text[2:], append(r.Refs("refs/"), r.Head()))
		return Named{ID: id}, ok
	case colon == 0:
		stage, path := cutStage(text[1:])
		path = r.revisionPath(path)
		if e := r.Index().Find(path, stage); e != nil && !r.Hidden(path) {
			return Named{ID: e.ID, Path: path, Mode: e.Mode}, true
		}
		return Named{}, false
	}
	tree, ok := r.peeled(text[:colon], TypeTree)
	if !ok {
		return Named{}, false
	}
	path := r.revisionPath(text[colon+1:])
	entry := r.Find(tree, path)
	if entry.Mode == ModeTree && path != "" {
		if r.treePaths == nil {
			r.treePaths = map[ID]string{}
		}
		r.treePaths[entry.ID] = strings.TrimSuffix(path, "/") + "/"
	}
	return Named{ID: entry.ID, Path: path, Mode: entry.Mode}, entry.Mode != 0
}

// pathColon returns the offset of the first colon outside braces, or -1.
func pathColon(text string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ':' && depth == 0:
			return i
		}
	}
	return -1
}

func cutStage(text string) (stage uint8, path string) {
	if len(text) >= 2 && text[1] == ':' && text[0]-'0' <= 3 {
		return text[0] - '0', text[2:]
	}
	return 0, text
}

func (r *Repo) revisionPath(path string) string {
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return r.FromCwd(path)
	}
	return path
}

// DieOfPath ends the command with the reason why REV:PATH or :PATH names nothing. It returns if
// text has neither form.
func (r *Repo) DieOfPath(text string) {
	colon := pathColon(text)
	if colon < 0 || strings.HasPrefix(text, ":/") {
		return
	}
	rev, path := text[:colon], text[colon+1:]
	if rev == "" {
		r.dieOfIndexPath(cutStage(path))
	}
	tree, ok := r.peeled(rev, TypeTree)
	if !ok {
		Dief("invalid object name '%s'.", rev)
	}
	path = r.revisionPath(path)
	if _, err := r.p.Lstat(r.Abs(path)); err == nil {
		Dief("path '%s' exists on disk, but not in '%s'", path, rev)
	}
	if full := r.Prefix + path; r.Find(tree, full).Mode != 0 {
		Dief("path '%s' exists, but not '%s'\nhint: Did you mean '%s:%[1]s' aka '%[3]s:./%[2]s'?", full, path, rev)
	}
	Dief("path '%s' does not exist in '%s'", path, rev)
}

func (r *Repo) dieOfIndexPath(stage uint8, path string) {
	path = r.revisionPath(path)
	if entries := r.Index().Stages(path); len(entries) > 0 && !r.Hidden(path) {
		Dief("path '%s' is in the index, but not at stage %d\nhint: Did you mean ':%d:%[1]s'?", path, stage, entries[0].Stage)
	}
	if _, err := r.p.Lstat(r.Abs(path)); err == nil {
		Dief("path '%s' exists on disk, but not in the index", path)
	}
	Dief("path '%s' does not exist (neither on disk nor in the index)", path)
}

func (r *Repo) peeled(text string, want Type) (ID, bool) {
	id, ok := r.revision(text, want)
	if !ok || r.Lacks(id) {
		return id, false
	}
	return r.Peel(id, want)
}

// revision resolves text from its last suffix inwards. The hint settles an ambiguous abbreviation.
func (r *Repo) revision(text string, hint Type) (ID, bool) {
	if open := strings.LastIndex(text, "^{"); open >= 0 && strings.HasSuffix(text, "}") {
		return r.braces(text, text[:open], text[open+2:len(text)-1])
	}
	stem := strings.TrimRight(text, "0123456789")
	if !strings.HasSuffix(stem, "~") && !strings.HasSuffix(stem, "^") {
		return r.name(text, hint)
	}
	n := 1
	if digits := text[len(stem):]; digits != "" {
		n, _ = strconv.Atoi(digits) // one too large becomes the largest
	}
	id, ok := r.peeled(stem[:len(stem)-1], TypeCommit)
	steps, parent := n, 0
	if stem[len(stem)-1] == '^' {
		steps, parent = min(n, 1), n-1
	}
	for ; ok && steps > 0; steps-- {
		parents := r.Commit(id).Parents
		if ok = parent < len(parents); ok {
			id = parents[parent]
		}
	}
	return id, ok
}

// braces resolves BASE^{INSIDE}.
func (r *Repo) braces(text, base, inside string) (ID, bool) {
	if pattern, ok := strings.CutPrefix(inside, "/"); ok {
		id, ok := r.peeled(base, TypeCommit)
		if !ok {
			return id, false
		}
		return r.searchMessages(pattern, []Ref{{ID: id}})
	}
	want := ParseType(inside)
	id, ok := r.revision(base, want)
	if ok = ok && !r.Lacks(id); !ok || want == 0 && inside != "" {
		return id, ok && inside == "object"
	}
	if id, ok = r.Peel(id, want); !ok {
		if r.TypeOf(id) == TypeCommit {
			id = r.Commit(id).Tree
		}
		r.p.WriteStderr("error: " + text + ": expected " + inside + " type, but the object dereferences to " + r.TypeOf(id).String() + " type\n")
	}
	return id, ok
}

// name resolves a revision without ^ and ~.
func (r *Repo) name(text string, hint Type) (ID, bool) {
	if id, ok := ParseID(text); ok {
		return id, true
	}
	if base, selector, ok := cutSelector(text); ok && !namesBranch(selector) {
		return r.fromReflog(base, selector)
	}
	short := r.ExpandBranch(text)
	if refs := r.FindRefs(short); len(refs) > 0 {
		if len(refs) > 1 && r.Config.Bool("core.warnambiguousrefs", true) {
			r.Warn("refname '" + text + "' is ambiguous.")
		}
		return refs[0].ID, true
	}
	if at := strings.LastIndex(short, "-g"); at > 0 { // as git describe prints
		short, hint = short[at+2:], TypeCommit
	}
	ids := r.expand(short)
	if len(ids) > 1 && hint != 0 {
		ids = slices.DeleteFunc(ids, func(id ID) bool { _, ok := r.Peel(id, hint); return !ok })
	}
	if len(ids) > 1 {
		r.p.WriteStderr("error: short object ID " + short + " is ambiguous\n")
	}
	if len(ids) != 1 {
		return ID{}, false
	}
	return ids[0], true
}

// searchMessages finds the newest commit below some tips whose message matches a pattern.
func (r *Repo) searchMessages(pattern string, tips []Ref) (ID, bool) {
	pattern, negated := strings.CutPrefix(pattern, "!-")
	if !negated && strings.HasPrefix(pattern, "!!") {
		pattern = pattern[1:]
	}
	re, err := regex.Compile(pattern, regex.Options{Syntax: regex.Extended})
	if err != nil {
		return ID{}, false
	}
	var queue byDate
	seen := map[ID]bool{{}: true}
	visit := func(id ID) {
		if !seen[id] {
			seen[id] = true
			if id, ok := r.Peel(id, TypeCommit); ok {
				queue.push(r.Commit(id))
			}
		}
	}
	for _, tip := range tips {
		visit(tip.ID)
	}
	for len(queue) > 0 {
		c := queue.pop()
		if re.MatchString(c.Message) != negated {
			return c.ID, true
		}
		for _, parent := range c.Parents {
			visit(parent)
		}
	}
	return ID{}, false
}
