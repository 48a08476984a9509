// Package changes compares trees, the index and the work tree, and prints the result as git diff
// does. Paths that the policy hides are never among the changes.
//
// A command declares [Options], makes a [Differ], collects changes with one of its methods, passes
// them through [Differ.Refine], and prints them with [Differ.Write].
package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Side is a file before or after a change. Its Mode is zero if it does not exist.
type Side struct {
	Path string
	Mode repo.Mode
	// ID is zero for a file of the work tree that differs from the index.
	ID repo.ID
	// Modified and Untracked say what a submodule's work tree holds.
	Modified, Untracked bool

	data   []byte
	loaded bool
	hash   repo.ID // of data, where ID is zero
	// resized counts as changed unread, and hashShown puts hash into --raw.
	resized, hashShown bool
	// null marks the /dev/null of --no-index, which has taken the other side's path.
	null bool
}

// Given returns a side whose contents are not in the repository.
func Given(path string, mode repo.Mode, data []byte) Side {
	return Side{Path: path, Mode: mode, data: data, loaded: true}
}

// Status is a kind of change, by its letter.
type Status byte

// The kinds of change.
const (
	Added       Status = 'A'
	Copied      Status = 'C'
	Deleted     Status = 'D'
	Modified    Status = 'M'
	Renamed     Status = 'R'
	TypeChanged Status = 'T'
	Unmerged    Status = 'U'
	unchanged   Status = ' ' // kept as a possible source of copies
)

// Change is what happened to one file. Both sides have a path.
type Change struct {
	Old, New Side
	Status   Status
	// Similarity is a percentage, for a rename or copy.
	Similarity int
}

// Differ collects and prints changes.
type Differ struct {
	Options
	Paths repo.Pathspec
	// Indent is how many columns a graph takes from the width of --stat.
	Indent int
	// Shallow lists a changed directory rather than its files, and WithTrees as well as them.
	Shallow, WithTrees bool
	// UntrackedSubmodules counts untracked files in a submodule as a change, as status does.
	UntrackedSubmodules bool
	// AllSubmodules lists a submodule even if it is to be disregarded, as status does a staged one.
	AllSubmodules bool
	// BySize takes a file of another size as changed without reading it, as status does.
	BySize bool
	// Found says that Write has met a change, and Faulty that --check has met a fault.
	Found, Faulty bool

	r       *repo.Repo
	drivers map[repo.Attr]headings
}

// New returns a Differ. The caller has given options.Format its default.
func New(r *repo.Repo, options Options, paths repo.Pathspec) *Differ {
	options.settle(r)
	return &Differ{Options: options, Paths: paths, r: r, drivers: map[repo.Attr]headings{}}
}

// ExitStatus returns what --exit-code and --check ask for.
func (d *Differ) ExitStatus() (status int) {
	if d.ExitCode && d.Found {
		status = 1
	}
	if d.Faulty {
		status |= 2
	}
	return status
}

// Add appends the change from one side to another, if there is one and it may be shown.
func (d *Differ) Add(list []Change, before, after Side) []Change {
	c := Change{Old: before, New: after, Status: Modified}
	if d.reverse {
		c.Old, c.New = after, before
	}
	switch {
	case (before.Mode == repo.ModeSubmodule || after.Mode == repo.ModeSubmodule) && !d.AllSubmodules && d.submoduleIgnore(c.New.Path) == "all":
		return list
	case before.Mode == after.Mode && (before.Mode == 0 || !after.resized && !after.Modified && !after.Untracked && d.id(&c.Old) == d.id(&c.New)):
		if c.Status = unchanged; d.Detect != CopiesHarder || before.Mode == 0 {
			return list
		}
	case c.Old.Mode == 0:
		c.Status, c.Old.Path, c.Old.null = Added, c.New.Path, c.Old.Path != c.New.Path
	case c.New.Mode == 0:
		c.Status, c.New.Path, c.New.null = Deleted, c.Old.Path, c.Old.Path != c.New.Path
	case !before.Mode.SameKind(after.Mode):
		c.Status = TypeChanged
	}
	return d.appendVisible(list, c)
}

func (d *Differ) appendVisible(list []Change, c Change) []Change {
	if !strings.HasPrefix(c.New.Path, d.relativeTo) || d.r.Hidden(c.New.Path) {
		return list
	}
	return append(list, c)
}

// content returns what a patch shows of a side.
func (d *Differ) content(s *Side) []byte {
	switch {
	case s.loaded || s.Mode == 0:
		return s.data
	case s.Mode == repo.ModeSubmodule:
		text := "Subproject commit " + d.id(s).String()
		if s.Modified || s.Untracked {
			text += "-dirty"
		}
		return []byte(text + "\n")
	case !s.ID.IsZero():
		return d.r.Blob(s.ID)
	}
	data, err := d.r.ReadRaw(s.Path, s.Mode)
	if err != nil {
		repo.Dief("cannot read '%s': %v", s.Path, err)
	}
	if s.Mode.IsRegular() {
		return d.r.ToGit(s.Path, data)
	}
	return data
}

// id returns the name of a side's contents, which for a file of the work tree takes reading it.
func (d *Differ) id(s *Side) repo.ID {
	if !s.ID.IsZero() || s.Mode == 0 {
		return s.ID
	}
	if s.hash.IsZero() {
		s.hash = repo.Hash(repo.TypeBlob, d.content(s))
	}
	return s.hash
}

// Refine finds renames and copies, then applies -S, -G, --diff-filter and diff.orderFile.
func (d *Differ) Refine(list []Change) []Change { return d.order(d.Filter(d.FindRenames(list))) }

// Filter applies -S, -G and --diff-filter.
func (d *Differ) Filter(list []Change) []Change {
	if d.pickaxe.text != "" {
		if !d.pickaxe.all {
			list = slices.DeleteFunc(list, func(c Change) bool { return !d.picks(c) })
		} else if !slices.ContainsFunc(list, d.picks) {
			return nil
		}
	}
	if d.filter == "" {
		return list
	}
	selective := d.filter != strings.ToLower(d.filter)
	return slices.DeleteFunc(list, func(c Change) bool {
		return selective && !strings.ContainsRune(d.filter, rune(c.Status)) || strings.ContainsRune(d.filter, rune(c.Status|0x20))
	})
}

// Trees compares two trees. The zero ID stands for an empty one.
func (d *Differ) Trees(before, after repo.ID) (list []Change) {
	d.walkTrees(before, after, "", 0, func(a, b Side) bool {
		if !d.r.HiddenIn(before, a.Path) && !d.r.HiddenIn(after, a.Path) {
			list = d.Add(list, a, b)
		}
		return true
	})
	return list
}

// Differs reports whether two trees differ within the paths. It stops at the first difference.
func (d *Differ) Differs(before, after repo.ID) bool {
	return !d.walkTrees(before, after, "", 0, func(a, b Side) bool { return a.ID == b.ID && a.Mode == b.Mode || d.r.Hidden(a.Path) })
}

// walkTrees visits the selected files that differ, for as long as visit returns true.
func (d *Differ) walkTrees(before, after repo.ID, dir string, depth int, visit func(a, b Side) bool) bool {
	all := d.Detect == CopiesHarder
	if before == after && !all {
		return true
	}
	if depth > repo.MaxTreeDepth {
		repo.Dief("exceeded maximum allowed tree depth")
	}
	left, right := d.r.Tree(before), d.r.Tree(after)
	for nextA, nextB := left.Next(), right.Next(); nextA.Mode != 0 || nextB.Mode != 0; {
		var a, b repo.TreeEntry
		order := compareEntries(&nextA, &nextB)
		if order <= 0 {
			a, nextA = nextA, left.Next()
		}
		if order >= 0 {
			b, nextB = nextB, right.Next()
		}
		if a.ID == b.ID && a.Mode == b.Mode && !all {
			continue
		}
		path := dir + cmp.Or(a.Name, b.Name)
		isTree := a.Mode == repo.ModeTree || b.Mode == repo.ModeTree
		if isTree && !d.Paths.Enters(path+"/") || !isTree && !d.Paths.Match(path, b.Mode == repo.ModeSubmodule) {
			continue
		}
		if (!isTree || d.Shallow || d.WithTrees) && !visit(Side{Path: path, Mode: a.Mode, ID: a.ID}, Side{Path: path, Mode: b.Mode, ID: b.ID}) {
			return false
		}
		if isTree && !d.Shallow && !d.walkTrees(a.ID, b.ID, path+"/", depth+1, visit) {
			return false
		}
	}
	return true
}

// compareEntries orders entries as trees do, where a directory's name ends in a slash. The end comes last.
func compareEntries(a, b *repo.TreeEntry) int {
	if a.Mode == 0 || b.Mode == 0 {
		return cmp.Compare(b.Mode, a.Mode)
	}
	if a.Mode == b.Mode && a.Name == b.Name {
		return 0
	}
	return strings.Compare(sortKey(a), sortKey(b))
}

func sortKey(e *repo.TreeEntry) string {
	if e.Mode == repo.ModeTree {
		return e.Name + "/"
	}
	return e.Name
}
