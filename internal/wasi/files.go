package wasi

import (
	"errors"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
)

// file is what a descriptor stands for.
type file struct {
	fd      abi.FD // NoFD for a directory that was open from the start
	path    string // absolute; empty for a standard stream
	preopen string // the name under which the program finds it at the start
	flags   uint16
	listing *listing
}

const flagAppend = 1

func (s *System) lookup(fd uint32) *file {
	if uint64(fd) >= uint64(len(s.files)) {
		return nil
	}
	return s.files[fd]
}

// file returns the file that a parameter names.
func (s *System) file(r request, i int) *file {
	f := s.lookup(r.u32(i))
	if f == nil {
		panic(rejection{abi.EBADF})
	}
	return f
}

func (s *System) checkDescriptor(r request) error {
	s.file(r, 0)
	return nil
}

func (s *System) close(r request) error {
	f := s.file(r, 0)
	s.files[r.u32(0)] = nil
	return s.release(f)
}

func (s *System) release(f *file) error {
	s.setListing(f, nil)
	if f.fd == abi.NoFD {
		return nil
	}
	return s.Process.Close(f.fd)
}

func (s *System) renumber(r request) error {
	from, to := s.file(r, 0), s.file(r, 1)
	if from == to {
		return nil
	}
	s.files[r.u32(0)], s.files[r.u32(1)] = nil, from
	return s.release(to)
}

// vectors yields the buffers, empty ones aside, that parameters 1 and 2 list.
func (r request) vectors() iter.Seq[[]byte] {
	const vectorSize, maxVectors = 8, 1024
	return func(yield func([]byte) bool) {
		for v := range slices.Chunk(r.array(1, 2, vectorSize, maxVectors), vectorSize) {
			if b := r.span(le.Uint32(v), uint64(le.Uint32(v[4:]))); len(b) > 0 && !yield(b) {
				return
			}
		}
	}
}

// transfer calls move for each buffer until one falls short, and stores the total in a parameter.
func (r request) transfer(result int, move func(b []byte, done int64) (int, error)) error {
	out, done := r.at(result, 4), 0
	for b := range r.vectors() {
		if len(b) > math.MaxInt32-done {
			break
		}
		n, err := move(b, int64(done))
		if done += n; err != nil && done == 0 {
			return err
		}
		if n < len(b) {
			break
		}
	}
	le.PutUint32(out, uint32(done))
	return nil
}

func (s *System) read(r request) error {
	f := s.file(r, 0)
	return r.transfer(3, func(b []byte, done int64) (int, error) {
		if done > 0 { // one call waits only once
			if ready, err := s.Process.Poll(f.fd, 0); !ready {
				return 0, err
			}
		}
		return s.Process.Read(f.fd, b)
	})
}

func (s *System) readAt(r request) error {
	f := s.file(r, 0)
	return r.transfer(4, func(b []byte, done int64) (int, error) { return s.Process.ReadAt(f.fd, b, r.i64(3)+done) })
}

func (s *System) write(r request) error {
	if s.Console != nil {
		return r.transfer(3, func(b []byte, _ int64) (int, error) { return s.Console.Write(b) })
	}
	f := s.file(r, 0)
	err := r.transfer(3, func(b []byte, _ int64) (int, error) { return s.Process.Write(f.fd, b) })
	if errors.Is(err, abi.EPIPE) {
		return Exit(abi.ExitBrokenPipe)
	}
	return err
}

func (s *System) writeAt(r request) (err error) {
	fd := s.file(r, 0).fd
	was, err := s.Process.SeekTo(fd, 0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if _, err := s.Process.SeekTo(fd, r.i64(3), io.SeekStart); err != nil {
		return err
	}
	defer func() {
		_, restoreErr := s.Process.SeekTo(fd, was, io.SeekStart)
		err = errors.Join(err, restoreErr)
	}()
	return r.transfer(4, func(b []byte, _ int64) (int, error) { return s.Process.Write(fd, b) })
}

func (s *System) seek(r request) error {
	return s.seekTo(s.file(r, 0), r.i64(1), int(uint8(r.u32(2))), r.at(3, 8))
}

func (s *System) tell(r request) error { return s.seekTo(s.file(r, 0), 0, io.SeekCurrent, r.at(1, 8)) }

func (s *System) seekTo(f *file, offset int64, whence int, out []byte) error {
	offset, err := s.Process.SeekTo(f.fd, offset, whence)
	le.PutUint64(out, uint64(offset))
	return err
}

func (s *System) truncate(r request) error { return s.Process.Truncate(s.file(r, 0).fd, r.i64(1)) }

func (s *System) allocate(r request) error {
	f, end := s.file(r, 0), r.i64(1)+r.i64(2)
	if r.i64(1) < 0 || r.i64(2) < 0 || end < 0 {
		return abi.EINVAL
	}
	stat, err := s.stat(f)
	if err != nil || stat.Size >= end {
		return err
	}
	return s.Process.Truncate(f.fd, end)
}

func (s *System) stat(f *file) (abi.Stat, error) {
	if f.fd == abi.NoFD {
		return s.Process.Stat(f.path)
	}
	return s.Process.Fstat(f.fd)
}

func (s *System) fileStat(r request) error {
	stat, err := s.stat(s.file(r, 0))
	putStat(r.at(1, statSize), &stat)
	return err
}

// descriptorStat grants every right, and leaves it to the kernel to refuse. That also keeps C
// libraries from taking /dev/null for a terminal, which to them is a device that cannot seek.
func (s *System) descriptorStat(r request) error {
	const allRights = 1<<30 - 1
	f, out := s.file(r, 0), r.at(1, 24)
	stat, err := s.stat(f)
	clear(out)
	out[0] = fileType(stat.Mode)
	le.PutUint16(out[2:], f.flags)
	le.PutUint64(out[8:], allRights)
	le.PutUint64(out[16:], allRights)
	return err
}

func (s *System) setFlags(r request) error {
	f, flags := s.file(r, 0), uint16(r.u32(1))
	if (f.flags^flags)&flagAppend != 0 {
		return abi.ENOTSUP
	}
	f.flags = flags
	return nil
}

func (s *System) setFileTimes(r request) error {
	f := s.file(r, 0)
	if f.path == "" {
		return abi.ENOTSUP
	}
	return s.setTimes(f.path, r, 1, true)
}

func (s *System) preopen(r request) string {
	name := s.file(r, 0).preopen
	if name == "" {
		panic(rejection{abi.EBADF})
	}
	return name
}

func (s *System) preopenStat(r request) error {
	le.PutUint64(r.at(1, 8), uint64(len(s.preopen(r)))<<32)
	return nil
}

func (s *System) preopenName(r request) error {
	if name := s.preopen(r); copy(r.buffer(1), name) < len(name) {
		return abi.ENAMETOOLONG
	}
	return nil
}

const statSize = 64

func putStat(b []byte, s *abi.Stat) {
	for i, field := range [...]uint64{
		s.Dev, s.Ino, uint64(fileType(s.Mode)), uint64(s.Nlink),
		uint64(s.Size), uint64(s.Atime), uint64(s.Mtime), uint64(s.Ctime),
	} {
		le.PutUint64(b[8*i:], field)
	}
}

func fileType(m abi.Mode) byte {
	switch m.Type() {
	case abi.ModeBlock:
		return 1
	case abi.ModeChar:
		return 2
	case abi.ModeDir:
		return 3
	case abi.ModeRegular:
		return 4
	case abi.ModeSocket:
		return 6
	case abi.ModeSymlink:
		return 7
	}
	return 0
}
