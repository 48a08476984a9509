//go:build !linux

package host

import (
	"github.com/nacre-sh/nacre/vfs/internal/guarded"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Open serves the directory at path. Its files get the device number dev if the host gives them none.
func Open(path string, dev uint64) (volume.Volume, error) { return guarded.OpenRoot(path, dev) }
