//go:build unix

package guarded

import (
	"io/fs"
	"syscall"

	"github.com/nacre-sh/nacre/internal/abi"
)

const noBlock = syscall.O_NONBLOCK | syscall.O_NOCTTY

// systemIdentity copies what only the operating system knows of a file, if the file is its own.
//
//nolint:unconvert // the fields' types differ between systems
func systemIdentity(info fs.FileInfo, st *abi.Stat) bool {
	sys, ok := info.Sys().(*syscall.Stat_t)
	if ok {
		st.Dev, st.Ino = uint64(uint32(sys.Dev)), uint64(sys.Ino)
		st.Nlink, st.Blocks = uint32(sys.Nlink), int64(sys.Blocks)
	}
	return ok
}
