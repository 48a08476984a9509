// Package vfs describes the files that a Shell sees: the mounts that it is given, the changes that
// its overlay holds, and the way in for Go code.
//
// Besides its mounts, every Shell has /tmp and /home/agent in memory, /dev, and /usr/bin. Paths
// resolve as on Linux, and always inside the sandbox, whatever a symbolic link says.
package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/vfs/internal/guarded"
	"github.com/nacre-sh/nacre/vfs/internal/host"
	"github.com/nacre-sh/nacre/vfs/internal/tree"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Mount puts a host directory or an [afero.Fs] at a path in the sandbox. Set one of HostDir and FS.
// Mounts may nest, in any order: the deepest wins.
type Mount struct {
	// Path is the absolute path at which scripts see the files.
	Path string
	// HostDir is a directory of the host.
	HostDir string
	// FS is any afero file system. It is called by one goroutine at a time, and never closed.
	FS afero.Fs
	// ReadOnly refuses writes whatever the profile.
	ReadOnly bool
}

func init() {
	wiring.NewFiles = newFiles
	wiring.NewTree = func(wired []wiring.Mount, cfg fsys.Config) (fsys.Store, error) {
		mounts := make([]Mount, len(wired))
		for i, m := range wired {
			mounts[i] = Mount(m)
		}
		return newTree(mounts, cfg)
	}
}

func newTree(mounts []Mount, cfg fsys.Config) (fsys.Store, error) {
	opened := make([]tree.Mount, 0, len(mounts))
	for _, m := range mounts {
		next, err := m.open(opened)
		if err != nil {
			for _, earlier := range opened {
				earlier.Volume.Close()
			}
			return nil, fmt.Errorf("mount at %q: %w", m.Path, err)
		}
		opened = append(opened, next)
	}
	t, err := tree.New(opened, cfg)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (m Mount) open(earlier []tree.Mount) (opened tree.Mount, err error) {
	opened = tree.Mount{Path: path.Clean(m.Path), ReadOnly: m.ReadOnly, OnHost: m.HostDir != ""}
	dev := tree.MountDev(len(earlier))
	switch {
	case !path.IsAbs(m.Path) || strings.Contains(m.Path, "\x00"):
		err = errors.New("Path must be an absolute path, such as /workspace")
	case slices.ContainsFunc(earlier, func(e tree.Mount) bool { return e.Path == opened.Path }):
		err = errors.New("another mount has the same Path")
	case (m.HostDir == "") == (m.FS == nil):
		err = errors.New("set one of HostDir and FS")
	case m.FS != nil:
		opened.Volume, opened.InMemory, err = guarded.OpenAfero(m.FS, dev)
	default:
		if opened.Volume, err = host.Open(m.HostDir, dev); err != nil {
			err = &fs.PathError{Op: "open", Path: m.HostDir, Err: volume.HostError(err)}
		}
	}
	return opened, err
}
