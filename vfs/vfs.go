// Package vfs describes the files that a Shell sees.
package vfs

import (
	"errors"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/fsys"
)

// Mount puts a host directory or an [afero.Fs] at a path in the sandbox. Set one of HostDir and FS.
type Mount struct {
	// Path is the absolute path at which scripts see the files.
	Path string
	// HostDir is a directory of the host.
	HostDir string
	// FS is any afero file system.
	FS afero.Fs
	// ReadOnly refuses writes whatever the profile.
	ReadOnly bool
}

// NewTree builds the tree of a Shell. It is for package interp: other programs cannot name its types.
func NewTree(mounts []Mount, cfg fsys.Config) (fsys.Tree, error) {
	return nil, errors.ErrUnsupported
}
