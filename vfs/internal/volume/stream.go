package volume

import (
	"io"

	"github.com/nacre-sh/nacre/internal/fsys"
)

// Stream reads a file from its start.
type Stream struct {
	fsys.File
	offset int64
}

// Read implements [io.Reader].
func (s *Stream) Read(b []byte) (int, error) {
	n, err := s.ReadAt(b, s.offset)
	s.offset += int64(n)
	if n == 0 && err == nil && len(b) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// Sync puts a file's bytes on its disk, if it has one.
func Sync(f fsys.File) error {
	if disk, ok := f.(interface{ Sync() error }); ok {
		return disk.Sync()
	}
	return nil
}
