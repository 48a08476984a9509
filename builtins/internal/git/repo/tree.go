package repo

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Mode is the mode of an entry in a tree or the index. Zero means that there is no entry.
type Mode uint32

// The modes.
const (
	ModeTree       Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

// CanonicalMode returns the mode that git records for any other.
func CanonicalMode(m abi.Mode) Mode {
	switch {
	case m.IsRegular() && m&0o100 != 0:
		return ModeExecutable
	case m.IsRegular():
		return ModeFile
	case m.IsSymlink():
		return ModeSymlink
	case m.IsDir():
		return ModeTree
	}
	return ModeSubmodule
}

// IsRegular reports whether m is a plain file's.
func (m Mode) IsRegular() bool { return m == ModeFile || m == ModeExecutable }

// SameKind reports whether two modes differ at most in the executable bit.
func (m Mode) SameKind(other Mode) bool { return m>>12 == other>>12 }

// Type returns the type of the object that an entry of this mode names.
func (m Mode) Type() Type {
	switch m {
	case ModeTree:
		return TypeTree
	case ModeSubmodule:
		return TypeCommit
	}
	return TypeBlob
}

// String returns six octal digits.
func (m Mode) String() string {
	var digits [6]byte
	for i := range digits {
		digits[i] = '0' + byte(m>>(15-3*i)&7)
	}
	return string(digits[:])
}

// TreeEntry is a name in a tree.
type TreeEntry struct {
	Name string
	Mode Mode
	ID   ID
}

// Tree is the entries of a tree that have not been read yet. It includes hidden paths.
type Tree []byte

// MaxTreeDepth is how deep trees may nest.
const MaxTreeDepth = 2048

// Tree returns a tree. The zero ID gives an empty one.
func (r *Repo) Tree(id ID) Tree {
	if id.IsZero() {
		return nil
	}
	return r.typed(id, TypeTree)
}

// Next takes the next entry. Its mode is zero at the end.
func (t *Tree) Next() TreeEntry {
	b := *t
	if len(b) == 0 {
		return TreeEntry{}
	}
	var mode abi.Mode
	start := 0
	for ; start < len(b) && b[start]-'0' < 8; start++ {
		mode = mode<<3 | abi.Mode(b[start]-'0')
	}
	end := start + 1
	for end < len(b) && b[end] != 0 {
		end++
	}
	if start == 0 || end == start+1 || end+idSize >= len(b) || b[start] != ' ' {
		Dief("malformed tree object")
	}
	*t = b[end+1+idSize:]
	return TreeEntry{Name: view(b[start+1 : end]), Mode: CanonicalMode(mode), ID: ID(b[end+1:])}
}

// Find returns the entry at a path below a tree. Its mode is zero if there is none or it is hidden.
func (r *Repo) Find(tree ID, path string) TreeEntry {
	entry := TreeEntry{Mode: ModeTree, ID: tree}
	if path == "" {
		return entry
	}
	trimmed, wantTree := strings.CutSuffix(path, "/")
	for name := range strings.SplitSeq(trimmed, "/") {
		if entry.Mode != ModeTree {
			return TreeEntry{}
		}
		t := r.Tree(entry.ID)
		for entry = t.Next(); entry.Mode != 0 && entry.Name != name; {
			entry = t.Next()
		}
	}
	if entry.Mode == 0 || wantTree && entry.Mode != ModeTree || r.HiddenIn(tree, trimmed) {
		return TreeEntry{}
	}
	return entry
}

// HiddenIn is [Repo.Hidden] for a path below a tree, which REV:PATH may have found in a subdirectory.
func (r *Repo) HiddenIn(tree ID, path string) bool {
	if dir, ok := r.treePaths[tree]; ok && r.Hidden(dir+path) {
		return true
	}
	return r.Hidden(path)
}

// Walk visits the entries below a tree that are not hidden, with their paths, in git's order. It
// enters the subtrees for which visit returns true.
func (r *Repo) Walk(tree ID, visit func(path string, entry TreeEntry) bool) {
	var walk func(id ID, dir string, depth int)
	walk = func(id ID, dir string, depth int) {
		if depth > MaxTreeDepth {
			Dief("exceeded maximum allowed tree depth")
		}
		for t := r.Tree(id); len(t) > 0; {
			entry := t.Next()
			path := dir + entry.Name
			if !r.HiddenIn(tree, path) && visit(path, entry) && entry.Mode == ModeTree {
				walk(entry.ID, path+"/", depth+1)
			}
		}
	}
	walk(tree, "", 0)
}
