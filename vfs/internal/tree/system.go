package tree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// bootTime is the time of every file that the sandbox makes up.
var bootTime = time.Now().UnixNano()

// fixed is a volume that never changes: a directory of programs, an empty one, or a lone link.
type fixed struct {
	dev, ino uint64   // of the root
	programs []string // in order
	target   string   // if set, the root is a symbolic link
}

func fixedStat(dev, ino uint64, mode abi.Mode, size int) abi.Stat {
	st := abi.Stat{Dev: dev, Ino: ino, Mode: mode, Nlink: 1, Size: int64(size), Atime: bootTime, Mtime: bootTime, Ctime: bootTime}
	if mode.IsDir() {
		st.Nlink, st.Size = 2, volume.BlockSize
	}
	if !mode.IsSymlink() {
		st.Blocks = volume.Blocks(st.Size)
	}
	return st
}

// launcher is the text of a program's file, which makes a copy of that file work too.
func launcher(program string) string {
	return "#!/bin/sh\nexec '" + abi.BinDir + "/" + strings.ReplaceAll(program, "'", `'\''`) + "' \"$@\"\n"
}

func (f *fixed) Lstat(name string) (abi.Stat, error) {
	switch {
	case f.target != "" && name != "":
		return abi.Stat{}, abi.ELOOP
	case f.target != "":
		return fixedStat(f.dev, f.ino, abi.ModeSymlink|0o777, len(f.target)), nil
	case name == "":
		return fixedStat(f.dev, f.ino, abi.ModeDir|0o755, 0), nil
	}
	program, _, more := strings.Cut(name, "/")
	i, found := slices.BinarySearch(f.programs, program)
	switch {
	case !found:
		return abi.Stat{}, abi.ENOENT
	case more:
		return abi.Stat{}, abi.ENOTDIR
	}
	return fixedStat(f.dev, f.ino+1+uint64(i), abi.ModeRegular|0o755, len(launcher(program))), nil
}

func (f *fixed) Open(name string, flags abi.OpenFlags, _ abi.Mode) (fsys.File, error) {
	st, err := f.Lstat(name)
	if err = cmp.Or(err, volume.CheckOpenType(st.Mode, flags)); err != nil {
		return nil, err
	}
	return &fixedFile{st, launcher(name)}, nil
}

func (f *fixed) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	return listFixed(f, name, f.programs, stat)
}

func (f *fixed) Readlink(name string) (string, error) {
	if _, err := f.Lstat(name); err != nil || f.target != "" {
		return f.target, err
	}
	return "", abi.EINVAL
}

func (f *fixed) Access(name string, want abi.Access) error {
	st, err := f.Lstat(name)
	return cmp.Or(err, volume.CheckAccess(st.Mode, want))
}

func (*fixed) StatFS() (abi.FSStat, error) { return abi.FSStat{Type: "rootfs"}, nil }
func (*fixed) Close() error                { return nil }

func listFixed(v volume.View, dir string, names []string, stat bool) ([]abi.DirEntry, error) {
	st, err := v.Lstat(dir)
	if err = cmp.Or(err, volume.CheckDir(st.Mode)); err != nil {
		return nil, err
	}
	entries := make([]abi.DirEntry, len(names))
	for i, name := range names {
		entries[i] = describe(name, stat, func() (abi.Stat, error) { return v.Lstat(volume.Join(dir, name)) })
	}
	return entries, nil
}

// describe makes the entry of a file that is a directory if it cannot be examined.
func describe(name string, stat bool, lstat func() (abi.Stat, error)) abi.DirEntry {
	e := abi.DirEntry{Name: name, Type: abi.ModeDir}
	if st, err := lstat(); err == nil {
		e.Type = st.Mode.Type()
		if stat {
			e.Stat = new(st)
		}
	}
	return e
}

type fixedFile struct {
	stat abi.Stat
	text string
}

func (f *fixedFile) ReadAt(b []byte, offset int64) (int, error) {
	switch {
	case offset < 0:
		return 0, abi.EINVAL
	case f.stat.Mode.IsDir():
		return 0, abi.EISDIR
	}
	return copy(b, f.text[min(offset, int64(len(f.text))):]), nil
}

func (f *fixedFile) Stat() (abi.Stat, error)          { return f.stat, nil }
func (*fixedFile) WriteAt([]byte, int64) (int, error) { return 0, abi.EBADF }
func (*fixedFile) Append([]byte) (int, int64, error)  { return 0, 0, abi.EBADF }
func (*fixedFile) Truncate(int64) error               { return abi.EINVAL }
func (*fixedFile) Close() error                       { return nil }

const descriptorDir = "fd"

var (
	deviceNames     = []string{descriptorDir, "full", "null", "random", "stderr", "stdin", "stdout", "urandom", "zero"}
	descriptorNames = []string{"0", "1", "2"} // any other is there too, unlisted: the kernel knows if it is open
)

// deviceDir lists /dev.
type deviceDir struct{ dev uint64 }

func (d deviceDir) Lstat(name string) (abi.Stat, error) {
	if name == "" {
		return fixedStat(d.dev, 1, abi.ModeDir|0o755, 0), nil
	}
	first, rest, more := strings.Cut(name, "/")
	index := slices.Index(deviceNames, first)
	if first == descriptorDir {
		if !more {
			return fixedStat(d.dev, 2, abi.ModeDir|0o755, 0), nil
		}
		first, _, more = strings.Cut(rest, "/")
		fd, err := strconv.ParseUint(first, 10, 30)
		if err != nil || strconv.FormatUint(fd, 10) != first {
			return abi.Stat{}, abi.ENOENT
		}
		index = len(deviceNames) + int(fd)
	}
	switch {
	case index < 0:
		return abi.Stat{}, abi.ENOENT
	case more:
		return abi.Stat{}, abi.ENOTDIR
	}
	return fixedStat(d.dev, 2+uint64(index), abi.ModeChar|0o666, 0), nil
}

func (d deviceDir) Open(name string, _ abi.OpenFlags, _ abi.Mode) (fsys.File, error) {
	st, err := d.Lstat(name)
	if err != nil {
		return nil, err
	}
	return &fixedFile{stat: st}, nil
}

func (d deviceDir) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	if name == descriptorDir {
		return listFixed(d, name, descriptorNames, stat)
	}
	return listFixed(d, name, deviceNames, stat)
}

func (d deviceDir) Readlink(name string) (string, error) {
	_, err := d.Lstat(name)
	return "", cmp.Or(err, error(abi.EINVAL))
}

func (d deviceDir) Access(name string, want abi.Access) error {
	st, err := d.Lstat(name)
	return cmp.Or(err, volume.CheckAccess(st.Mode, want))
}

func (deviceDir) StatFS() (abi.FSStat, error) { return abi.FSStat{Type: "devtmpfs"}, nil }
func (deviceDir) Close() error                { return nil }

// devices is /dev: a read-only directory whose devices can nonetheless be written and touched.
type devices struct{ volume.ReadOnly }

func (d devices) has(name string) bool {
	st, err := d.Lstat(name)
	return err == nil && !st.Mode.IsDir()
}

func (d devices) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	if d.has(name) && !volume.Exclusive(flags) {
		return nil, &fsys.Device{Name: name}
	}
	return d.ReadOnly.Open(name, flags, perm)
}

func (d devices) Access(name string, want abi.Access) error {
	if d.has(name) {
		return d.Reader.Access(name, want)
	}
	return d.ReadOnly.Access(name, want)
}

func (d devices) Chtimes(name string, atime, mtime int64) error {
	if d.has(name) {
		return nil
	}
	return d.ReadOnly.Chtimes(name, atime, mtime)
}
