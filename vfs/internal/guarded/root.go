package guarded

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// OpenRoot serves a host directory through [os.Root], which keeps every call inside it even if a
// link appears after the path has been examined.
func OpenRoot(path string, dev uint64) (volume.Volume, error) {
	r, err := os.OpenRoot(path)
	if err != nil {
		return nil, volume.Errno(err)
	}
	return &guarded{view{backend: root{r}, dev: dev, host: true}, noLock{}}, nil
}

type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

type root struct{ *os.Root }

func (r root) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	return r.Root.OpenFile(name, flag|noBlock, perm)
}

// Lstat comes before every other call on a name, so it is the one to refuse what Windows misreads.
func (r root) Lstat(name string) (fs.FileInfo, error) {
	if misread(name) {
		return nil, fs.ErrInvalid
	}
	return r.Root.Lstat(name)
}

func (r root) Readlink(name string) (string, error) {
	target, err := r.Root.Readlink(name)
	return filepath.ToSlash(target), err
}

// misread reports whether the host would take part of an element for a separator, drive or stream.
func misread(name string) bool { return filepath.Separator != '/' && strings.ContainsAny(name, `\:`) }
