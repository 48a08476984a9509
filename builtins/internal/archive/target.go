package archive

import (
	"errors"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

var errOutside = errors.New("Path leads outside the target directory")

// target is a directory that an archive is unpacked into. Every path that it hands out is free of
// links up to its last component, and lies within the directory.
type target struct {
	p    *command.Proc
	root string // free of links
	// The last parent that was resolved, which holds until a link or a directory is replaced.
	parent, realParent string
	directories        []directory
}

// directory is the metadata that must wait until a directory has been filled.
type directory struct {
	path  string
	perm  abi.Mode
	mtime int64
}

func newTarget(p *command.Proc, dir string) (*target, error) {
	root, err := p.Realpath(dir + "/.")
	return &target{p: p, root: root, realParent: root}, err
}

func hasDotDot(name string) bool {
	return strings.Contains(name, "..") && slices.Contains(strings.Split(name, "/"), "..")
}

// locate returns the path for a member's name, which counts as relative even if it starts with a
// slash. With create, it makes the missing parents.
func (t *target) locate(name string, create bool) (string, error) {
	if hasDotDot(name) {
		return "", errOutside
	}
	name = strings.TrimRight(name, "/")
	cut := strings.LastIndexByte(name, '/') + 1
	if parent := name[:cut]; parent != t.parent {
		resolved := t.root
		for component := range strings.SplitSeq(parent, "/") {
			var err error
			if resolved, err = t.enter(resolved, component, create); err != nil {
				return "", err
			}
		}
		t.parent, t.realParent = parent, resolved
	}
	if base := name[cut:]; base != "" && base != "." {
		return pathname.Join(t.realParent, base), nil
	}
	return t.realParent, nil
}

func (t *target) enter(dir, name string, create bool) (string, error) {
	if name == "" || name == "." {
		return dir, nil
	}
	path := pathname.Join(dir, name)
	stat, err := t.p.Lstat(path)
	switch {
	case err == abi.ENOENT && create:
		err = t.p.Mkdir(path, 0o777)
	case err != nil, stat.Mode.IsDir():
	case !stat.Mode.IsSymlink():
		err = abi.ENOTDIR
	default:
		if path, err = t.p.Realpath(path); err == nil && !pathname.Within(path, t.root) {
			err = errOutside
		}
	}
	return path, err
}

// vacate is called before something else takes the place of what is at path.
func (t *target) vacate(path string) error {
	if t.parent, t.realParent = "", t.root; path == t.root {
		return abi.EEXIST
	}
	return nil
}

func (t *target) createFile(path string, perm abi.Mode, replace bool) (*newFile, error) {
	f, err := createFile(t.p, path, perm, false)
	if err == abi.EEXIST && replace && t.vacate(path) == nil {
		return createFile(t.p, path, perm, true)
	}
	return f, err
}

// place calls create, and again if it may replace a file or an empty directory that was in the way.
func (t *target) place(path string, replace bool, create func() error) error {
	err := create()
	if err == abi.EEXIST && replace && t.vacate(path) == nil && (t.p.Unlink(path) == nil || t.p.Rmdir(path) == nil) {
		return create()
	}
	return err
}

// makeDirectory reports whether it made one. One that is already there is no error.
func (t *target) makeDirectory(path string, replace bool) (made bool, err error) {
	if stat, err := t.p.Lstat(path); err == nil && stat.Mode.IsDir() {
		return false, nil
	}
	err = t.place(path, replace, func() error { return t.p.Mkdir(path, 0o777) })
	return err == nil, err
}

// finish gives the directories their metadata, the innermost first.
func (t *target) finish() (err error) {
	for _, dir := range slices.Backward(t.directories) {
		// A later member may have put a link in the place of one.
		if resolved, _ := t.p.Realpath(dir.path); resolved == dir.path {
			err = errors.Join(err, t.p.Chtimes(dir.path, abi.KeepTime, dir.mtime, false), t.p.Chmod(dir.path, dir.perm))
		}
	}
	t.directories = nil
	return err
}
