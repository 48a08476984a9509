package volume

import (
	"io/fs"

	"github.com/nacre-sh/nacre/internal/abi"
)

var modeBits = [...]struct {
	unix, mask abi.Mode
	fs         fs.FileMode
}{
	{abi.ModeDir, abi.ModeType, fs.ModeDir},
	{abi.ModeSymlink, abi.ModeType, fs.ModeSymlink},
	{abi.ModeFIFO, abi.ModeType, fs.ModeNamedPipe},
	{abi.ModeSocket, abi.ModeType, fs.ModeSocket},
	{abi.ModeBlock, abi.ModeType, fs.ModeDevice},
	{abi.ModeChar, abi.ModeType, fs.ModeDevice | fs.ModeCharDevice},
	{0o4000, 0o4000, fs.ModeSetuid},
	{0o2000, 0o2000, fs.ModeSetgid},
	{0o1000, 0o1000, fs.ModeSticky},
}

// FileMode converts a mode for package fs.
func FileMode(mode abi.Mode) fs.FileMode {
	converted := fs.FileMode(mode) & fs.ModePerm
	for _, bits := range modeBits {
		if mode&bits.mask == bits.unix {
			converted |= bits.fs
		}
	}
	return converted
}

// UnixMode reverses FileMode.
func UnixMode(mode fs.FileMode) abi.Mode {
	converted := abi.ModeRegular | abi.Mode(mode.Perm())
	for _, bits := range modeBits {
		if mode&bits.fs == bits.fs {
			converted = converted&^bits.mask | bits.unix
		}
	}
	return converted
}
