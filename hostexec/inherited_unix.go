//go:build linux || darwin

package hostexec

import (
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// closingTheRest pads a program's files with nil, so that it gets no other descriptor. Those that Go
// opens close at exec, but not those that this process has inherited, and no confinement checks them.
func closingTheRest(files []*os.File) []*os.File {
	count := len(files)
	for _, fd := range openDescriptors() {
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			count = max(count, fd+1)
		}
	}
	return slices.Concat(files, make([]*os.File, count-len(files)))
}

// openDescriptors lists this process's. Where the system does not, it gives all the usual numbers.
func openDescriptors() (fds []int) {
	var names []string
	if dir, err := os.Open("/dev/fd"); err == nil {
		names, _ = dir.Readdirnames(0)
		dir.Close()
	}
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil {
			fds = append(fds, fd)
		}
	}
	if fds == nil {
		for fd := range 1024 {
			fds = append(fds, fd)
		}
	}
	return fds
}
