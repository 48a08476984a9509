// Package commandtest runs a command over a few files in a map, fast enough for fuzzing. The command
// can change nothing and start nothing.
package commandtest

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

// maxOutput is how much a command may print before its pipe closes.
const maxOutput = 1 << 20

// World is all that a command can see. It starts in the root.
type World struct {
	// Files are keyed by absolute path. The directories above them exist too.
	Files map[string]string
	Stdin string
	Env   []string
	// ReadSize, unless it is zero, is the most that one read returns.
	ReadSize int
}

// Result is what a command gave.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Crashed reports whether the framework caught a panic.
func (r Result) Crashed() bool {
	return r.Status == abi.ExitLimit && strings.Contains(r.Stderr, ": internal error: ")
}

// Run runs the command args[0] of an instance, which command.Main makes.
func (w World) Run(main abi.Main, args ...string) Result {
	k := &kernel{World: w, dir: "/", open: []openFile{{data: w.Stdin, mode: abi.ModeFIFO}, {mode: abi.ModeFIFO}, {mode: abi.ModeFIFO}}}
	status := main(k, &abi.Start{Program: args[0], Args: args, Env: w.Env})
	return Result{string(k.printed[abi.Stdout]), string(k.printed[abi.Stderr]), status}
}

type kernel struct {
	abi.Kernel // nil: a call that is missing below crashes the command
	World
	dir     string
	open    []openFile
	printed [abi.Stderr + 1][]byte
}

type openFile struct {
	data   string
	mode   abi.Mode
	offset int
}

func (k *kernel) abs(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(k.dir, name)
}

func (k *kernel) find(name string) (openFile, error) {
	if name == "" {
		return openFile{}, abi.ENOENT
	}
	name = k.abs(name)
	if data, ok := k.Files[name]; ok {
		return openFile{data: data, mode: abi.ModeRegular | 0o644}, nil
	}
	prefix := strings.TrimSuffix(name, "/") + "/"
	for file := range k.Files {
		if strings.HasPrefix(file, prefix) {
			return openFile{mode: abi.ModeDir | 0o755}, nil
		}
	}
	return openFile{}, abi.ENOENT
}

func (f openFile) stat() abi.Stat {
	if f.mode == abi.ModeFIFO {
		return abi.Stat{Mode: f.mode}
	}
	return abi.Stat{Mode: f.mode, Size: int64(len(f.data))}
}

func (k *kernel) Open(name string, flags abi.OpenFlags, _ abi.Mode) (abi.FD, error) {
	f, err := k.find(name)
	if flags != abi.OpenRead {
		err = abi.EROFS
	}
	if err != nil {
		return abi.NoFD, err
	}
	k.open = append(k.open, f)
	return abi.FD(len(k.open) - 1), nil
}

func (k *kernel) Read(fd abi.FD, b []byte) (int, error) {
	if k.ReadSize > 0 {
		b = b[:min(len(b), k.ReadSize)]
	}
	n, err := k.ReadAt(fd, b, int64(k.open[fd].offset))
	k.open[fd].offset += n
	return n, err
}

func (k *kernel) ReadAt(fd abi.FD, b []byte, offset int64) (int, error) {
	f := k.open[fd]
	switch {
	case f.mode.IsDir():
		return 0, abi.EISDIR
	case offset < 0:
		return 0, abi.EINVAL
	}
	return copy(b, f.data[min(offset, int64(len(f.data))):]), nil
}

func (k *kernel) Write(fd abi.FD, b []byte) (int, error) {
	if len(k.printed[fd])+len(b) > maxOutput {
		return 0, abi.EPIPE
	}
	k.printed[fd] = append(k.printed[fd], b...)
	return len(b), nil
}

func (k *kernel) Copy(dst, src abi.FD, limit int64) (n int64, reading bool, err error) {
	b := make([]byte, len(k.open[src].data)-k.open[src].offset)
	if limit >= 0 {
		b = b[:min(limit, int64(len(b)))]
	}
	size, err := k.ReadAt(src, b, int64(k.open[src].offset))
	if err != nil {
		return 0, true, err
	}
	k.open[src].offset += size
	size, err = k.Write(dst, b)
	return int64(size), false, err
}

func (k *kernel) Stat(name string) (abi.Stat, error) {
	f, err := k.find(name)
	return f.stat(), err
}

func (k *kernel) ReadDir(name string, _ bool) (entries []abi.DirEntry, err error) {
	if _, err := k.find(name); err != nil {
		return nil, err
	}
	prefix := strings.TrimSuffix(k.abs(name), "/") + "/"
	stats := map[string]abi.Stat{}
	for file := range k.Files {
		if rest, ok := strings.CutPrefix(file, prefix); ok {
			first, _, _ := strings.Cut(rest, "/")
			stats[first], _ = k.Stat(prefix + first)
		}
	}
	for _, first := range slices.Sorted(maps.Keys(stats)) {
		entries = append(entries, abi.DirEntry{Name: first, Type: stats[first].Mode & abi.ModeType, Stat: new(stats[first])})
	}
	return entries, nil
}

func (k *kernel) Access(name string, want abi.Access) error {
	if want == abi.AccessVisible {
		return nil
	}
	_, err := k.find(name)
	return err
}

func (k *kernel) Realpath(name string) (string, error) { return k.abs(name), k.Access(name, 0) }

func (k *kernel) Chdir(name string) error {
	if f, _ := k.find(name); !f.mode.IsDir() {
		return abi.ENOTDIR
	}
	k.dir = k.abs(name)
	return nil
}

func (k *kernel) Getwd() string                          { return k.dir }
func (k *kernel) Lstat(name string) (abi.Stat, error)    { return k.Stat(name) }
func (k *kernel) Fstat(fd abi.FD) (abi.Stat, error)      { return k.open[fd].stat(), nil }
func (*kernel) Close(abi.FD) error                       { return nil }
func (*kernel) Poll(abi.FD, time.Duration) (bool, error) { return true, nil }
func (*kernel) SeekTo(abi.FD, int64, int) (int64, error) { return 0, abi.ESPIPE }
func (*kernel) Readlink(string) (string, error)          { return "", abi.EINVAL }
func (*kernel) Pipe() (r, w abi.FD, err error)           { return abi.NoFD, abi.NoFD, abi.EPERM }
func (*kernel) Mkdir(string, abi.Mode) error             { return abi.EROFS }
func (*kernel) Unlink(string) error                      { return abi.EROFS }
func (*kernel) Random([]byte)                            {}
func (*kernel) ReportUnsupported(string)                 {}

// The batch calls only save time, so a command does without them.
func (*kernel) ReadDirs([]string) ([][]abi.DirEntry, error) { return nil, abi.ENOSYS }
func (*kernel) Sift([]string, []byte) ([]bool, error)       { return nil, abi.ENOSYS }
