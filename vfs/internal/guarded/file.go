package guarded

import (
	"io"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/abi"
)

type file struct {
	owner *guarded
	file  afero.File
	name  string
	dir   bool
	next  int64 // the offset of the next Read, for a file that has no ReadAt
}

func (f *file) ReadAt(b []byte, offset int64) (n int, err error) {
	f.owner.lock.Lock()
	defer f.owner.leave(&err)
	switch {
	case offset < 0:
		return 0, abi.EINVAL
	case f.dir:
		return 0, abi.EISDIR
	}
	if n, err = f.file.ReadAt(b, offset); n < 0 { // as afero.FromIOFS says that there is no ReadAt
		n, err = f.readInOrder(b, offset)
	}
	if n > 0 || err == io.EOF || err != nil && f.endsBy(offset) {
		err = nil
	}
	return min(max(n, 0), len(b)), err
}

// endsBy tells the end of the file from a failure: backends differ in what they say beyond it.
func (f *file) endsBy(offset int64) bool {
	st, err := f.stat()
	return err == nil && st.Size <= offset
}

func (f *file) readInOrder(b []byte, offset int64) (int, error) {
	if offset != f.next {
		if _, err := f.file.Seek(offset, io.SeekStart); err != nil {
			return 0, abi.ESPIPE
		}
	}
	n, err := io.ReadAtLeast(f.file, b, min(len(b), 1))
	f.next = offset + int64(n)
	return n, err
}

func (f *file) WriteAt(b []byte, offset int64) (n int, err error) {
	f.owner.lock.Lock()
	defer f.owner.leave(&err)
	if offset < 0 {
		return 0, abi.EINVAL
	}
	return wrote(len(b))(f.file.WriteAt(b, offset))
}

// wrote returns a check on the results of writing size bytes.
func wrote(size int) func(int, error) (int, error) {
	return func(n int, err error) (int, error) {
		if err == nil && n != size {
			err = io.ErrShortWrite
		}
		return min(max(n, 0), size), err
	}
}

func (f *file) Append(b []byte) (n int, end int64, err error) {
	f.owner.lock.Lock()
	defer f.owner.leave(&err)
	st, err := f.stat()
	switch {
	case err != nil:
	case f.owner.view.host:
		n, err = f.file.Write(b)
	default:
		n, err = wrote(len(b))(f.file.WriteAt(b, st.Size))
	}
	return n, st.Size + int64(n), err
}

func (f *file) Truncate(size int64) error {
	if size < 0 {
		return abi.EINVAL
	}
	return f.owner.do(func(backend) error { return f.file.Truncate(size) })
}

func (f *file) Stat() (st abi.Stat, err error) {
	f.owner.lock.Lock()
	defer f.owner.leave(&err)
	return f.stat()
}

func (f *file) stat() (abi.Stat, error) {
	info, err := f.file.Stat()
	if err != nil {
		return abi.Stat{}, err
	}
	return f.owner.view.convert(f.name, info), nil
}

// Sync puts the file's bytes in lasting storage.
func (f *file) Sync() error { return f.owner.do(func(backend) error { return f.file.Sync() }) }

func (f *file) Close() error { return f.owner.do(func(backend) error { return f.file.Close() }) }
