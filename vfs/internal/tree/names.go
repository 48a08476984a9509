package tree

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// entry is a name in a directory that exists, for the calls that add, remove and move names.
// A link at the end of their paths is never followed, even with a slash after it.
type entry struct {
	place
	dir     place
	base    string // "" for the root
	slashed bool
}

func (t *Tree) entry(path string) (entry, error) {
	if err := t.checkPath(path); err != nil {
		return entry{}, err
	}
	trimmed := strings.TrimRight(path, "/")
	parent, base := volume.Split(trimmed)
	dir, err := at(t, cmp.Or(parent, "/"), follow, func(p place) (place, error) {
		st, err := p.Lstat(p.name)
		return p, cmp.Or(err, volume.CheckDir(st.Mode))
	})
	if err != nil {
		return entry{}, err
	}
	e := entry{dir: dir, base: base, slashed: trimmed != path}
	if !e.ordinary() {
		return e, e.searchable()
	}
	name := volume.Join(dir.full, base)
	if len(base) > volume.MaxName || len(name) > volume.MaxPath {
		return e, abi.ENAMETOOLONG
	}
	e.place = t.locate(name)
	return e, nil
}

func (e *entry) ordinary() bool { return e.base != "" && e.base != "." && e.base != ".." }

func (e *entry) searchable() error { return e.dir.Access(e.dir.name, abi.AccessExecute) }

// fixed gives the error for removing or moving a point: EROFS if that is a reason too, or else errno.
func (e *entry) fixed(errno abi.Errno) error {
	if e.dir.Access(e.dir.name, abi.AccessWrite) == abi.EROFS {
		return abi.EROFS
	}
	return errno
}

// newEntry is entry for a file about to be made.
func (t *Tree) newEntry(path string, dir bool) (entry, error) {
	e, err := t.entry(path)
	switch {
	case err != nil:
		return e, err
	case !e.ordinary() || e.point != nil:
		return e, abi.EEXIST
	case e.slashed && !dir:
		return e, cmp.Or(volume.CheckAbsent(e, e.name), error(abi.ENOENT))
	}
	return e, nil
}

// Mkdir implements [fsys.Tree].
func (t *Tree) Mkdir(path string, perm abi.Mode) error {
	e, err := t.newEntry(path, true)
	if err != nil {
		return err
	}
	return e.Mkdir(e.name, perm.Perm())
}

// Symlink implements [fsys.Tree].
func (t *Tree) Symlink(target, path string) error {
	if err := t.checkPath(target); err != nil {
		return err
	}
	e, err := t.newEntry(path, false)
	if err != nil {
		return err
	}
	return e.Symlink(target, e.name)
}

// Link implements [fsys.Tree].
func (t *Tree) Link(from, to string) error {
	source, err := at(t, from, 0, func(p place) (place, error) {
		_, err := p.Lstat(p.name)
		return p, err
	})
	if err != nil {
		return err
	}
	e, err := t.newEntry(to, false)
	switch {
	case err != nil:
		return err
	case source.Volume != e.Volume:
		return cmp.Or(volume.CheckAbsent(e, e.name), e.fixed(abi.EXDEV))
	}
	return e.Link(source.name, e.name)
}

// Unlink implements [fsys.Tree].
func (t *Tree) Unlink(path string) error {
	e, err := t.entry(path)
	switch {
	case err != nil:
		return err
	case !e.ordinary():
		return abi.EISDIR
	case e.point != nil:
		return e.fixed(abi.EISDIR)
	case !e.slashed:
		return e.Unlink(e.name)
	}
	st, err := e.Lstat(e.name)
	if st.Mode.IsDir() {
		return cmp.Or(err, e.fixed(abi.EISDIR))
	}
	return cmp.Or(err, e.fixed(abi.ENOTDIR))
}

// Rmdir implements [fsys.Tree].
func (t *Tree) Rmdir(path string) error {
	e, err := t.entry(path)
	switch {
	case err != nil:
		return err
	case e.base == "":
		return abi.EBUSY
	case e.base == ".":
		return abi.EINVAL
	case e.base == "..":
		return abi.ENOTEMPTY
	case e.point == nil:
		return e.Rmdir(e.name)
	case e.point.volume == nil:
		return e.fixed(abi.ENOTEMPTY)
	}
	return e.fixed(abi.EBUSY)
}

// Rename implements [fsys.Tree].
func (t *Tree) Rename(from, to string) error {
	source, err := t.entry(from)
	if err != nil {
		return err
	}
	target, err := t.entry(to)
	switch {
	case err != nil:
		return cmp.Or(source.searchable(), err)
	case source.point != nil || target.point != nil: // before EXDEV, at which mv would empty the mount
		return source.fixed(abi.EBUSY)
	case source.dir.Volume != target.dir.Volume:
		return abi.EXDEV
	case !source.ordinary() || !target.ordinary():
		return cmp.Or(source.searchable(), target.searchable(), error(abi.EBUSY))
	}
	if (source.slashed || target.slashed) && !volume.Below(source.full, target.full) {
		if st, err := source.Lstat(source.name); err == nil && !st.Mode.IsDir() {
			return cmp.Or(target.searchable(), source.fixed(abi.ENOTDIR))
		}
	}
	return source.Rename(source.name, target.name)
}
