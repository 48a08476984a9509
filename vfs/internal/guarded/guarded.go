// Package guarded makes a volume of a file system with an interface like package os's, and trusts it
// with as little as it can. It examines each path for links and applies Linux's rules itself, so the
// backend is only asked for what has to succeed. A panic in the backend is EIO.
package guarded

import (
	"cmp"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// backend has the methods of an [os.Root]. Its names are relative, and its root is ".".
type backend interface {
	OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Mkdir(name string, perm fs.FileMode) error
	Remove(name string) error
	Rename(from, to string) error
	Link(from, to string) error
	Symlink(target, name string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, atime, mtime time.Time) error
	Close() error
}

// view reads a backend. The caller holds the lock.
type view struct {
	backend backend
	dev     uint64
	// host says that the backend is the operating system, which checks permissions and appends for
	// itself, and whose files the owner's bits may not describe.
	host bool
	// granted is added to every mode.
	granted abi.Mode
}

type guarded struct {
	view view
	lock sync.Locker
}

// leave is deferred by every call that has taken the lock.
func (g *guarded) leave(err *error) {
	if recover() != nil {
		*err = abi.EIO
	}
	g.lock.Unlock()
	*err = volume.Errno(*err)
}

func (g *guarded) do(call func(b backend) error) (err error) {
	g.lock.Lock()
	defer g.leave(&err)
	return call(g.view.backend)
}

// rules is the view by which changes are judged.
func (g *guarded) rules() view {
	v := g.view
	if v.host {
		v.granted = 0o700
	}
	return v
}

func (v view) permits(mode abi.Mode, want abi.Access) error {
	if v.host {
		return nil
	}
	return volume.CheckAccess(mode, want)
}

func (v view) lstat(name string) (abi.Stat, error) {
	info, err := v.backend.Lstat(cmp.Or(name, "."))
	if err != nil {
		return abi.Stat{}, volume.Errno(err)
	}
	return v.convert(name, info), nil
}

func (v view) Lstat(name string) (abi.Stat, error) {
	for i := range len(name) {
		if name[i] == '/' || i == 0 && !v.host {
			st, err := v.lstat(name[:i])
			if err = cmp.Or(err, volume.CheckDir(st.Mode), v.permits(st.Mode, abi.AccessExecute)); err != nil {
				return abi.Stat{}, err
			}
		}
	}
	return v.lstat(name)
}

var inoSeed = maphash.MakeSeed()

func (v view) convert(name string, info fs.FileInfo) abi.Stat {
	t := max(info.ModTime().Unix(), 0) * int64(time.Second) // the zero time has no Unix nanoseconds
	t += int64(info.ModTime().Nanosecond())
	st := abi.Stat{
		Dev: v.dev, Mode: volume.UnixMode(info.Mode()) | v.granted, Nlink: 1,
		Size: max(info.Size(), 0), Blocks: volume.Blocks(info.Size()), Atime: t, Mtime: t, Ctime: t,
	}
	if info.IsDir() {
		st.Mode = abi.ModeDir | st.Mode.Perm()
	}
	const inoBits = 47 // clear of an overlay's own numbers
	if m, ok := info.(*mem.FileInfo); ok {
		st.Ino = maphash.Comparable(inoSeed, m.FileData) >> (64 - inoBits)
	} else if !systemIdentity(info, &st) {
		st.Ino = maphash.String(inoSeed, v.canonical(name)) >> (64 - inoBits)
	}
	return st
}

// canonical gives one spelling to the names of a file on a host without inode numbers, which is Windows.
func (v view) canonical(name string) string {
	if v.host {
		return strings.ToLower(name)
	}
	return name
}

func (v view) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	dir, err := v.backend.OpenFile(cmp.Or(name, "."), os.O_RDONLY, 0)
	if err != nil {
		return nil, volume.Errno(err)
	}
	defer dir.Close()
	infos, err := dir.Readdir(-1)
	if err != nil && err != io.EOF {
		return nil, volume.Errno(err)
	}
	entries := make([]abi.DirEntry, 0, len(infos))
	for _, info := range infos {
		if !volume.ValidElement(info.Name()) {
			continue
		}
		st := v.convert(volume.Join(name, info.Name()), info)
		e := abi.DirEntry{Name: info.Name(), Type: st.Mode.Type()}
		if stat {
			e.Stat = new(st)
		}
		entries = append(entries, e)
	}
	if !v.host {
		slices.SortFunc(entries, volume.ByName)
	}
	return entries, nil
}

func (g *guarded) Lstat(name string) (st abi.Stat, err error) {
	g.lock.Lock()
	defer g.leave(&err)
	return g.view.Lstat(name)
}

func (g *guarded) ReadDir(name string, stat bool) (entries []abi.DirEntry, err error) {
	g.lock.Lock()
	defer g.leave(&err)
	st, err := g.view.Lstat(name)
	if err = cmp.Or(err, volume.CheckDir(st.Mode), g.view.permits(st.Mode, abi.AccessRead)); err != nil {
		return nil, err
	}
	return g.view.ReadDir(name, stat && g.view.permits(st.Mode, abi.AccessExecute) == nil)
}

func (g *guarded) Readlink(name string) (target string, err error) {
	g.lock.Lock()
	defer g.leave(&err)
	if st, err := g.view.Lstat(name); err != nil || !st.Mode.IsSymlink() {
		return "", cmp.Or(err, error(abi.EINVAL))
	}
	return g.view.backend.Readlink(name)
}

func (g *guarded) Access(name string, want abi.Access) error {
	st, err := g.Lstat(name)
	return cmp.Or(err, volume.CheckAccess(st.Mode, want))
}

func (g *guarded) StatFS() (abi.FSStat, error) {
	if g.view.host {
		return abi.FSStat{Type: "host"}, nil
	}
	return abi.FSStat{Type: "afero"}, nil
}

func (g *guarded) Close() error { return g.do(backend.Close) }

func (g *guarded) Open(name string, flags abi.OpenFlags, perm abi.Mode) (_ fsys.File, err error) {
	g.lock.Lock()
	defer g.leave(&err)
	create, err := volume.CheckOpen(g.rules(), name, flags)
	if err != nil {
		return nil, err
	}
	opened, err := g.view.backend.OpenFile(cmp.Or(name, "."), g.view.openFlag(flags, create), volume.FileMode(perm).Perm())
	if err != nil {
		return nil, err
	}
	f := &file{owner: g, file: opened, name: name}
	st, err := f.stat()
	if err = cmp.Or(err, volume.CheckOpenType(st.Mode, abi.OpenRead)); err != nil {
		opened.Close()
		return nil, err
	}
	f.dir = st.Mode.IsDir()
	if create {
		g.view.restoreMasked(name, perm)
	}
	return f, nil
}

func (v view) openFlag(flags abi.OpenFlags, create bool) (flag int) {
	switch {
	case create && flags&abi.OpenWrite == 0, volume.Writes(flags) && flags&abi.OpenRead != 0:
		flag = os.O_RDWR
	case volume.Writes(flags):
		flag = os.O_WRONLY
	}
	if create {
		flag |= os.O_CREATE
	}
	if volume.Exclusive(flags) {
		flag |= os.O_EXCL
	}
	if flags&abi.OpenTruncate != 0 {
		flag |= os.O_TRUNC
	}
	if flags&abi.OpenAppend != 0 && v.host {
		flag |= os.O_APPEND
	}
	return flag
}

// restoreMasked gives a new file the bits that the host's umask took, where the backend has modes.
func (v view) restoreMasked(name string, perm abi.Mode) {
	if st, err := v.lstat(name); err == nil && perm&^st.Mode != 0 {
		_ = v.backend.Chmod(name, volume.FileMode(st.Mode.Perm()|perm))
	}
}

// change makes a change if check, a rule of package volume, allows it.
func (g *guarded) change(check func(volume.View) error, call func(b backend) error) error {
	return g.do(func(b backend) error {
		if err := check(g.rules()); err != nil {
			return err
		}
		return call(b)
	})
}

func (g *guarded) create(name string, call func(b backend) error) error {
	return g.change(func(v volume.View) error { return volume.CheckCreate(v, name) }, call)
}

func (g *guarded) Mkdir(name string, perm abi.Mode) error {
	return g.create(name, func(b backend) error {
		err := b.Mkdir(name, volume.FileMode(perm).Perm())
		if err == nil {
			g.view.restoreMasked(name, perm&0o1777)
		}
		return err
	})
}

func (g *guarded) Symlink(target, name string) error {
	return g.create(name, func(b backend) error { return b.Symlink(target, name) })
}

func (g *guarded) Link(from, to string) error {
	return g.change(
		func(v volume.View) error { return volume.CheckLink(v, from, to) },
		func(b backend) error { return b.Link(from, to) })
}

func (g *guarded) Unlink(name string) error { return g.remove(name, false) }
func (g *guarded) Rmdir(name string) error  { return g.remove(name, true) }

func (g *guarded) remove(name string, dir bool) error {
	return g.change(
		func(v volume.View) error { return volume.CheckRemove(v, name, dir) },
		func(b backend) error { return b.Remove(name) })
}

func (g *guarded) Rename(from, to string) error {
	return g.do(func(b backend) error {
		if same, err := volume.CheckRename(g.rules(), from, to); same || err != nil {
			return err
		}
		if st, err := g.view.lstat(to); err == nil && st.Mode.IsDir() { // which os.Rename will not replace
			if err := b.Remove(to); err != nil {
				return err
			}
		}
		return b.Rename(from, to)
	})
}

func (g *guarded) Chmod(name string, perm abi.Mode) error {
	return g.do(func(b backend) error {
		st, err := g.view.Lstat(name)
		if err = cmp.Or(err, volume.CheckAccess(st.Mode, 0)); err != nil {
			return err
		}
		return b.Chmod(cmp.Or(name, "."), volume.FileMode(perm))
	})
}

func (g *guarded) Chtimes(name string, atime, mtime int64) error {
	return g.do(func(b backend) error {
		st, err := g.view.Lstat(name)
		switch {
		case err != nil:
			return err
		case st.Mode.IsSymlink(): // the backend would follow it
			return abi.ENOTSUP
		}
		return b.Chtimes(cmp.Or(name, "."), newTime(atime, st.Atime), newTime(mtime, st.Mtime))
	})
}

func newTime(t, old int64) time.Time {
	if t == abi.KeepTime {
		t = old
	}
	return time.Unix(0, t)
}
