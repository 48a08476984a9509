// Package transfer moves files into and out of a shell's tree, singly or as a tar. It acts as a
// script would, so the profile, the hidden paths and the quota all hold. Paths are bytes.
//
// An error of the tree comes as an [fs.PathError] around an [abi.Errno].
package transfer

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

const (
	dirPerm  = 0o755
	filePerm = 0o644
)

// change is a series of writes that can be taken back.
type change struct {
	tree fsys.Tree
	undo []func() error
}

// atomically runs write, and takes back what it did if it fails.
func atomically(tree fsys.Tree, write func(*change) error) error {
	c := &change{tree: tree}
	err := write(c)
	if err != nil {
		for _, step := range slices.Backward(c.undo) {
			_ = step() // only a job that runs beside it can make one fail
		}
	}
	return err
}

func (c *change) onUndo(step func() error) { c.undo = append(c.undo, step) }

// at names the path in an error of the tree.
func at(name string, err error) error {
	if _, device := errors.AsType[*fsys.Device](err); device {
		err = abi.ENOTSUP // devices belong to processes
	}
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "path", Path: name, Err: err}
}

func (c *change) mkdir(name string) error {
	err := c.tree.Mkdir(name, dirPerm)
	if err == nil {
		c.onUndo(func() error { return c.tree.Rmdir(name) })
	}
	return at(name, err)
}

// mkdirAll makes a directory and its parents. It follows links.
func (c *change) mkdirAll(name string) error {
	switch st, err := c.tree.Stat(name, true); {
	case err == nil && !st.Mode.IsDir():
		return at(name, abi.ENOTDIR)
	case err != abi.ENOENT:
		return at(name, err)
	}
	if err := c.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	return c.mkdir(name)
}

// create makes a file that does not exist. Its errors name the path shown.
func (c *change) create(name, shown string, perm abi.Mode, data io.Reader) error {
	f, err := c.tree.Open(name, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, perm)
	if err != nil {
		return at(shown, err)
	}
	c.onUndo(func() error { return c.tree.Unlink(name) })
	_, err = io.Copy(io.NewOffsetWriter(namedFile{f, shown}, 0), data)
	return cmp.Or(err, at(shown, f.Close()))
}

// spareName returns an unused name beside another.
func spareName(name string) string { return path.Join(path.Dir(name), ".nacre-"+rand.Text()) }

// WriteFile replaces the file at a clean absolute path in one step, and keeps its permissions. It
// follows links, and makes any directories on the way. After an error nothing has changed.
func WriteFile(tree fsys.Tree, name string, data io.Reader) error {
	return atomically(tree, func(c *change) error {
		target, perm := name, abi.Mode(filePerm)
		switch st, err := tree.Stat(name, true); {
		case err == abi.ENOENT:
		case err != nil:
			return at(name, err)
		case st.Mode.IsDir():
			return at(name, abi.EISDIR)
		default:
			target, err = tree.Realpath(name)
			if perm, err = st.Mode.Perm(), cmp.Or(err, tree.Access(name, abi.AccessWrite)); err != nil {
				return at(name, err)
			}
		}
		if err := c.mkdirAll(path.Dir(target)); err != nil {
			return err
		}
		spare := spareName(target)
		if err := c.create(spare, name, perm, data); err != nil {
			return err
		}
		return at(name, tree.Rename(spare, target))
	})
}
