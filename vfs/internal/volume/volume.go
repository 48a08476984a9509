// Package volume is the contract between the tree of mounts and what is mounted in it, with the
// rules of Linux that several kinds of volume have to apply for themselves.
package volume

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// Linux's bounds, in bytes.
const (
	MaxName = 255
	MaxPath = 4095
)

// BlockSize is the unit in which volumes without a disk report the space that a file takes.
const BlockSize = 4096

// Reader is the half of a [Volume] that changes nothing, provided Open is only asked to read.
type Reader interface {
	Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error)
	Lstat(name string) (abi.Stat, error)
	ReadDir(name string, stat bool) ([]abi.DirEntry, error)
	Readlink(name string) (string, error)
	Access(name string, want abi.Access) error
	StatFS() (abi.FSStat, error)
	Close() error
}

// Volume is one file system, safe for concurrent use. Every error is an [abi.Errno].
//
// Names are relative and clean, and the root is "". A volume never follows a symbolic link: it
// gives ELOOP for one on the way to a name, and Open, ReadDir, Access and Chmod give it for one at
// the end. The tree then resolves the path and asks again. So a file has only its true names here,
// and a rule about names can be a Volume that wraps another.
type Volume interface {
	Reader
	Mkdir(name string, perm abi.Mode) error
	Unlink(name string) error
	Rmdir(name string) error
	Rename(from, to string) error
	Link(from, to string) error
	Symlink(target, name string) error
	Chmod(name string, perm abi.Mode) error
	Chtimes(name string, atime, mtime int64) error
}

// Split parts a name into its directory and its last element.
func Split(name string) (dir, base string) {
	i := strings.LastIndexByte(name, '/')
	return name[:max(i, 0)], name[i+1:]
}

// Parent returns the directory that holds name.
func Parent(name string) string {
	dir, _ := Split(name)
	return dir
}

// Join reverses Split.
func Join(dir, base string) string {
	if dir == "" {
		return base
	}
	return dir + "/" + base
}

// Below reports whether name lies somewhere inside dir.
func Below(name, dir string) bool {
	return len(name) > len(dir) && (dir == "" || name[len(dir)] == '/' && name[:len(dir)] == dir)
}

// Blocks returns the Stat.Blocks of size bytes.
func Blocks(size int64) int64 { return (size + BlockSize - 1) / BlockSize * (BlockSize / 512) }

// ValidElement reports whether a directory can have an entry of this name.
func ValidElement(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}

// ByName orders entries by name.
func ByName(a, b abi.DirEntry) int { return strings.Compare(a.Name, b.Name) }
