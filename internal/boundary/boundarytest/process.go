// Package boundarytest provides a process for tests of what lies between a guest and the kernel.
package boundarytest

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Process logs each kernel call and gives it a fixed answer. It has no effect on anything.
type Process struct {
	Begin abi.Start
	// Err is returned, with empty results, by every call that can fail, except a write to Stdout.
	Err error
	// Limit is the charge above which the process is killed. Zero means none.
	Limit int64
	// OnOutput, if set, is called at each write to Stdout.
	OnOutput func()

	Log     strings.Builder
	Stdout  bytes.Buffer
	Charged int64

	done chan struct{}
	kill sync.Once
}

// New returns a process with the given arguments.
func New(args ...string) *Process {
	return &Process{Begin: abi.Start{Args: args}, done: make(chan struct{})}
}

// Stop makes the process's next checkpoint end its goroutine.
func (p *Process) Stop() { p.kill.Do(func() { close(p.done) }) }

func (p *Process) log(call string, args ...any) error {
	fmt.Fprintf(&p.Log, "%s%+v\n", call, args)
	return p.Err
}

func answer[T any](value T, err error) (T, error) {
	if err != nil {
		return *new(T), err
	}
	return value, nil
}

func (p *Process) descriptor(fd abi.FD) abi.FD {
	if p.Err != nil {
		return abi.NoFD
	}
	return fd
}

var stat = abi.Stat{Dev: 1 << 63, Ino: 2, Mode: abi.ModeDir | 0o755, Nlink: 4, Size: 5 << 32, Blocks: 6, Atime: -7, Mtime: 8, Ctime: 9}

//revive:disable:exported The rest implements boundary.Process.

func (p *Process) Start() *abi.Start { return &p.Begin }

func (*Process) AwaitProcessor() {}

func (p *Process) AwaitModule(ready <-chan struct{}) {
	select {
	case <-ready:
	case <-p.done:
		runtime.Goexit()
	}
}

func (p *Process) Checkpoint() {
	select {
	case <-p.done:
		runtime.Goexit()
	default:
	}
}

func (p *Process) Charge(bytes int64) {
	if p.Limit > 0 && p.Charged+bytes > p.Limit {
		p.Stop()
		runtime.Goexit()
	}
	p.Charged += bytes
}

func (p *Process) Open(path string, flags abi.OpenFlags, perm abi.Mode) (abi.FD, error) {
	return p.descriptor(1024), p.log("Open", path, flags, perm)
}

func (p *Process) Read(fd abi.FD, b []byte) (int, error) {
	return answer(copy(b, "read"), p.log("Read", fd, len(b)))
}

func (p *Process) ReadAt(fd abi.FD, b []byte, offset int64) (int, error) {
	return answer(copy(b, "at"), p.log("ReadAt", fd, len(b), offset))
}

func (p *Process) Write(fd abi.FD, b []byte) (int, error) {
	if fd != abi.Stdout {
		return len(b) / 2, p.log("Write", fd, b)
	}
	if p.OnOutput != nil {
		p.OnOutput()
	}
	return p.Stdout.Write(b)
}

func (p *Process) SeekTo(fd abi.FD, offset int64, whence int) (int64, error) {
	return answer[int64](1<<50, p.log("SeekTo", fd, offset, whence))
}

func (p *Process) Copy(dst, src abi.FD, limit int64) (int64, bool, error) {
	return 1 << 40, p.Err != nil, p.log("Copy", dst, src, limit)
}

func (p *Process) Poll(fd abi.FD, timeout time.Duration) (bool, error) {
	return answer(true, p.log("Poll", fd, timeout))
}

func (p *Process) Pipe() (r, w abi.FD, err error) {
	return p.descriptor(1025), p.descriptor(1026), p.log("Pipe")
}

func (p *Process) ReadDir(path string, withStat bool) ([]abi.DirEntry, error) {
	entries := []abi.DirEntry{{Name: "first", Type: abi.ModeDir}, {Name: "\xff\n", Type: abi.ModeSymlink}}
	if withStat {
		entries[0].Stat = &stat
	}
	return answer(entries, p.log("ReadDir", path, withStat))
}

func (p *Process) StatFS(path string) (abi.FSStat, error) {
	s := abi.FSStat{MountPoint: "/m", Type: "t", Bytes: 1, FreeBytes: 2, Entries: 3, FreeEntries: 4, ReadOnly: true}
	return answer(s, p.log("StatFS", path))
}

func (p *Process) Chtimes(path string, atime, mtime int64, follow bool) error {
	return p.log("Chtimes", path, atime, mtime, follow)
}

func (p *Process) Umask(mask abi.Mode) abi.Mode {
	_ = p.log("Umask", mask)
	return 0o77
}

func (p *Process) LookPath(name, searchPath string) (string, error) {
	return answer("/found", p.log("LookPath", name, searchPath))
}

func (p *Process) Wait(pid abi.PID, flags abi.WaitFlags) (abi.PID, abi.Status, error) {
	if err := p.log("Wait", pid, flags); err != nil {
		return 0, abi.Status{}, err
	}
	return 1<<31 - 1, abi.Status{Code: 143, Signal: abi.SIGTERM}, nil
}

func (p *Process) HandleSignal(sig abi.Signal, action abi.SignalAction) error {
	return p.log("HandleSignal", sig, action)
}

func (p *Process) ListProcesses() []abi.ProcessInfo {
	return []abi.ProcessInfo{{PID: 1, Parent: 2, Group: 3, Args: []string{"a", "b"}, Age: 4, Memory: 5}, {PID: 6}}
}

func (p *Process) Close(fd abi.FD) error                { return p.log("Close", fd) }
func (p *Process) Truncate(fd abi.FD, size int64) error { return p.log("Truncate", fd, size) }
func (p *Process) Fstat(fd abi.FD) (abi.Stat, error)    { return answer(stat, p.log("Fstat", fd)) }
func (p *Process) Buffer() (abi.FD, error)              { return p.descriptor(1027), p.log("Buffer") }
func (p *Process) Dup(fd abi.FD) (abi.FD, error)        { return p.descriptor(1028), p.log("Dup", fd) }
func (p *Process) Dup2(fd, target abi.FD) error         { return p.log("Dup2", fd, target) }
func (p *Process) Stat(path string) (abi.Stat, error)   { return answer(stat, p.log("Stat", path)) }
func (p *Process) Lstat(path string) (abi.Stat, error)  { return answer(stat, p.log("Lstat", path)) }
func (p *Process) Readlink(path string) (string, error) {
	return answer("target", p.log("Readlink", path))
}
func (p *Process) Realpath(path string) (string, error) {
	return answer("/real", p.log("Realpath", path))
}
func (p *Process) ReadDirs(paths []string) ([][]abi.DirEntry, error) {
	entries := []abi.DirEntry{{Name: "odd", Type: abi.ModeDir, Stat: &abi.Stat{Mode: abi.ModeDir, Size: 7}}}
	return answer([][]abi.DirEntry{entries, {}, entries}, p.log("ReadDirs", paths))
}
func (p *Process) Sift(paths []string, needles []byte) ([]bool, error) {
	return answer([]bool{true, false}, p.log("Sift", paths, needles))
}
func (p *Process) Access(path string, want abi.Access) error { return p.log("Access", path, want) }
func (p *Process) Mkdir(path string, perm abi.Mode) error    { return p.log("Mkdir", path, perm) }
func (p *Process) Unlink(path string) error                  { return p.log("Unlink", path) }
func (p *Process) Rmdir(path string) error                   { return p.log("Rmdir", path) }
func (p *Process) Rename(from, to string) error              { return p.log("Rename", from, to) }
func (p *Process) Link(from, to string) error                { return p.log("Link", from, to) }
func (p *Process) Symlink(target, path string) error         { return p.log("Symlink", target, path) }
func (p *Process) Chmod(path string, perm abi.Mode) error    { return p.log("Chmod", path, perm) }
func (p *Process) Chdir(path string) error                   { return p.log("Chdir", path) }
func (p *Process) Getwd() string                             { return "/work" }
func (p *Process) Spawn(cmd *abi.Command) (abi.PID, error) {
	return answer[abi.PID](9, p.log("Spawn", *cmd))
}
func (p *Process) Exec(cmd *abi.Command) error            { return p.log("Exec", *cmd) }
func (p *Process) Kill(pid abi.PID, sig abi.Signal) error { return p.log("Kill", pid, sig) }
func (p *Process) Detach(pid abi.PID) error               { return p.log("Detach", pid) }
func (p *Process) BeginBuiltin(args []string) error       { return p.log("BeginBuiltin", args) }
func (p *Process) EndBuiltin(status int)                  { _ = p.log("EndBuiltin", status) }
func (p *Process) TakeSignals() abi.SignalSet             { return 1<<31 | 4 }
func (p *Process) Sleep(d time.Duration) error            { return p.log("Sleep", d) }
func (p *Process) Random(b []byte)                        { copy(b, "random") }
func (p *Process) ReportUnsupported(message string)       { _ = p.log("ReportUnsupported", message) }
func (p *Process) SaveState(state []byte) error           { return p.log("SaveState", state) }
