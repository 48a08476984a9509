// Package fsys is the contract between the kernel and package vfs: the tree of files that a Shell
// sees. It holds no implementation, so that vfs can keep its own out of the public API.
package fsys

import "github.com/nacre-sh/nacre/internal/abi"

// Tree is a Shell's whole file system, safe for concurrent use. The kernel supplies the working
// directory and the umask; the methods otherwise match those of [abi.Paths].
//
// Paths are absolute but not clean: they may hold ".", "..", doubled and trailing slashes, and are
// resolved as Linux resolves them. Every error is an [abi.Errno], and none shows a host path.
type Tree interface {
	// Open gives a *Device error for a device, which is the kernel's to open.
	Open(path string, flags abi.OpenFlags, perm abi.Mode) (File, error)
	Stat(path string, follow bool) (abi.Stat, error)
	ReadDir(path string, stat bool) ([]abi.DirEntry, error)
	Readlink(path string) (string, error)
	Realpath(path string) (string, error)
	Access(path string, want abi.Access) error
	StatFS(path string) (abi.FSStat, error)

	Mkdir(path string, perm abi.Mode) error
	Unlink(path string) error
	Rmdir(path string) error
	Rename(from, to string) error
	Link(from, to string) error
	Symlink(target, path string) error
	Chmod(path string, perm abi.Mode) error
	Chtimes(path string, atime, mtime int64, follow bool) error

	// Close releases the tree's host descriptors and memory.
	Close() error
}

// File is an open file or directory, safe for concurrent use. The kernel keeps the offset and
// checks the access mode.
type File interface {
	// ReadAt may be short. It returns 0 and no error at the end of the file.
	ReadAt(b []byte, offset int64) (int, error)
	// WriteAt writes all of b or fails.
	WriteAt(b []byte, offset int64) (int, error)
	// Append writes at the end in one step, and returns the new end.
	Append(b []byte) (n int, end int64, err error)
	Truncate(size int64) error
	Stat() (abi.Stat, error)
	Close() error
}

// Device names an entry of /dev, by its path below /dev: "null", "stdin", "fd/63".
// The tree resolves links to it and lists it; Open and a following Stat return it as their error.
type Device struct{ Name string }

func (d *Device) Error() string { return "/dev/" + d.Name + " is a device" }
