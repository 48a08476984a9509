package host

import (
	"io"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
)

// file is an open regular file or directory.
type file struct{ descriptor }

func (f *file) ReadAt(b []byte, offset int64) (n int, err error) {
	err = f.use(func(fd int) (err error) {
		n, err = unix.Pread(fd, b, offset)
		return err
	})
	return max(n, 0), err
}

func (f *file) WriteAt(b []byte, offset int64) (n int, err error) {
	return f.writeAll(len(b), func(fd, done int) (int, error) {
		return unix.Pwrite(fd, b[done:], offset+int64(done))
	})
}

// Append relies on the file having been opened to append.
func (f *file) Append(b []byte) (n int, end int64, err error) {
	n, err = f.writeAll(len(b), func(fd, done int) (int, error) { return unix.Write(fd, b[done:]) })
	if err == nil {
		err = f.use(func(fd int) (err error) {
			end, err = unix.Seek(fd, 0, io.SeekEnd)
			return err
		})
	}
	return n, end, err
}

func (f *file) writeAll(size int, write func(fd, done int) (int, error)) (done int, err error) {
	for done < size && err == nil {
		err = f.use(func(fd int) error {
			n, err := write(fd, done)
			done += max(n, 0)
			if n == 0 && err == nil {
				return io.ErrShortWrite
			}
			return err
		})
	}
	return done, err
}

func (f *file) Truncate(size int64) error {
	return f.use(func(fd int) error { return unix.Ftruncate(fd, size) })
}

func (f *file) Stat() (st abi.Stat, err error) {
	err = f.use(func(fd int) (err error) {
		st, err = fstat(fd)
		return err
	})
	return st, err
}

// Sync puts the file's bytes on the disk.
func (f *file) Sync() error { return f.use(unix.Fsync) }
