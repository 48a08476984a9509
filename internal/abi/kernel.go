// Package abi is the contract between the kernel and its guests: the calls a guest can make, and
// the plain data that crosses with them. It builds for the host and for wasip1, and imports
// nothing heavy, since every guest links it.
package abi

import "time"

// Main is the entry point of a guest. It runs one process and returns its exit code.
// One instance calls it many times, one process after another.
type Main func(k Kernel, start *Start) int

// Kernel is all that a process can do. Calls block, and every error is an [Errno].
// A call made by a process that has been killed does not return.
type Kernel interface {
	Descriptors
	Paths
	Processes

	// Sleep pauses the process. A caught signal ends it early with EINTR.
	Sleep(d time.Duration) error
	// Random fills b with entropy. Guests seed from it, because a reset instance repeats the
	// state of Go's own generators.
	Random(b []byte)
	// ReportUnsupported records, where the script cannot hide it, that the process met a flag or
	// feature that nacre lacks. The process prints its own message.
	ReportUnsupported(message string)
	// SaveState hands the Shell its state for the next run. Only a run's first process may call
	// it, and the state counts only if that process then ends by itself.
	SaveState(state []byte) error
}

// Descriptors are the calls on open files.
//
// New descriptors are private: they are numbered from [FirstPrivateFD] and no child inherits them.
// The numbers below that belong to scripts, come only from Dup2, and are inherited.
type Descriptors interface {
	// Open opens path, which like every path may be relative to the working directory.
	// A new file gets perm less the umask. A directory opens for reading, and Read gives EISDIR.
	Open(path string, flags OpenFlags, perm Mode) (FD, error)
	Close(fd FD) error
	// Read returns 0 and no error at the end of input.
	Read(fd FD, b []byte) (int, error)
	// ReadAt leaves the offset alone. It is short only at the end of the file.
	ReadAt(fd FD, b []byte, offset int64) (int, error)
	// Write writes all of b or fails. EPIPE stands for SIGPIPE: unless that signal is ignored, the
	// process is to end at once and in silence with [ExitBrokenPipe]. An empty write gives it too, so
	// that a process with nothing to say can learn that its reader has gone.
	Write(fd FD, b []byte) (int, error)
	// SeekTo takes whence as io.Seeker does. Pipes give ESPIPE.
	SeekTo(fd FD, offset int64, whence int) (int64, error)
	Truncate(fd FD, size int64) error
	Fstat(fd FD) (Stat, error)
	// Copy moves up to limit bytes (all, if negative) without passing them through the guest.
	// When it fails, reading tells which side did.
	Copy(dst, src FD, limit int64) (n int64, reading bool, err error)
	// Poll reports whether a Read would return within timeout.
	Poll(fd FD, timeout time.Duration) (bool, error)
	// Pipe makes a bounded pipe.
	Pipe() (r, w FD, err error)
	// Buffer makes a nameless, seekable file that is charged to the shell's memory. It never
	// blocks, so a process can fill it and read it back.
	Buffer() (FD, error)
	// Dup makes a private descriptor that shares fd's file and offset.
	Dup(fd FD) (FD, error)
	// Dup2 makes target, which must be below FirstPrivateFD, share fd's file and offset.
	Dup2(fd, target FD) error
}

// MaxBatch is the most paths in one call of Sift or ReadDirs. Those use several processors, if some are free.
const MaxBatch = 256

// Paths are the calls on names. They resolve ".." and symbolic links as Linux does.
type Paths interface {
	Stat(path string) (Stat, error)
	Lstat(path string) (Stat, error)
	// ReadDir lists a directory in its own order, without "." and "..". With stat, each entry
	// carries its Lstat.
	ReadDir(path string, stat bool) ([]DirEntry, error)
	Readlink(path string) (string, error)
	// Realpath returns the absolute path, free of links, of a file that exists.
	Realpath(path string) (string, error)
	Access(path string, want Access) error
	StatFS(path string) (FSStat, error)
	// ReadDirs is ReadDir with stat for many directories, and sorts each by name. It gives no entries
	// for one that fails, nor for the rest once it has very many: ReadDir tells about those.
	ReadDirs(paths []string) ([][]DirEntry, error)
	// Sift reads files without passing them through the guest. It tells of each whether it surely lacks
	// all of the needles, which are a bulk.Needles. That is false too of a file that cannot be read, is
	// very large, or may be UTF-16.
	Sift(paths []string, needles []byte) (lacking []bool, err error)

	Mkdir(path string, perm Mode) error
	Unlink(path string) error
	Rmdir(path string) error
	// Rename gives EXDEV between mounts.
	Rename(from, to string) error
	Link(from, to string) error
	Symlink(target, path string) error
	Chmod(path string, perm Mode) error
	// Chtimes takes Unix nanoseconds, or KeepTime.
	Chtimes(path string, atime, mtime int64, follow bool) error

	Chdir(path string) error
	// Getwd returns the working directory, free of links.
	Getwd() string
	// Umask sets the mask and returns the one before.
	Umask(mask Mode) Mode
}

// Processes are the calls that start, watch and stop processes.
type Processes interface {
	// LookPath returns the path of the program that Spawn would run for name, given $PATH.
	LookPath(name, searchPath string) (string, error)
	// Spawn starts a child. It gives ENOENT for an unknown command (exit 127 by convention) and
	// another error for one that cannot be run (126). A command that the policy refuses does
	// start, as a process that prints the reason and exits 126.
	Spawn(cmd *Command) (PID, error)
	// Exec is Spawn without a new process: when the caller returns from Main, which it is to do at
	// once, cmd takes over its number and its inheritable descriptors, and decides its status.
	Exec(cmd *Command) error
	// Wait collects a child that has ended: pid, or any child if pid is AnyChild. It gives ECHILD
	// if there is no such child, and under WaitNoHang a zero PID if none has ended.
	Wait(pid PID, flags WaitFlags) (PID, Status, error)
	// Kill signals a process, the group -pid if pid is negative, or the caller's group if it is 0.
	// Signal 0 only checks that the target exists.
	Kill(pid PID, sig Signal) error
	// HandleSignal sets what sig does to this process. Children inherit only SignalIgnore.
	HandleSignal(sig Signal, action SignalAction) error
	// TakeSignals returns and clears the caught signals.
	TakeSignals() SignalSet
	// Detach frees a process and its children from their run's deadline, if they are or become host
	// programs whose rule allows that.
	Detach(pid PID) error
	// BeginBuiltin puts a command that the process runs by itself before the policy, and EndBuiltin
	// gives its status. The shell calls them under Start.Supervised. EPERM says that the command is
	// refused and the reason has been printed: its status is ExitRefused, and it has no EndBuiltin.
	BeginBuiltin(args []string) error
	EndBuiltin(status int)
	// ListProcesses lists the shell's live processes, by number.
	ListProcesses() []ProcessInfo
}
