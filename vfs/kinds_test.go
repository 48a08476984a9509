//go:build unix

package vfs_test

import (
	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
	"github.com/nacre-sh/nacre/vfs/internal/guarded"
	"github.com/nacre-sh/nacre/vfs/internal/tree"
)

// base is where each kind of file system is put to be tested, so that all of them see the same paths.
const base = "/home/agent"

// kind is a way to have a writable directory at base.
type kind struct {
	name string
	// open returns a tree with the files at base, and the host directory behind it, if any.
	open func(t tester, f files) (tree fsys.Store, dir string)

	noLinks bool // it has neither symbolic nor hard links
	noModes bool // it needs all its permissions on directories, and cannot set the time of a link
}

var (
	memory = kind{name: "memory", open: func(t tester, f files) (fsys.Store, string) {
		tree := newTree(t, fsys.Config{})
		f.put(t, tree, base)
		return tree, ""
	}}
	overlay = kind{name: "overlay", open: onHost(fsys.Overlay)}
	kinds   = []kind{
		memory, overlay,
		{name: "host", open: onHost(fsys.WriteThrough)},
		{name: "afero", open: onAfero(fsys.WriteThrough), noLinks: true},
		{name: "overlay on afero", open: onAfero(fsys.Overlay), noLinks: true},
		{name: "os.Root", open: onRoot, noModes: true},
	}
)

func onHost(writes fsys.Writes) func(tester, files) (fsys.Store, string) {
	return func(t tester, f files) (fsys.Store, string) {
		dir := f.onDisk(t)
		return newTree(t, fsys.Config{Writes: writes}, vfs.Mount{Path: base, HostDir: dir}), dir
	}
}

func onAfero(writes fsys.Writes) func(tester, files) (fsys.Store, string) {
	return func(t tester, f files) (fsys.Store, string) {
		mount := vfs.Mount{Path: base, FS: afero.NewMemMapFs()}
		f.put(t, newTree(t, fsys.Config{Writes: fsys.WriteThrough}, mount), base)
		return newTree(t, fsys.Config{Writes: writes}, mount), ""
	}
}

// onRoot mounts a host directory as systems other than Linux do.
func onRoot(t tester, f files) (fsys.Store, string) {
	dir := f.onDisk(t)
	v, err := guarded.OpenRoot(dir, tree.MountDev(0))
	must(t, err)
	store, err := tree.New([]tree.Mount{{Path: base, Volume: v}}, fsys.Config{Writes: fsys.WriteThrough})
	must(t, err)
	t.Cleanup(func() { store.Close() })
	return store, dir
}
