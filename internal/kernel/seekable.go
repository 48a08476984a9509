package kernel

import (
	"io"
	"math"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// storage is the bytes behind a seekable stream: a file of the tree, or a buffer.
type storage interface {
	fsys.File
	// reserve makes room, on behalf of p, for the storage to grow to size.
	reserve(p *Process, size int64)
}

// treeFile is storage whose room is the tree's concern.
type treeFile struct{ fsys.File }

func (treeFile) reserve(*Process, int64) {}

// seekable is a stream with an offset.
type seekable struct {
	storage storage
	appends bool

	mu     sync.Mutex
	offset int64
}

func (s *seekable) read(_ *Process, b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.storage.ReadAt(b, s.offset)
	s.offset += int64(n)
	return n, err
}

func (s *seekable) write(p *Process, b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.appends {
		n, end, err := s.storage.Append(b)
		if n > 0 {
			s.offset = end
		}
		return n, err
	}
	if s.offset > math.MaxInt64-int64(len(b)) {
		return 0, abi.EFBIG
	}
	s.storage.reserve(p, s.offset+int64(len(b)))
	n, err := s.storage.WriteAt(b, s.offset)
	s.offset += int64(n)
	return n, err
}

func (s *seekable) readable() <-chan struct{} { return nil }
func (s *seekable) stat() (abi.Stat, error)   { return s.storage.Stat() }
func (s *seekable) close() error              { return s.storage.Close() }

func (s *seekable) rewind(b []byte) {
	_, _ = s.seek(-int64(len(b)), io.SeekCurrent) // fails only if another process has moved back
}

func (s *seekable) seek(offset int64, whence int) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += s.offset
	case io.SeekEnd:
		stat, err := s.storage.Stat()
		if err != nil {
			return 0, err
		}
		offset += stat.Size
	default:
		return 0, abi.EINVAL
	}
	if offset < 0 { // an overflow too
		return 0, abi.EINVAL
	}
	s.offset = offset
	return offset, nil
}

// SeekTo implements [abi.Kernel].
func (p *Process) SeekTo(fd abi.FD, offset int64, whence int) (int64, error) {
	f, err := p.file(fd, 0)
	if err != nil {
		return 0, err
	}
	switch s := f.stream.(type) {
	case *seekable:
		return s.seek(offset, whence)
	case device:
		return 0, nil
	}
	return 0, abi.ESPIPE
}

// ReadAt implements [abi.Kernel].
func (p *Process) ReadAt(fd abi.FD, b []byte, offset int64) (int, error) {
	f, err := p.file(fd, abi.OpenRead)
	if err != nil {
		return 0, err
	}
	s, ok := f.stream.(*seekable)
	switch {
	case !ok:
		return 0, abi.ESPIPE
	case offset < 0 || offset > math.MaxInt64-int64(len(b)):
		return 0, abi.EINVAL
	}
	return readFull(p, s.storage, b, offset)
}

// readFull is short only at the end of the file.
func readFull(caller bulk.Caller, f fsys.File, b []byte, offset int64) (int, error) {
	total := 0
	for total < len(b) {
		caller.Checkpoint()
		n, err := f.ReadAt(b[total:min(len(b), total+maxTransfer)], offset+int64(total))
		if total += n; n == 0 || err != nil {
			return total, err
		}
	}
	return total, nil
}

// Truncate implements [abi.Kernel].
func (p *Process) Truncate(fd abi.FD, size int64) error {
	f, err := p.file(fd, 0)
	if err != nil {
		return err
	}
	s, ok := f.stream.(*seekable)
	if !ok || size < 0 || f.flags&abi.OpenWrite == 0 {
		return abi.EINVAL
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.storage.reserve(p, size)
	return s.storage.Truncate(size)
}
