package kernel

import (
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
)

// pageSize is the unit in which a buffer grows once it is large.
const pageSize = 1 << 20

// buffer is a nameless file in memory. Its first page grows as a slice does, since most buffers
// hold a line or two. The others come from the system and go straight back to it, so that a
// runaway's memory does not wait for Go's collector.
type buffer struct {
	owner *Run
	inode uint64
	// charged is changed only by reserve, which the seekable's lock keeps to one caller at a time.
	charged int64

	mu    sync.Mutex
	first []byte
	rest  [][]byte
	size  int64
}

// Buffer implements [abi.Kernel].
func (p *Process) Buffer() (abi.FD, error) {
	if err := p.admit(1); err != nil {
		return abi.NoFD, err
	}
	b := &buffer{owner: p.run, inode: p.kernel.newInode()}
	return p.install(&seekable{storage: b}, abi.OpenRead|abi.OpenWrite), nil
}

func (b *buffer) reserve(p *Process, size int64) {
	if size <= b.charged {
		return
	}
	room := min(max(size, 2*b.charged, 256), pageSize)
	if size > pageSize {
		room = min(size, 1<<60)/pageSize*pageSize + pageSize
	}
	p.reserve(b.owner, room-b.charged)
	b.charged = room

	b.mu.Lock()
	defer b.mu.Unlock()
	if want := int(min(room, pageSize)); want > len(b.first) {
		b.first = append(make([]byte, 0, want), b.first...)[:want]
	}
	for int64(1+len(b.rest))*pageSize < room {
		b.rest = append(b.rest, mapPage())
	}
}

// at returns the reserved bytes from offset to the end of their page.
func (b *buffer) at(offset int64) []byte {
	if offset < pageSize {
		return b.first[offset:]
	}
	return b.rest[offset/pageSize-1][offset%pageSize:]
}

func (b *buffer) ReadAt(data []byte, offset int64) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if offset >= b.size {
		return 0, nil
	}
	return copy(data[:min(int64(len(data)), b.size-offset)], b.at(offset)), nil
}

func (b *buffer) WriteAt(data []byte, offset int64) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for n := 0; n < len(data); {
		n += copy(b.at(offset+int64(n)), data[n:])
	}
	b.size = max(b.size, offset+int64(len(data)))
	return len(data), nil
}

// Append is never called, as a buffer is not opened for appending.
func (b *buffer) Append([]byte) (int, int64, error) { return 0, 0, abi.EINVAL }

func (b *buffer) Truncate(size int64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for offset := size; offset < b.size; {
		page := b.at(offset)
		clear(page)
		offset += int64(len(page))
	}
	b.size = size
	return nil
}

func (b *buffer) Stat() (abi.Stat, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	stat := anonymousStat(abi.ModeRegular|0o600, b.inode)
	stat.Size = b.size
	return stat, nil
}

func (b *buffer) Close() error {
	for _, page := range b.rest {
		unmapPage(page)
	}
	b.first, b.rest, b.size = nil, nil, 0
	b.owner.kernel.release(b.owner, b.charged)
	return nil
}
