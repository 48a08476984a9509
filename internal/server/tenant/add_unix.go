//go:build unix

package tenant

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner sees that root, in adding a token, does not take the file from the server's user.
func keepOwner(f *os.File, old fs.FileInfo) error {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return f.Chown(int(owner.Uid), int(owner.Gid))
	}
	return nil
}

func syncDir(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
