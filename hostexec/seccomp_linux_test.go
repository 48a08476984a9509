package hostexec

import (
	"testing"

	"golang.org/x/sys/unix"
)

// No socket is bound or connected, and the other calls name no process.
func TestTheFilterDeniesWhatLandlockMisses(t *testing.T) {
	if auditArch == 0 {
		t.Skip("there is no filter for this architecture")
	}
	socket := func(family, kind, protocol int) func() error {
		return func() error {
			fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, protocol)
			if err == nil {
				unix.Close(fd)
			}
			return err
		}
	}
	invalid := func(number uintptr) func() error {
		return func() error {
			const none = ^uintptr(0)
			_, _, errno := unix.Syscall6(number, none, none, 0, 0, 0, none)
			return errno
		}
	}
	const never = allSockets + 1
	calls := map[string]struct {
		needs sockets
		call  func() error
	}{
		"netlink":           {pairedSockets, socket(unix.AF_NETLINK, unix.SOCK_RAW, 0)},
		"socketpair":        {pairedSockets, invalid(unix.SYS_SOCKETPAIR)},
		"Unix":              {localSockets, socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)},
		"TCP":               {allSockets, socket(unix.AF_INET, unix.SOCK_STREAM, 0)},
		"multipath TCP":     {allSockets, socket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP)},
		"UDP":               {allSockets, socket(unix.AF_INET6, unix.SOCK_DGRAM, 0)},
		"io_uring_setup":    {allSockets, invalid(unix.SYS_IO_URING_SETUP)},
		"ptrace":            {never, invalid(unix.SYS_PTRACE)},
		"process_vm_readv":  {never, invalid(unix.SYS_PROCESS_VM_READV)},
		"process_vm_writev": {never, invalid(unix.SYS_PROCESS_VM_WRITEV)},
		"pidfd_getfd":       {never, invalid(unix.SYS_PIDFD_GETFD)},
		"perf_event_open":   {never, invalid(unix.SYS_PERF_EVENT_OPEN)},
	}
	for allowed := range never {
		for name, c := range calls {
			want := c.call() // on a thread with no filter
			if allowed < c.needs {
				want = unix.EACCES
			}
			var got error
			onThrowawayThread(func() {
				if got = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); got != nil {
					return
				}
				if got = filterCalls(allowed); got == nil {
					got = c.call()
				}
			})
			if got != want {
				t.Errorf("%s, with sockets %d: got %v, want %v", name, allowed, got, want)
			}
		}
	}
}
