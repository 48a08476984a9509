package vfs

import (
	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/vfs/internal/direct"
)

// Files is a Shell's file system, for Go code. It sees what a script sees, under the same profile,
// quota and permissions and a umask of 022, except that it cannot open the devices in /dev.
// Its errors are like those of package os, and it is safe for concurrent use, even during a run.
//
// Package afero has helpers for it, such as [afero.ReadFile], [afero.WriteFile] and [afero.Walk].
type Files interface {
	afero.Fs
	afero.Symlinker
}

func newFiles(tree fsys.Tree, dir string) wiring.Files { return direct.FS{Tree: tree, Dir: dir} }
