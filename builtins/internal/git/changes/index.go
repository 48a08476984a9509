package changes

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Staged compares a tree with the index.
func (d *Differ) Staged(tree repo.ID) []Change {
	d.NameSides("c/", "i/")
	return d.againstIndex(tree, false)
}

// Uncommitted compares a tree with the tracked files of the work tree.
func (d *Differ) Uncommitted(tree repo.ID) []Change {
	d.NameSides("c/", "w/")
	d.r.Preload(d.Paths)
	return d.againstIndex(tree, true)
}

// indexWalk goes through a tree and the index side by side.
type indexWalk struct {
	*Differ
	onDisk bool
	rest   []repo.Entry
	list   []Change
}

func (d *Differ) againstIndex(tree repo.ID, onDisk bool) []Change {
	w := indexWalk{Differ: d, onDisk: onDisk, rest: d.r.Index().Entries}
	w.walk(tree, "", 0)
	for len(w.rest) > 0 {
		w.take(Side{Path: w.rest[0].Path})
	}
	return w.list
}

func (w *indexWalk) walk(tree repo.ID, dir string, depth int) {
	if depth > repo.MaxTreeDepth {
		repo.Dief("exceeded maximum allowed tree depth")
	}
	index := w.r.Index()
	if known := index.Equals(dir, tree); known && !w.onDisk && w.Detect != CopiesHarder || dir != "" && !w.Paths.Enters(dir) {
		w.rest = w.rest[min(len(index.Below(dir)), len(w.rest)):]
		return
	} else if known { // the index stands in for the tree
		for len(w.rest) > 0 && strings.HasPrefix(w.rest[0].Path, dir) {
			w.take(staged(&w.rest[0]))
		}
		return
	}
	for t := w.r.Tree(tree); len(t) > 0; {
		entry := t.Next()
		path := dir + sortKey(&entry)
		for len(w.rest) > 0 && w.rest[0].Path < path {
			w.take(Side{Path: w.rest[0].Path})
		}
		switch before := (Side{Path: path, Mode: entry.Mode, ID: entry.ID}); {
		case entry.Mode == repo.ModeTree:
			w.walk(entry.ID, path, depth+1)
		case len(w.rest) > 0 && w.rest[0].Path == path:
			w.take(before)
		case w.Paths.Match(path, entry.Mode == repo.ModeSubmodule):
			w.list = w.Add(w.list, before, Side{Path: path})
		}
	}
}

// take compares a side with the next path of the index.
func (w *indexWalk) take(before Side) {
	e := &w.rest[0]
	for len(w.rest) > 0 && w.rest[0].Path == e.Path {
		w.rest = w.rest[1:]
	}
	switch {
	case !w.Paths.Match(e.Path, e.Mode == repo.ModeSubmodule):
	case w.onDisk:
		w.list = w.Add(w.list, before, w.diskSide(e))
	case e.Stage != 0:
		w.list = w.appendVisible(w.list, Change{Old: before, New: Side{Path: e.Path}, Status: Unmerged})
	case e.IntentToAdd:
		w.list = w.Add(w.list, before, Side{Path: e.Path})
	default:
		w.list = w.Add(w.list, before, staged(e))
	}
}

func staged(e *repo.Entry) Side { return Side{Path: e.Path, Mode: e.Mode, ID: e.ID} }

// Unstaged compares the index with the work tree. A conflict is Unmerged, followed by the change
// from our side.
func (d *Differ) Unstaged() (list []Change) {
	d.NameSides("i/", "w/")
	d.r.Preload(d.Paths)
	entries := d.r.Index().Entries
	for i := range entries {
		e := &entries[i]
		if !d.Paths.Match(e.Path, e.Mode == repo.ModeSubmodule) {
			continue
		}
		if _, clean := d.r.Examine(e); clean && d.Detect != CopiesHarder {
			continue
		}
		before, after := staged(e), d.diskSide(e)
		if e.Stage != 0 && (i == 0 || entries[i-1].Path != e.Path) {
			list = d.appendVisible(list, Change{Old: Side{Path: e.Path}, New: Side{Path: e.Path, Mode: after.Mode}, Status: Unmerged})
		}
		if e.IntentToAdd && after.Mode != 0 {
			before = Side{Path: e.Path}
		}
		if e.Stage == 0 || e.Stage == 2 {
			list = d.Add(list, before, after)
		}
	}
	return list
}

// diskSide returns the file in the work tree that belongs to an entry.
func (d *Differ) diskSide(e *repo.Entry) Side {
	mode, clean := d.r.Examine(e)
	if clean || d.r.Hidden(e.Path) {
		return staged(e)
	}
	s := Side{Path: e.Path, Mode: mode}
	if mode == repo.ModeSubmodule {
		d.examineSubmodule(&s, e)
	}
	s.resized = d.BySize && mode != repo.ModeSubmodule && d.r.Resized(e)
	if mode == e.Mode && !s.resized && !e.IntentToAdd && e.Stage == 0 && d.id(&s) == e.ID {
		s.ID = e.ID
	}
	return s
}

func (d *Differ) examineSubmodule(s *Side, e *repo.Entry) {
	s.hash = e.ID
	ignored := d.submoduleIgnore(s.Path)
	if ignored == "all" {
		return
	}
	sub := d.r.Submodule(s.Path)
	if sub == nil || sub.Head().ID.IsZero() {
		return
	}
	if s.hash = sub.Head().ID; ignored == "dirty" {
		return
	}
	inner := New(sub, Options{}, nil)
	s.Modified = len(inner.Unstaged()) > 0 || len(inner.Staged(sub.Commit(s.hash).Tree)) > 0
	if ignored == "none" || ignored == "" && d.UntrackedSubmodules {
		rules := sub.Ignores()
		search := repo.Search{Collapse: true, Ignores: func(path string, isDir bool) bool { return rules.Match(path, isDir).Ignores() }}
		s.Untracked = len(sub.Others(search).Untracked) > 0
	}
}

// submoduleIgnore returns what the options, the configuration or .gitmodules say to disregard.
func (d *Differ) submoduleIgnore(path string) string {
	data, _ := repo.ReadFile(d.r.Proc(), d.r.Abs(".gitmodules"))
	settings, _ := repo.ParseConfig(data)
	for _, s := range settings {
		if section, ok := strings.CutSuffix(s.Key, ".path"); ok && s.Value == path {
			return cmp.Or(d.ignoreSubmodules, d.r.Config.String(section+".ignore"), (&repo.Config{Settings: settings}).String(section+".ignore"), d.ignoreByDefault)
		}
	}
	return cmp.Or(d.ignoreSubmodules, d.ignoreByDefault)
}
