package tree

import (
	"cmp"
	"path"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Open implements [fsys.Tree].
func (t *Tree) Open(path string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	how := followIf(flags&abi.OpenNoFollow == 0 && !volume.Exclusive(flags))
	if flags&abi.OpenCreate != 0 {
		how |= create
	}
	return at(t, path, how, func(p place) (fsys.File, error) { return p.Open(p.name, flags, perm.Perm()) })
}

// Stat implements [fsys.Tree].
func (t *Tree) Stat(path string, follows bool) (abi.Stat, error) {
	return at(t, path, followIf(follows), func(p place) (abi.Stat, error) {
		if !follows {
			return p.Lstat(p.name)
		}
		st, err := p.stat()
		if _, ok := p.Volume.(devices); ok && err == nil && !st.Mode.IsDir() {
			return st, &fsys.Device{Name: p.name}
		}
		return st, err
	})
}

// stat is Lstat with ELOOP for a symbolic link.
func (p place) stat() (abi.Stat, error) {
	st, err := p.Lstat(p.name)
	return st, cmp.Or(err, volume.CheckAccess(st.Mode, 0))
}

// ReadDir implements [fsys.Tree].
func (t *Tree) ReadDir(path string, stat bool) ([]abi.DirEntry, error) {
	return at(t, path, follow, func(p place) ([]abi.DirEntry, error) {
		entries, err := p.ReadDir(p.name, stat)
		if err == nil && p.point != nil && len(p.point.children) > 0 {
			entries = t.withPoints(p.point, entries, stat)
		}
		return entries, err
	})
}

// Readlink implements [fsys.Tree].
func (t *Tree) Readlink(path string) (string, error) {
	return at(t, path, 0, func(p place) (string, error) { return p.Readlink(p.name) })
}

// Realpath implements [fsys.Tree].
func (t *Tree) Realpath(path string) (string, error) {
	return at(t, path, follow, func(p place) (string, error) {
		if _, err := p.stat(); err != nil {
			return "", err
		}
		return "/" + p.full, nil
	})
}

// Access implements [fsys.Tree].
func (t *Tree) Access(path string, want abi.Access) error {
	if want == abi.AccessVisible {
		return t.checkVisible(path)
	}
	return t.do(path, follow, func(p place) error { return p.Access(p.name, want) })
}

// checkVisible goes by the text of path, which need not exist.
func (t *Tree) checkVisible(name string) error {
	if len(t.cfg.Hidden) == 0 {
		return nil
	}
	name = path.Clean(name)[1:]
	if mount := t.deepest(name).mount(); mount != nil && mount.hidden != nil && mount.hidden.Covers(mount.relative(name)) {
		return abi.EACCES
	}
	return nil
}

// StatFS implements [fsys.Tree].
func (t *Tree) StatFS(path string) (abi.FSStat, error) {
	return at(t, path, follow, func(p place) (abi.FSStat, error) {
		if _, err := p.stat(); err != nil {
			return abi.FSStat{}, err
		}
		st, err := p.StatFS()
		st.MountPoint = "/" + p.mount.name
		return st, err
	})
}

// Chmod implements [fsys.Tree].
func (t *Tree) Chmod(path string, perm abi.Mode) error {
	return t.do(path, follow, func(p place) error { return p.Chmod(p.name, perm.Perm()) })
}

// Chtimes implements [fsys.Tree].
func (t *Tree) Chtimes(path string, atime, mtime int64, follows bool) error {
	return t.do(path, followIf(follows), func(p place) error {
		if follows {
			if _, err := p.stat(); err != nil {
				return err
			}
		}
		return p.Chtimes(p.name, atime, mtime)
	})
}
