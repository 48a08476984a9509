package host

import (
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// descriptor is a raw descriptor that cannot be closed, and its number reused, while a call uses it.
// An os.File would do the same, at the price of several more system calls for each open.
type descriptor struct {
	mu sync.RWMutex
	fd int // -1 once closed, for which the host gives EBADF
}

func (d *descriptor) use(call func(fd int) error) error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return retry(func() error { return call(d.fd) })
}

func (d *descriptor) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := unix.Close(d.fd)
	d.fd = -1
	return volume.Errno(err)
}

// retry repeats a call that a signal cut short, and translates its error.
func retry(call func() error) error {
	for {
		if err := call(); err != unix.EINTR {
			return volume.Errno(err)
		}
	}
}

// opener opens a name below the directory root, following no symbolic link.
type opener func(root int, name string, flags int, perm abi.Mode) (int, error)

// bestOpener finds out whether an old kernel or a seccomp filter withholds openat2.
var bestOpener = sync.OnceValue(func() opener {
	fd, err := openBeneath(unix.AT_FDCWD, ".", unix.O_PATH, 0)
	if err != nil {
		return openByElement
	}
	unix.Close(fd)
	return openBeneath
})

func openBeneath(root int, name string, flags int, perm abi.Mode) (int, error) {
	return unix.Openat2(root, name, &unix.OpenHow{
		Flags:   uint64(flags | unix.O_CLOEXEC),
		Mode:    uint64(perm),
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
}

// openByElement does what openBeneath does, with one openat for each element.
func openByElement(dir int, name string, flags int, perm abi.Mode) (int, error) {
	first, rest, more := strings.Cut(name, "/")
	if !more {
		return openElement(dir, name, flags, perm)
	}
	next, err := openElement(dir, first, unix.O_PATH|unix.O_DIRECTORY, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(next)
	return openByElement(next, rest, flags, perm)
}

func openElement(dir int, name string, flags int, perm abi.Mode) (int, error) {
	fd, err := unix.Openat(dir, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, uint32(perm))
	if err == unix.ENOTDIR {
		if st, _ := lstatAt(dir, name); st.Mode.IsSymlink() {
			return -1, unix.ELOOP
		}
	}
	return fd, err
}

func lstatAt(dir int, name string) (abi.Stat, error) {
	var st unix.Stat_t
	err := unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	return convertStat(&st), err
}

func fstat(fd int) (abi.Stat, error) {
	var st unix.Stat_t
	err := unix.Fstat(fd, &st)
	return convertStat(&st), err
}

//nolint:unconvert // the fields' types differ between architectures
func convertStat(st *unix.Stat_t) abi.Stat {
	return abi.Stat{
		Dev: uint64(st.Dev), Ino: st.Ino, Mode: abi.Mode(st.Mode), Nlink: uint32(st.Nlink),
		Size: st.Size, Blocks: int64(st.Blocks),
		Atime: st.Atim.Nano(), Mtime: st.Mtim.Nano(), Ctime: st.Ctim.Nano(),
	}
}
