package sys

import (
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
)

// kernel implements [abi.Kernel] by calling the host.
type kernel struct{}

func (kernel) Open(path string, flags abi.OpenFlags, perm abi.Mode) (abi.FD, error) {
	return descriptor(call(abi.CallOpen, int64(flags), int64(perm), asBytes(path), nil))
}

func (kernel) Close(fd abi.FD) error { return failure(call(abi.CallClose, int64(fd), 0, nil, nil)) }

func (kernel) Read(fd abi.FD, b []byte) (int, error) {
	return split[int](call(abi.CallRead, int64(fd), 0, b, nil))
}

func (kernel) ReadAt(fd abi.FD, b []byte, offset int64) (int, error) {
	return split[int](call(abi.CallReadAt, int64(fd), offset, b, nil))
}

func (kernel) Write(fd abi.FD, b []byte) (int, error) {
	var n int
	err := failure(call(abi.CallWrite, int64(fd), 0, b, memoryOf(&n)))
	return n, err
}

func (kernel) SeekTo(fd abi.FD, offset int64, whence int) (int64, error) {
	return split[int64](call(abi.CallSeek, int64(fd), offset, []byte{byte(whence)}, nil))
}

func (kernel) Truncate(fd abi.FD, size int64) error {
	return failure(call(abi.CallTruncate, int64(fd), size, nil, nil))
}

func (kernel) Fstat(fd abi.FD) (s abi.Stat, err error) {
	err = failure(call(abi.CallFstat, int64(fd), 0, nil, memoryOf(&s)))
	return s, err
}

func (kernel) Copy(dst, src abi.FD, limit int64) (int64, bool, error) {
	var out struct {
		n       int64
		reading bool
	}
	err := failure(call(abi.CallCopy, int64(dst)<<32|int64(uint32(src)), limit, nil, memoryOf(&out)))
	return out.n, out.reading, err
}

func (kernel) Poll(fd abi.FD, timeout time.Duration) (bool, error) {
	result := call(abi.CallPoll, int64(fd), int64(timeout), nil, nil)
	return result > 0, failure(result)
}

func (kernel) Pipe() (r, w abi.FD, err error) {
	result := call(abi.CallPipe, 0, 0, nil, nil)
	if result < 0 {
		return abi.NoFD, abi.NoFD, failure(result)
	}
	return abi.FD(result >> 32), abi.FD(result), nil
}

func (kernel) Buffer() (abi.FD, error) { return descriptor(call(abi.CallBuffer, 0, 0, nil, nil)) }

func (kernel) Dup(fd abi.FD) (abi.FD, error) {
	return descriptor(call(abi.CallDup, int64(fd), 0, nil, nil))
}

func (kernel) Dup2(fd, target abi.FD) error {
	return failure(call(abi.CallDup2, int64(fd), int64(target), nil, nil))
}

func (kernel) Stat(path string) (s abi.Stat, err error) {
	err = failure(call(abi.CallStat, 0, 0, asBytes(path), memoryOf(&s)))
	return s, err
}

func (kernel) Lstat(path string) (s abi.Stat, err error) {
	err = failure(call(abi.CallLstat, 0, 0, asBytes(path), memoryOf(&s)))
	return s, err
}

func (kernel) ReadDir(path string, stat bool) ([]abi.DirEntry, error) {
	var x int64
	if stat {
		x = 1
	}
	result := call(abi.CallReadDir, x, 0, asBytes(path), nil)
	if result < 0 {
		return nil, failure(result)
	}
	entries, _ := directory(take(result), stat)
	return entries, nil
}

func (kernel) Readlink(path string) (string, error) {
	return text(call(abi.CallReadlink, 0, 0, asBytes(path), nil))
}

func (kernel) Realpath(path string) (string, error) {
	return text(call(abi.CallRealpath, 0, 0, asBytes(path), nil))
}

func (kernel) Access(path string, want abi.Access) error {
	return failure(call(abi.CallAccess, int64(want), 0, asBytes(path), nil))
}

func (kernel) StatFS(path string) (abi.FSStat, error) {
	result := call(abi.CallStatFS, 0, 0, asBytes(path), nil)
	if result < 0 {
		return abi.FSStat{}, failure(result)
	}
	return abi.DecodeFSStat(wire.NewDecoder(take(result))), nil
}

func batch(c abi.Call, paths []string, q []byte) int64 {
	e := wire.Encoder{Buf: commandBuffer[:0]}
	e.Strings(paths)
	return call(c, 0, 0, e.Buf, q)
}

func (kernel) ReadDirs(paths []string) ([][]abi.DirEntry, error) {
	result := batch(abi.CallReadDirs, paths, nil)
	if result < 0 {
		return nil, failure(result)
	}
	lists, reply := make([][]abi.DirEntry, len(paths)), take(result)
	for i := range lists {
		lists[i], reply = directory(reply, true)
	}
	return lists, nil
}

func (kernel) Sift(paths []string, needles []byte) ([]bool, error) {
	result := batch(abi.CallSift, paths, needles)
	if result < 0 {
		return nil, failure(result)
	}
	lacking := make([]bool, result)
	for i, c := range take(result) {
		lacking[i] = c != 0
	}
	return lacking, nil
}

func (kernel) Mkdir(path string, perm abi.Mode) error {
	return failure(call(abi.CallMkdir, 0, int64(perm), asBytes(path), nil))
}

func (kernel) Unlink(path string) error {
	return failure(call(abi.CallUnlink, 0, 0, asBytes(path), nil))
}
func (kernel) Rmdir(path string) error { return failure(call(abi.CallRmdir, 0, 0, asBytes(path), nil)) }

func (kernel) Rename(from, to string) error {
	return failure(call(abi.CallRename, 0, 0, asBytes(from), asBytes(to)))
}

func (kernel) Link(from, to string) error {
	return failure(call(abi.CallLink, 0, 0, asBytes(from), asBytes(to)))
}

func (kernel) Symlink(target, path string) error {
	return failure(call(abi.CallSymlink, 0, 0, asBytes(target), asBytes(path)))
}

func (kernel) Chmod(path string, perm abi.Mode) error {
	return failure(call(abi.CallChmod, 0, int64(perm), asBytes(path), nil))
}

func (kernel) Chtimes(path string, atime, mtime int64, follow bool) error {
	var q []byte
	if follow {
		q = []byte{1}
	}
	return failure(call(abi.CallChtimes, atime, mtime, asBytes(path), q))
}

func (kernel) Chdir(path string) error { return failure(call(abi.CallChdir, 0, 0, asBytes(path), nil)) }
func (kernel) Getwd() string           { return asString(take(call(abi.CallGetwd, 0, 0, nil, nil))) }

func (kernel) Umask(mask abi.Mode) abi.Mode {
	return abi.Mode(call(abi.CallUmask, 0, int64(mask), nil, nil))
}

func (kernel) LookPath(name, searchPath string) (string, error) {
	return text(call(abi.CallLookPath, 0, 0, asBytes(name), asBytes(searchPath)))
}

// commandBuffer is reused by each Spawn, Exec and batch. It never holds more than it starts with.
var commandBuffer [8 << 10]byte

func start(c abi.Call, cmd *abi.Command) int64 {
	e := wire.Encoder{Buf: commandBuffer[:0]}
	cmd.Encode(&e)
	return call(c, 0, 0, e.Buf, cmd.Payload)
}

func (kernel) Spawn(cmd *abi.Command) (abi.PID, error) {
	return split[abi.PID](start(abi.CallSpawn, cmd))
}
func (kernel) Exec(cmd *abi.Command) error { return failure(start(abi.CallExec, cmd)) }

func (kernel) Wait(pid abi.PID, flags abi.WaitFlags) (abi.PID, abi.Status, error) {
	result, err := split[int64](call(abi.CallWait, int64(pid), int64(flags), nil, nil))
	return abi.PID(result >> 32), abi.Status{Code: int(uint16(result)), Signal: abi.Signal(result >> 16)}, err
}

func (kernel) Kill(pid abi.PID, sig abi.Signal) error {
	return failure(call(abi.CallKill, int64(pid), int64(sig), nil, nil))
}

func (kernel) HandleSignal(sig abi.Signal, action abi.SignalAction) error {
	return failure(call(abi.CallHandleSignal, int64(sig), int64(action), nil, nil))
}

func (kernel) TakeSignals() abi.SignalSet {
	return abi.SignalSet(call(abi.CallTakeSignals, 0, 0, nil, nil))
}

func (kernel) Detach(pid abi.PID) error {
	return failure(call(abi.CallDetach, int64(pid), 0, nil, nil))
}

func (kernel) BeginBuiltin(args []string) error {
	return failure(start(abi.CallBeginBuiltin, &abi.Command{Args: args}))
}

func (kernel) EndBuiltin(status int) { call(abi.CallEndBuiltin, int64(status), 0, nil, nil) }

func (kernel) ListProcesses() []abi.ProcessInfo {
	d := wire.NewDecoder(take(call(abi.CallListProcesses, 0, 0, nil, nil)))
	list := make([]abi.ProcessInfo, d.Len())
	for i := range list {
		list[i] = abi.DecodeProcessInfo(d)
	}
	return list
}

func (kernel) Sleep(d time.Duration) error {
	return failure(call(abi.CallSleep, 0, int64(d), nil, nil))
}
func (kernel) Random(b []byte) { call(abi.CallRandom, 0, 0, b, nil) }

func (kernel) ReportUnsupported(message string) {
	call(abi.CallReportUnsupported, 0, 0, asBytes(message), nil)
}

func (kernel) SaveState(state []byte) error {
	return failure(call(abi.CallSaveState, 0, 0, state, nil))
}
