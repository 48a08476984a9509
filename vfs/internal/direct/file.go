package direct

import (
	"io"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// file is an [afero.File] that behaves as an [os.File] does.
type file struct {
	fs     FS
	name   string
	flags  abi.OpenFlags
	file   fsys.File
	closed atomic.Bool

	mu       sync.Mutex
	offset   int64
	listed   bool
	unlisted []fs.FileInfo // what Readdir has yet to give
}

// allows checks that the file is open, with all of flags.
func (f *file) allows(op string, flags abi.OpenFlags) error {
	switch {
	case f.closed.Load():
		return pathError(op, f.name, fs.ErrClosed)
	case f.flags&flags != flags:
		return pathError(op, f.name, abi.EBADF)
	}
	return nil
}

func (f *file) Name() string { return f.name }

func (f *file) Close() error {
	if f.closed.Swap(true) {
		return pathError("close", f.name, fs.ErrClosed)
	}
	return pathError("close", f.name, f.file.Close())
}

func (f *file) Read(b []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.ReadAt(b, f.offset)
	f.offset += int64(n)
	if n > 0 {
		err = nil
	}
	return n, err
}

func (f *file) ReadAt(b []byte, offset int64) (done int, err error) {
	if err := f.allows("read", abi.OpenRead); err != nil {
		return 0, err
	}
	for done < len(b) {
		n, err := f.file.ReadAt(b[done:], offset+int64(done))
		switch done += n; {
		case err != nil:
			return done, pathError("read", f.name, err)
		case n == 0:
			return done, io.EOF
		}
	}
	return done, nil
}

func (f *file) Write(b []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.allows("write", abi.OpenWrite|abi.OpenAppend) != nil {
		n, err := f.WriteAt(b, f.offset)
		f.offset += int64(n)
		return n, err
	}
	n, end, err := f.file.Append(b)
	if err == nil {
		f.offset = end
	}
	return n, pathError("write", f.name, err)
}

func (f *file) WriteString(s string) (int, error) { return f.Write([]byte(s)) }

func (f *file) WriteAt(b []byte, offset int64) (int, error) {
	if err := f.allows("write", abi.OpenWrite); err != nil {
		return 0, err
	}
	if f.flags&abi.OpenAppend != 0 {
		return 0, pathError("write", f.name, abi.EINVAL)
	}
	n, err := f.file.WriteAt(b, offset)
	return n, pathError("write", f.name, err)
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		offset += info.Size()
	default:
		offset = -1
	}
	if offset < 0 {
		return 0, pathError("seek", f.name, abi.EINVAL)
	}
	f.offset, f.listed = offset, f.listed && offset != 0
	return offset, nil
}

func (f *file) Truncate(size int64) error {
	if err := f.allows("truncate", abi.OpenWrite); err != nil {
		return err
	}
	return pathError("truncate", f.name, f.file.Truncate(size))
}

func (f *file) Stat() (fs.FileInfo, error) {
	if err := f.allows("stat", 0); err != nil {
		return nil, err
	}
	st, err := f.file.Stat()
	if err != nil {
		return nil, pathError("stat", f.name, err)
	}
	return &fileInfo{path.Base(f.name), st}, nil
}

func (f *file) Sync() error {
	if err := f.allows("sync", 0); err != nil {
		return err
	}
	return pathError("sync", f.name, volume.Sync(f.file))
}

func (f *file) Readdir(count int) ([]fs.FileInfo, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.list(); err != nil {
		return nil, err
	}
	n := len(f.unlisted)
	if count > 0 {
		if n = min(n, count); n == 0 {
			return nil, io.EOF
		}
	}
	infos := f.unlisted[:n:n]
	f.unlisted = f.unlisted[n:]
	return infos, nil
}

func (f *file) list() error {
	if err := f.allows("readdir", abi.OpenRead); err != nil || f.listed {
		return err
	}
	entries, err := f.fs.Tree.ReadDir(f.fs.path(f.name), true)
	f.listed, f.unlisted = err == nil, make([]fs.FileInfo, len(entries))
	for i, e := range entries {
		info := &fileInfo{e.Name, abi.Stat{Mode: e.Type}}
		if e.Stat != nil {
			info.stat = *e.Stat
		}
		f.unlisted[i] = info
	}
	return pathError("readdir", f.name, err)
}

func (f *file) Readdirnames(count int) ([]string, error) {
	infos, err := f.Readdir(count)
	names := make([]string, len(infos))
	for i, info := range infos {
		names[i] = info.Name()
	}
	return names, err
}
