package hostexec

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// auditArch is how seccomp names the system calls of this build. It is zero for an architecture that
// the filter does not know, such as one with socketcall, whose arguments a filter cannot see.
var auditArch = map[string]uint32{
	"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64,
}[runtime.GOARCH]

// sockets says which sockets a program may make.
type sockets uint8

const (
	pairedSockets sockets = iota // socketpair, and netlink
	localSockets                 // those, and any Unix socket
	allSockets
)

// filterCalls denies the thread, and what it starts, the system calls that get round Landlock:
//
//   - Sockets. Its rules pass over multipath TCP, SCTP and TCP Fast Open, and in older versions
//     over UDP and Unix sockets.
//   - Tracing. It lets a program trace a thread in the same confinement, and for an instant the
//     one that started it is such a thread, with all of the embedder's memory.
func filterCalls(allowed sockets) error {
	const (
		// These are offsets in struct seccomp_data, on a little-endian machine.
		number, arch, firstArgument = 0, 4, 16
		x32Calls                    = 0x40000000

		allow, deny, kill = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES), unix.SECCOMP_RET_KILL_PROCESS
	)
	var f filter
	f.load(arch)
	f.endUnless(auditArch, kill) // the calls of another architecture have other numbers
	f.load(number)
	f.endIf(unix.BPF_JGE, x32Calls, deny)
	for _, call := range [...]uint32{
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD, unix.SYS_PERF_EVENT_OPEN,
	} {
		f.endIf(unix.BPF_JEQ, call, deny)
	}
	if allowed != allSockets {
		f.endIf(unix.BPF_JEQ, unix.SYS_IO_URING_SETUP, deny) // a ring can make sockets too
		f.endUnless(unix.SYS_SOCKET, allow)
		f.load(firstArgument)
		if allowed == localSockets {
			f.endIf(unix.BPF_JEQ, unix.AF_UNIX, allow)
		}
		f.endUnless(unix.AF_NETLINK, deny)
	}
	f.end(allow)

	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("seccomp: %w", errno)
	}
	return nil
}

// filter is a program in classic BPF, which tests the word that it last loaded.
type filter []unix.SockFilter

func (f *filter) load(offset uint32) {
	*f = append(*f, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset})
}

func (f *filter) end(verdict uint32) {
	*f = append(*f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: verdict})
}

func (f *filter) endIf(test uint16, value, verdict uint32) {
	*f = append(*f, unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: 1})
	f.end(verdict)
}

func (f *filter) endUnless(value, verdict uint32) {
	*f = append(*f, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: 1})
	f.end(verdict)
}
