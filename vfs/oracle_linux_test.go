package vfs_test

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// unprivileged makes permissions count for the rest of a test, even if it runs as root.
func unprivileged(t *testing.T) {
	umask := unix.Umask(0o022)
	t.Cleanup(func() { unix.Umask(umask) })
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	runtime.LockOSThread() // never undone, so the thread ends with the test
	must(t, unix.Setfsuid(nobody))
	dir, err := os.MkdirTemp("", "vfs")
	if err != nil {
		t.Skipf("an unprivileged user has no temporary directory: %v", err)
	}
	must(t, os.Remove(dir))
	if now, _ := unix.SetfsuidRetUid(nobody); now != nobody {
		t.Skip("cannot give up root's permissions")
	}
}

// linux is the standard that the trees are held to: plain system calls, on paths that Linux resolves.
// It puts dir in the place of base. The caller sees to it that no path leads outside.
type linux struct {
	fsys.Tree
	dir string
}

func (l linux) in(path string) string {
	if rest, ok := strings.CutPrefix(path, base); ok {
		return l.dir + rest
	}
	return path
}

func (l linux) out(path string) string { return strings.Replace(path, l.dir, base, 1) }

func (l linux) Open(path string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	host := [...]int{abi.OpenRead: unix.O_RDONLY, abi.OpenWrite: unix.O_WRONLY, 3: unix.O_RDWR}[flags&3]
	for flag, bit := range map[abi.OpenFlags]int{
		abi.OpenAppend: unix.O_APPEND, abi.OpenCreate: unix.O_CREAT, abi.OpenExclusive: unix.O_EXCL,
		abi.OpenTruncate: unix.O_TRUNC, abi.OpenNoFollow: unix.O_NOFOLLOW,
	} {
		if flags&flag != 0 {
			host |= bit
		}
	}
	fd, err := unix.Open(l.in(path), host|unix.O_CLOEXEC, uint32(perm))
	return linuxFile(fd), volume.Errno(err)
}

func (l linux) Stat(path string, follow bool) (abi.Stat, error) {
	var st unix.Stat_t
	err := unix.Fstatat(unix.AT_FDCWD, l.in(path), &st, noFollowUnless(follow))
	return linuxStat(&st), volume.Errno(err)
}

func noFollowUnless(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

func linuxStat(st *unix.Stat_t) abi.Stat {
	return abi.Stat{Ino: st.Ino, Mode: abi.Mode(st.Mode), Nlink: uint32(st.Nlink), Size: st.Size, Mtime: st.Mtim.Nano()}
}

func (l linux) ReadDir(path string, _ bool) (entries []abi.DirEntry, err error) {
	found, err := os.ReadDir(l.in(path))
	for _, e := range found {
		entry := abi.DirEntry{Name: e.Name(), Type: volume.UnixMode(e.Type())}
		if st, err := l.Stat(path+"/"+e.Name(), false); err == nil {
			entry.Stat = &st
		}
		entries = append(entries, entry)
	}
	return entries, volume.Errno(err)
}

func (l linux) Readlink(path string) (string, error) {
	target, err := os.Readlink(l.in(path))
	return l.out(target), volume.Errno(err)
}

func (l linux) Realpath(path string) (string, error) {
	fd, err := unix.Open(l.in(path), unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", volume.Errno(err)
	}
	defer unix.Close(fd)
	return l.Readlink("/proc/thread-self/fd/" + strconv.Itoa(fd))
}

func (l linux) Access(path string, want abi.Access) error {
	return volume.Errno(unix.Faccessat(unix.AT_FDCWD, l.in(path), uint32(want), unix.AT_EACCESS))
}

func (l linux) Mkdir(path string, perm abi.Mode) error {
	return volume.Errno(unix.Mkdir(l.in(path), uint32(perm)))
}

func (l linux) Chmod(path string, perm abi.Mode) error {
	return volume.Errno(unix.Chmod(l.in(path), uint32(perm)))
}

func (l linux) Chtimes(path string, atime, mtime int64, follow bool) error {
	times := []unix.Timespec{unix.NsecToTimespec(atime), unix.NsecToTimespec(mtime)}
	return volume.Errno(unix.UtimesNanoAt(unix.AT_FDCWD, l.in(path), times, noFollowUnless(follow)))
}

func (l linux) Unlink(path string) error     { return volume.Errno(unix.Unlink(l.in(path))) }
func (l linux) Rmdir(path string) error      { return volume.Errno(unix.Rmdir(l.in(path))) }
func (l linux) Rename(from, to string) error { return volume.Errno(unix.Rename(l.in(from), l.in(to))) }
func (l linux) Link(from, to string) error   { return volume.Errno(unix.Link(l.in(from), l.in(to))) }
func (l linux) Symlink(from, to string) error {
	return volume.Errno(unix.Symlink(l.in(from), l.in(to)))
}

type linuxFile int

func (f linuxFile) ReadAt(b []byte, offset int64) (int, error) {
	n, err := unix.Pread(int(f), b, offset)
	return max(n, 0), volume.Errno(err)
}

func (f linuxFile) WriteAt(b []byte, offset int64) (int, error) {
	n, err := unix.Pwrite(int(f), b, offset)
	return n, volume.Errno(err)
}

func (f linuxFile) Append(b []byte) (int, int64, error) {
	n, err := unix.Write(int(f), b)
	st, _ := f.Stat()
	return n, st.Size, volume.Errno(err)
}

func (f linuxFile) Stat() (abi.Stat, error) {
	var st unix.Stat_t
	err := unix.Fstat(int(f), &st)
	return linuxStat(&st), volume.Errno(err)
}

func (f linuxFile) Truncate(size int64) error { return volume.Errno(unix.Ftruncate(int(f), size)) }
func (f linuxFile) Close() error              { return volume.Errno(unix.Close(int(f))) }
