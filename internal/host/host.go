// Package host is the contract between package interp and package hostexec: the description of a
// host program to run. It lives apart so that hostexec adds no type to the public API.
package host

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/policy"
)

// Backend is a means of confining programs.
type Backend string

// The back ends.
const (
	Unconfined Backend = "none"
	Bubblewrap Backend = "bubblewrap"
	Landlock   Backend = "landlock"
)

// Command is a host program to run. Its arguments and directory are spelled as in the sandbox.
type Command struct {
	Path      string // absolute, on the host
	Args, Env []string
	Dir       string
	// Umask is nil to leave the caller's own.
	Umask *abi.Mode

	Backend Backend
	// Mounts are the shell's directories. Extra are further files, which keep their host paths.
	Mounts, Extra Mounts
	// Hidden are paths in the mounts that exist and are to be covered, under Bubblewrap. Pinned are
	// directories that must not be renamed, since that would uncover one, or a read-only mount.
	Hidden, Pinned []string
	Network        bool
	Limits         policy.ProcessLimits

	// Streams are the program's descriptors, by number. The zero Stream is closed.
	Streams []Stream
	// Terminal is the size of the terminal, if a Stream is on one.
	Terminal Size
}

// Size is the size of a terminal.
type Size struct{ Rows, Columns uint16 }

// Stream is one of a program's descriptors. Set one of Null, Input and Output. Streams that are
// equal share a pipe, and so keep their bytes in order.
type Stream struct {
	Null  bool
	Input Input
	// A Write that fails closes the pipe, unless with abi.EINTR, which says that the program is
	// being stopped.
	Output io.Writer
	// Terminal puts the stream on a pseudo-terminal.
	Terminal bool
}

// Input is a reader that others read on from once the program has ended.
type Input interface {
	io.Reader
	// Interrupt makes a Read that is blocked, and every later one, fail.
	Interrupt()
	// Unread gives back what was read for the program and not read by it.
	Unread(b []byte)
}

// Signalled is the cause of a context's end that names the signal which a program gets first.
type Signalled abi.Signal

func (s Signalled) Error() string { return "signal " + abi.Signal(s).String() }

// Abandoned is the cause of a context's end when the Shell of a detached program is closing.
// An unconfined program is then left running.
type Abandoned struct{}

func (Abandoned) Error() string { return "the shell was closed" }

// Mount is a host file or directory and where the sandbox has it. A Mount without a HostPath is
// one that no host program can see.
type Mount struct {
	Path, HostPath string
	Writable       bool
}

// Mounts is a set of mounts, in which the deepest wins.
type Mounts []Mount

// Find returns the mount that holds a sandbox path, or nil.
func (ms Mounts) Find(path string) *Mount {
	var found *Mount
	for i, m := range ms {
		if Within(path, m.Path) && (found == nil || len(m.Path) > len(found.Path)) {
			found = &ms[i]
		}
	}
	return found
}

// HostPath returns where the host has a sandbox path, and whether it has.
func (ms Mounts) HostPath(path string) (string, bool) {
	m := ms.Find(path)
	if m == nil || m.HostPath == "" {
		return path, false
	}
	return strings.TrimSuffix(m.HostPath, "/") + path[len(strings.TrimSuffix(m.Path, "/")):], true
}

// Within reports whether path is dir or lies below it, going by their text alone.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" && path != "" || strings.HasPrefix(rest, "/"))
}

// RealPath returns a host path with its links resolved, or as it is if it does not exist.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// LoginShell is the absolute path of a user's shell.
type LoginShell string
