// Package direct lets Go code use a Shell's files, through afero's interfaces.
package direct

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// umask is the one that a script starts with.
const umask = 0o022

// FS is an [afero.Fs] and an [afero.Symlinker]. Its errors are like those of package os.
type FS struct {
	Tree fsys.Tree
	// Dir is where relative names start.
	Dir string
}

func (f FS) path(name string) string {
	if name == "" || path.IsAbs(name) {
		return name
	}
	return f.Dir + "/" + name
}

func hostError(err error) error {
	if _, ok := errors.AsType[*fsys.Device](err); ok {
		err = abi.ENOTSUP // devices belong to processes
	}
	return volume.HostError(err)
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: hostError(err)}
}

func linkError(op, from, to string, err error) error {
	if err == nil {
		return nil
	}
	return &os.LinkError{Op: op, Old: from, New: to, Err: hostError(err)}
}

// Name implements [afero.Fs].
func (FS) Name() string { return "nacre" }

// Create implements [afero.Fs].
func (f FS) Create(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Open implements [afero.Fs].
func (f FS) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

// OpenFile implements [afero.Fs].
func (f FS) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	flags := openFlags(flag)
	opened, err := f.Tree.Open(f.path(name), flags, volume.UnixMode(perm).Perm()&^umask)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return &file{fs: f, name: name, flags: flags, file: opened}, nil
}

func openFlags(flag int) (flags abi.OpenFlags) {
	if flag&os.O_WRONLY == 0 {
		flags = abi.OpenRead
	}
	for host, sandbox := range map[int]abi.OpenFlags{
		os.O_WRONLY | os.O_RDWR: abi.OpenWrite, os.O_APPEND: abi.OpenAppend,
		os.O_CREATE: abi.OpenCreate, os.O_EXCL: abi.OpenExclusive, os.O_TRUNC: abi.OpenTruncate,
	} {
		if flag&host != 0 {
			flags |= sandbox
		}
	}
	return flags
}

// Mkdir implements [afero.Fs].
func (f FS) Mkdir(name string, perm fs.FileMode) error {
	return pathError("mkdir", name, f.Tree.Mkdir(f.path(name), volume.UnixMode(perm).Perm()&^umask))
}

// MkdirAll implements [afero.Fs].
func (f FS) MkdirAll(name string, perm fs.FileMode) error {
	err := f.Mkdir(name, perm)
	if parent := volume.Parent(strings.TrimRight(name, "/")); errors.Is(err, fs.ErrNotExist) && parent != "" {
		if err = f.MkdirAll(parent, perm); err == nil {
			err = f.Mkdir(name, perm)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		if st, statErr := f.Tree.Stat(f.path(name), true); statErr == nil {
			return pathError("mkdir", name, volume.CheckDir(st.Mode))
		}
	}
	return err
}

// Remove implements [afero.Fs].
func (f FS) Remove(name string) error {
	err := f.Tree.Unlink(f.path(name))
	if err == abi.EISDIR {
		err = f.Tree.Rmdir(f.path(name))
	}
	return pathError("remove", name, err)
}

// RemoveAll implements [afero.Fs].
func (f FS) RemoveAll(name string) error {
	if base := path.Base(name); name != "" && !volume.ValidElement(base) {
		return pathError("remove", name, abi.EINVAL)
	}
	name = strings.TrimRight(name, "/") // or a link would be followed
	st, err := f.Tree.Stat(f.path(name), false)
	if err == abi.ENOENT {
		return nil
	}
	if st.Mode.IsDir() {
		entries, _ := f.Tree.ReadDir(f.path(name), false) // if it fails, so does Remove
		for _, e := range entries {
			if err := f.RemoveAll(name + "/" + e.Name); err != nil {
				return err
			}
		}
	}
	return f.Remove(name)
}

// Rename implements [afero.Fs].
func (f FS) Rename(from, to string) error {
	return linkError("rename", from, to, f.Tree.Rename(f.path(from), f.path(to)))
}

// Stat implements [afero.Fs].
func (f FS) Stat(name string) (fs.FileInfo, error) { return f.stat("stat", name, true) }

// LstatIfPossible implements [afero.Lstater].
func (f FS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := f.stat("lstat", name, false)
	return info, true, err
}

func (f FS) stat(op, name string, follow bool) (fs.FileInfo, error) {
	st, err := f.Tree.Stat(f.path(name), follow)
	if _, device := errors.AsType[*fsys.Device](err); err != nil && !device {
		return nil, pathError(op, name, err)
	}
	return &fileInfo{path.Base(name), st}, nil
}

// Chmod implements [afero.Fs].
func (f FS) Chmod(name string, mode fs.FileMode) error {
	return pathError("chmod", name, f.Tree.Chmod(f.path(name), volume.UnixMode(mode).Perm()))
}

// Chown implements [afero.Fs]. The sandbox has one user, who cannot give a file away.
func (f FS) Chown(name string, uid, gid int) error {
	err := f.Tree.Access(f.path(name), 0)
	if err == nil && (uid != -1 && uid != abi.UserID || gid != -1 && gid != abi.UserID) {
		err = abi.EPERM
	}
	return pathError("chown", name, err)
}

// Chtimes implements [afero.Fs]. A zero time leaves that time as it is.
func (f FS) Chtimes(name string, atime, mtime time.Time) error {
	return pathError("chtimes", name, f.Tree.Chtimes(f.path(name), unixTime(atime), unixTime(mtime), true))
}

func unixTime(t time.Time) int64 {
	if t.IsZero() {
		return abi.KeepTime
	}
	return t.UnixNano()
}

// SymlinkIfPossible implements [afero.Linker].
func (f FS) SymlinkIfPossible(target, name string) error {
	return linkError("symlink", target, name, f.Tree.Symlink(target, f.path(name)))
}

// ReadlinkIfPossible implements [afero.LinkReader].
func (f FS) ReadlinkIfPossible(name string) (string, error) {
	target, err := f.Tree.Readlink(f.path(name))
	return target, pathError("readlink", name, err)
}

type fileInfo struct {
	name string
	stat abi.Stat
}

func (i *fileInfo) Name() string       { return i.name }
func (i *fileInfo) Size() int64        { return i.stat.Size }
func (i *fileInfo) Mode() fs.FileMode  { return volume.FileMode(i.stat.Mode) }
func (i *fileInfo) ModTime() time.Time { return time.Unix(0, i.stat.Mtime) }
func (i *fileInfo) IsDir() bool        { return i.stat.Mode.IsDir() }
func (*fileInfo) Sys() any             { return nil }
