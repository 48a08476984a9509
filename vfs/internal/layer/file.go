package layer

import (
	"math"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// file is an open file. One that was opened on the lower volume is given the inode as soon as there
// is one, so that it sees later writes as it would on Linux.
type file struct {
	layer  *Layer
	node   *inode    // nil while the file exists only below
	lower  fsys.File // set if it was opened to read while its bytes were below
	origin string
	closed bool
}

// Open implements [volume.Volume].
func (l *Layer) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	if l.lower != nil && volume.OnlyReads(flags) {
		if f, err := l.openBelow(name); f != nil || err != nil {
			return f, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	create, err := volume.CheckOpen(&l.state, name, flags)
	if err != nil {
		return nil, err
	}
	f := &file{layer: l}
	if create {
		f.node, err = l.create(name, abi.ModeRegular|perm, "")
	} else if f.node, err = l.hold(name); err == nil && flags&abi.OpenTruncate != 0 {
		err = l.truncate(f.node, 0)
	}
	if err == nil && f.node.borrowed && f.node.mode.IsRegular() && flags&abi.OpenRead != 0 {
		f.lower, err = l.openOrigin(f.node)
	}
	if err != nil {
		return nil, err
	}
	f.node.opens++
	return f, nil
}

// openBelow opens a file that has no inode. It gives nil for one that has.
func (l *Layer) openBelow(name string) (fsys.File, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	at, err := l.find(name)
	if err != nil || at.node != nil {
		return nil, err
	}
	lower, err := l.lower.Open(at.lower, abi.OpenRead, 0)
	if err != nil {
		return nil, l.lowerError(at.via, err)
	}
	f := &file{layer: l, lower: lower, origin: at.lower}
	l.readersMu.Lock()
	defer l.readersMu.Unlock()
	if l.readers == nil {
		l.readers = make(map[*file]bool)
	}
	l.readers[f] = true
	return f, nil
}

// openOrigin opens the bytes that n borrows. If they have gone, n is still there, but unreadable.
func (s *state) openOrigin(n *inode) (fsys.File, error) {
	if _, ok := s.originStat(n); !ok {
		return nil, abi.EIO
	}
	return s.lower.Open(n.origin, abi.OpenRead, 0)
}

// bindReaders gives a new inode to the files that are open on its origin.
func (s *state) bindReaders(n *inode) {
	for f := range s.readers {
		if f.origin == n.origin {
			f.node = n
			n.opens++
			delete(s.readers, f)
		}
	}
}

func (s *state) truncate(n *inode, size int64) error {
	if size < 0 || !n.mode.IsRegular() {
		return abi.EINVAL
	}
	if err := s.copyUp(n, size); err != nil {
		return err
	}
	if err := s.quota.charge(cost{bytes: size - n.content.size}); err != nil {
		return err
	}
	s.journal.note(n)
	n.content.truncate(size)
	n.modified()
	return nil
}

func (f *file) ReadAt(b []byte, offset int64) (int, error) {
	f.layer.mu.RLock()
	defer f.layer.mu.RUnlock()
	switch n := f.node; {
	case offset < 0:
		return 0, abi.EINVAL
	case n != nil && n.mode.IsDir():
		return 0, abi.EISDIR
	case n != nil && !n.borrowed:
		return n.content.ReadAt(b, offset)
	case f.lower == nil:
		return 0, abi.EBADF
	}
	return f.lower.ReadAt(b, offset)
}

// change runs a write under the lock.
func (f *file) change(write func(s *state, n *inode) error) error {
	f.layer.mu.Lock()
	defer f.layer.mu.Unlock()
	if f.closed || f.node == nil {
		return abi.EBADF
	}
	return write(&f.layer.state, f.node)
}

func (s *state) write(n *inode, b []byte, offset int64) error {
	switch {
	case offset < 0 || !n.mode.IsRegular():
		return abi.EINVAL
	case len(b) == 0:
		return nil
	case offset > math.MaxInt64-int64(len(b)):
		return abi.EFBIG
	}
	if err := s.copyUp(n, math.MaxInt64); err != nil {
		return err
	}
	if err := s.quota.charge(cost{bytes: max(offset+int64(len(b))-n.content.size, 0)}); err != nil {
		return err
	}
	s.journal.note(n)
	n.content.writeAt(b, offset)
	n.modified()
	return nil
}

func (f *file) WriteAt(b []byte, offset int64) (int, error) {
	if err := f.change(func(s *state, n *inode) error { return s.write(n, b, offset) }); err != nil {
		return 0, err
	}
	return len(b), nil
}

func (f *file) Append(b []byte) (count int, end int64, err error) {
	err = f.change(func(s *state, n *inode) error {
		if err := s.copyUp(n, math.MaxInt64); err != nil {
			return err
		}
		end = n.content.size + int64(len(b))
		return s.write(n, b, n.content.size)
	})
	if err != nil {
		return 0, 0, err
	}
	return len(b), end, nil
}

func (f *file) Truncate(size int64) error {
	return f.change(func(s *state, n *inode) error { return s.truncate(n, size) })
}

func (f *file) Stat() (abi.Stat, error) {
	f.layer.mu.RLock()
	defer f.layer.mu.RUnlock()
	if f.node != nil {
		return f.layer.stat(f.node), nil
	}
	st, err := f.lower.Stat()
	f.layer.identify(&st)
	return st, err
}

func (f *file) Close() error {
	if !f.stopReading() {
		err := f.change(func(s *state, n *inode) error {
			f.closed = true
			n.opens--
			s.release(n)
			return nil
		})
		if err != nil || f.lower == nil {
			return err
		}
	}
	return f.lower.Close()
}

// stopReading reports whether the file was still without an inode, and makes sure that it stays so.
func (f *file) stopReading() bool {
	l := f.layer
	l.mu.RLock()
	defer l.mu.RUnlock()
	l.readersMu.Lock()
	defer l.readersMu.Unlock()
	delete(l.readers, f)
	return f.node == nil
}
