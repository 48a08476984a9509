//go:build unix

package wasm

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// private reports whether only this user can write in dir, or put another directory in its place.
// dir is absolute and free of links.
func private(dir string) bool {
	user := os.Geteuid()
	if owner, mode, ok := ownerAndMode(dir); !ok || owner != user || mode&0o022 != 0 {
		return false
	}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		owner, mode, ok := ownerAndMode(parent)
		if !ok || owner != user && owner != 0 || mode&0o002 != 0 && mode&fs.ModeSticky == 0 {
			return false
		}
	}
	return true
}

func ownerAndMode(path string) (owner int, mode fs.FileMode, ok bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, 0, false
	}
	return int(info.Sys().(*syscall.Stat_t).Uid), info.Mode(), true
}
