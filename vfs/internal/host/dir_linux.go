package host

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// dir is a host directory. Every call starts from its descriptor, reaches the file or the file's
// parent by open, and from there uses only calls that follow no link.
type dir struct {
	descriptor
	open opener
}

// Open serves the directory at path. Its files keep the host's device numbers.
func Open(path string, _ uint64) (volume.Volume, error) {
	d := &dir{open: bestOpener()}
	err := retry(func() (err error) {
		d.fd, err = unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *dir) openFD(name string, flags int, perm abi.Mode) (fd int, err error) {
	err = d.use(func(root int) (err error) {
		fd, err = d.open(root, cmp.Or(name, "."), flags, perm)
		return err
	})
	return fd, err
}

// opened runs call on a descriptor for name.
func (d *dir) opened(name string, flags int, call func(fd int) error) error {
	if name == "" && flags&unix.O_PATH != 0 {
		return d.use(call)
	}
	for {
		fd, err := d.openFD(name, flags, 0)
		if err != nil {
			return err
		}
		err = call(fd)
		unix.Close(fd)
		if err != unix.EINTR {
			return volume.Errno(err)
		}
	}
}

// inParent runs call on the directory that holds name, and the last element of name.
func (d *dir) inParent(name string, call func(parent int, base string) error) error {
	parent, base := volume.Split(name)
	return d.opened(parent, unix.O_PATH|unix.O_DIRECTORY, func(fd int) error {
		return call(fd, cmp.Or(base, "."))
	})
}

func (d *dir) inParents(from, to string, call func(int, string, int, string) error) error {
	return d.inParent(from, func(fromDir int, fromBase string) error {
		return d.inParent(to, func(toDir int, toBase string) error {
			return call(fromDir, fromBase, toDir, toBase)
		})
	})
}

func (d *dir) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	if flags&abi.OpenCreate == 0 {
		perm = 0 // or openat2 objects
	} else if f, err := d.create(name, flags, perm); err != abi.EEXIST || volume.Exclusive(flags) {
		return f, err
	}
	fd, err := d.openFD(name, hostFlags(flags), perm)
	if err != nil {
		return nil, err
	}
	f := &file{descriptor{fd: fd}}
	st, err := f.Stat()
	if err = cmp.Or(err, volume.CheckOpenType(st.Mode, flags)); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// create makes a file that does not exist, and so knows that it may set the mode.
func (d *dir) create(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	fd, err := d.openFD(name, hostFlags(flags)|unix.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	restoreMasked(fd, perm)
	return &file{descriptor{fd: fd}}, nil
}

// restoreMasked gives a new file the bits that the host's umask took: the script has its own umask.
// It does its best, since some file systems have no modes.
func restoreMasked(fd int, perm abi.Mode) {
	if st, err := fstat(fd); err == nil && perm&0o777&^st.Mode != 0 {
		_ = chmodFD(fd, st.Mode.Perm()|perm&0o777)
	}
}

func hostFlags(flags abi.OpenFlags) int {
	host := unix.O_NONBLOCK | unix.O_NOCTTY // in case it proves to be a FIFO or a terminal
	switch flags & (abi.OpenRead | abi.OpenWrite) {
	case abi.OpenWrite:
		host |= unix.O_WRONLY
	case abi.OpenRead | abi.OpenWrite:
		host |= unix.O_RDWR
	}
	if flags&abi.OpenCreate != 0 {
		host |= unix.O_CREAT
	}
	if flags&abi.OpenAppend != 0 {
		host |= unix.O_APPEND
	}
	if flags&abi.OpenTruncate != 0 {
		host |= unix.O_TRUNC
	}
	return host
}

func (d *dir) Lstat(name string) (st abi.Stat, err error) {
	if name == "" || strings.Contains(name, "/") {
		err = d.opened(name, unix.O_PATH|unix.O_NOFOLLOW, func(fd int) (err error) {
			st, err = fstat(fd)
			return err
		})
		return st, err
	}
	err = d.use(func(root int) (err error) {
		st, err = lstatAt(root, name)
		return err
	})
	return st, err
}

func (d *dir) Readlink(name string) (target string, err error) {
	err = d.inParent(name, func(parent int, base string) error {
		var buf [volume.MaxPath + 1]byte
		n, err := unix.Readlinkat(parent, base, buf[:])
		target = string(buf[:max(n, 0)])
		return err
	})
	return target, err
}

func (d *dir) Access(name string, want abi.Access) error {
	return d.inParent(name, func(parent int, base string) error {
		st, err := lstatAt(parent, base)
		if err = cmp.Or(err, volume.CheckAccess(st.Mode, 0)); err != nil || want == 0 {
			return err
		}
		return unix.Faccessat(parent, base, uint32(want), unix.AT_SYMLINK_NOFOLLOW|unix.AT_EACCESS)
	})
}

func (d *dir) StatFS() (abi.FSStat, error) {
	var st unix.Statfs_t
	err := d.use(func(root int) error { return unix.Fstatfs(root, &st) })
	unit := uint64(st.Frsize)
	return abi.FSStat{
		Type:  "host",
		Bytes: int64(st.Blocks * unit), FreeBytes: int64(st.Bavail * unit),
		Entries: int64(st.Files), FreeEntries: int64(st.Ffree),
		ReadOnly: st.Flags&unix.ST_RDONLY != 0,
	}, err
}

func (d *dir) Mkdir(name string, perm abi.Mode) error {
	return d.inParent(name, func(parent int, base string) error {
		if err := unix.Mkdirat(parent, base, uint32(perm)); err != nil {
			return err
		}
		if fd, err := openElement(parent, base, unix.O_PATH|unix.O_DIRECTORY, 0); err == nil {
			restoreMasked(fd, perm)
			unix.Close(fd)
		}
		return nil
	})
}

func (d *dir) Unlink(name string) error {
	return d.inParent(name, func(parent int, base string) error { return unix.Unlinkat(parent, base, 0) })
}

func (d *dir) Rmdir(name string) error {
	return d.inParent(name, func(parent int, base string) error {
		return unix.Unlinkat(parent, base, unix.AT_REMOVEDIR)
	})
}

func (d *dir) Rename(from, to string) error { return d.inParents(from, to, unix.Renameat) }

func (d *dir) Link(from, to string) error {
	if _, err := d.Lstat(from); err != nil {
		return err // before any fault in the other path
	}
	return d.inParents(from, to, func(fromDir int, fromBase string, toDir int, toBase string) error {
		return unix.Linkat(fromDir, fromBase, toDir, toBase, 0)
	})
}

func (d *dir) Symlink(target, name string) error {
	return d.inParent(name, func(parent int, base string) error { return unix.Symlinkat(target, parent, base) })
}

func (d *dir) Chmod(name string, perm abi.Mode) error {
	return d.opened(name, unix.O_PATH|unix.O_NOFOLLOW, func(fd int) error {
		st, err := fstat(fd)
		if err = cmp.Or(err, volume.CheckAccess(st.Mode, 0)); err != nil {
			return err
		}
		return chmodFD(fd, perm)
	})
}

// chmodFD is fchmod for a descriptor that may have been opened with O_PATH.
func chmodFD(fd int, perm abi.Mode) error {
	err := unix.Fchmodat(fd, "", uint32(perm), unix.AT_EMPTY_PATH)
	if err == unix.EOPNOTSUPP || err == unix.EPERM { // before Linux 6.6, or under a filter as old
		return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), uint32(perm))
	}
	return err
}

func (d *dir) Chtimes(name string, atime, mtime int64) error {
	return d.inParent(name, func(parent int, base string) error {
		if _, err := lstatAt(parent, base); err != nil {
			return err // which utimensat overlooks if it has no time to set
		}
		times := []unix.Timespec{timespec(atime), timespec(mtime)}
		return unix.UtimesNanoAt(parent, base, times, unix.AT_SYMLINK_NOFOLLOW)
	})
}

func timespec(t int64) unix.Timespec {
	if t == abi.KeepTime {
		return unix.Timespec{Nsec: unix.UTIME_OMIT}
	}
	return unix.NsecToTimespec(t)
}
