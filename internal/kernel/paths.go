package kernel

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// maxPath is Linux's PATH_MAX, which counts a final NUL.
const maxPath = 4096

func checkPath(path string) error {
	switch {
	case path == "":
		return abi.ENOENT
	case len(path) >= maxPath:
		return abi.ENAMETOOLONG
	case strings.IndexByte(path, 0) >= 0:
		return abi.EINVAL
	}
	return nil
}

// join makes path absolute. It does not clean it: ".." after a link is the tree's to resolve.
func join(dir, path string) string {
	switch {
	case path[0] == '/':
		return path
	case dir == "/":
		return dir + path
	}
	return dir + "/" + path
}

func (p *Process) absolute(path string) (string, error) {
	p.Checkpoint()
	if err := checkPath(path); err != nil {
		return "", err
	}
	return join(p.dir, path), nil
}

// errno keeps the promise that a guest gets only error numbers.
func errno(err error) error {
	switch err.(type) {
	case nil, abi.Errno:
		return err
	case *fsys.Device:
		return abi.EPERM
	}
	return abi.EIO
}

// query is a call that asks the tree about one path.
func query[T any](p *Process, path string, ask func(fsys.Tree, string) (T, error)) (answer T, err error) {
	if path, err = p.absolute(path); err == nil {
		answer, err = ask(p.kernel.config.Tree, path)
	}
	return answer, errno(err)
}

// change is a call on one path that only succeeds or fails.
func (p *Process) change(path string, do func(fsys.Tree, string) error) error {
	path, err := p.absolute(path)
	if err != nil {
		return err
	}
	return errno(do(p.kernel.config.Tree, path))
}

// changeBoth is change for two paths.
func (p *Process) changeBoth(from, to string, do func(fsys.Tree, string, string) error) error {
	from, err := p.absolute(from)
	if err != nil {
		return err
	}
	return p.change(to, func(t fsys.Tree, to string) error { return do(t, from, to) })
}

func (p *Process) stat(path string, follow bool) (abi.Stat, error) {
	return query(p, path, func(t fsys.Tree, path string) (abi.Stat, error) {
		stat, err := t.Stat(path, follow)
		if device, ok := err.(*fsys.Device); ok {
			return p.statDevice(device.Name)
		}
		return stat, err
	})
}

// Stat implements [abi.Kernel].
func (p *Process) Stat(path string) (abi.Stat, error) { return p.stat(path, true) }

// Lstat implements [abi.Kernel].
func (p *Process) Lstat(path string) (abi.Stat, error) { return p.stat(path, false) }

// ReadDir implements [abi.Kernel].
func (p *Process) ReadDir(path string, stat bool) ([]abi.DirEntry, error) {
	return query(p, path, func(t fsys.Tree, path string) ([]abi.DirEntry, error) { return t.ReadDir(path, stat) })
}

// Readlink implements [abi.Kernel].
func (p *Process) Readlink(path string) (string, error) { return query(p, path, fsys.Tree.Readlink) }

// Realpath implements [abi.Kernel].
func (p *Process) Realpath(path string) (string, error) { return query(p, path, fsys.Tree.Realpath) }

// StatFS implements [abi.Kernel].
func (p *Process) StatFS(path string) (abi.FSStat, error) { return query(p, path, fsys.Tree.StatFS) }

// Access implements [abi.Kernel].
func (p *Process) Access(path string, want abi.Access) error {
	return p.change(path, func(t fsys.Tree, path string) error {
		err := t.Access(path, want)
		if device, ok := err.(*fsys.Device); ok {
			if _, err = p.statDevice(device.Name); err == nil && want&abi.AccessExecute != 0 {
				return abi.EACCES
			}
		}
		return err
	})
}

// Mkdir implements [abi.Kernel].
func (p *Process) Mkdir(path string, perm abi.Mode) error {
	return p.change(path, func(t fsys.Tree, path string) error { return t.Mkdir(path, perm.Perm()&^p.umask) })
}

// Unlink implements [abi.Kernel].
func (p *Process) Unlink(path string) error { return p.change(path, fsys.Tree.Unlink) }

// Rmdir implements [abi.Kernel].
func (p *Process) Rmdir(path string) error { return p.change(path, fsys.Tree.Rmdir) }

// Rename implements [abi.Kernel].
func (p *Process) Rename(from, to string) error { return p.changeBoth(from, to, fsys.Tree.Rename) }

// Link implements [abi.Kernel].
func (p *Process) Link(from, to string) error { return p.changeBoth(from, to, fsys.Tree.Link) }

// Symlink implements [abi.Kernel].
func (p *Process) Symlink(target, path string) error {
	if err := checkPath(target); err != nil {
		return err
	}
	return p.change(path, func(t fsys.Tree, path string) error { return t.Symlink(target, path) })
}

// Chmod implements [abi.Kernel].
func (p *Process) Chmod(path string, perm abi.Mode) error {
	return p.change(path, func(t fsys.Tree, path string) error { return t.Chmod(path, perm.Perm()) })
}

// Chtimes implements [abi.Kernel].
func (p *Process) Chtimes(path string, atime, mtime int64, follow bool) error {
	return p.change(path, func(t fsys.Tree, path string) error { return t.Chtimes(path, atime, mtime, follow) })
}

// directory returns the real path of a directory that the process may enter.
func (p *Process) directory(path string) (string, error) { return query(p, path, Directory) }

// Directory returns the real path of a directory that a process may start in.
func Directory(tree fsys.Tree, path string) (string, error) {
	// Resolving "." inside it checks both that it is a directory and that it may be searched.
	dir, err := tree.Realpath(path + "/.")
	if err == nil && len(dir) >= maxPath {
		return "", abi.ENAMETOOLONG
	}
	return dir, errno(err)
}

// Chdir implements [abi.Kernel].
func (p *Process) Chdir(path string) error {
	dir, err := p.directory(path)
	if err == nil {
		p.dir = dir
	}
	return err
}

// Getwd implements [abi.Kernel].
func (p *Process) Getwd() string { return p.dir }

// DefaultUmask is what each run starts with.
const DefaultUmask abi.Mode = 0o022

// CurrentUmask returns the process's umask.
func (p *Process) CurrentUmask() abi.Mode { return p.umask }

// Umask implements [abi.Kernel].
func (p *Process) Umask(mask abi.Mode) abi.Mode {
	old := p.umask
	p.umask = mask & 0o777
	return old
}
