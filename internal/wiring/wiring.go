// Package wiring is how package interp calls into builtins, vfs and hostexec. Those lie outside
// internal/, where an exported function would be public for good, so each sets its entries here
// when it is initialised. A caller imports the package that it needs, if only as _.
package wiring

import (
	"context"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/host"
)

// Builtins returns the utilities' modules, the everyday one first. Package builtins sets it.
var Builtins func() []*guest.Module

// Package vfs sets these.
var (
	// NewTree builds the tree of a Shell.
	NewTree func(mounts []Mount, cfg fsys.Config) (fsys.Store, error)
	// NewFiles returns a tree as a vfs.Files, in which relative names start at dir.
	NewFiles func(tree fsys.Tree, dir string) Files
)

// Package hostexec sets these.
var (
	// RunProgram runs a host program to its end, and returns its status as a shell shows it: 128+n
	// after signal n. When ctx ends the program's group gets SIGTERM, and a second later SIGKILL.
	// An error means that the program did not start.
	RunProgram func(ctx context.Context, c *host.Command) (status int, err error)
	// ProbeBackend reports why a back end cannot be used here, or nil if it can. It tries each only once.
	ProbeBackend func(backend host.Backend) error
	// LoginEnv returns what a shell exports after its interactive start-up files, as NAME=value.
	LoginEnv func(ctx context.Context, shell host.LoginShell) ([]string, error)
)

// Mount is vfs.Mount. Each converts to the other, so the compiler keeps them alike.
type Mount struct {
	Path     string
	HostDir  string
	FS       afero.Fs
	ReadOnly bool
}

// Files is vfs.Files.
type Files interface {
	afero.Fs
	afero.Symlinker
}
