package wasm

import (
	"errors"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/bundle"
)

// headroom is the address space that a memory has to grow into before it must move. wazero checks
// every access, so there is no need to reserve all that a guest can address.
const headroom = 32 << 20

// image makes the memories of a program's instances. They are private mappings of one nameless
// file, so they share the pages that they do not write.
type image struct {
	*bundle.Image
	file     *os.File // nil if the system gives none
	fileSize int
	scrubber *scrubber // nil if the system allows none
}

func newImage(content *bundle.Image) *image {
	im := &image{Image: content, fileSize: bundle.PageSize}
	fd, err := unix.MemfdCreate("nacre-image", unix.MFD_CLOEXEC)
	if err != nil {
		return im
	}
	im.file = os.NewFile(uintptr(fd), "nacre-image")
	for _, c := range content.Chunks {
		_, writeErr := im.file.WriteAt(c.Data, c.Offset)
		err = errors.Join(err, writeErr)
		im.fileSize = (int(c.Offset) + len(c.Data) + bundle.PageSize - 1) &^ (bundle.PageSize - 1)
	}
	if err != nil || im.file.Truncate(int64(im.fileSize)) != nil {
		im.close()
		return im
	}
	im.scrubber = newScrubber(im)
	return im
}

func (im *image) close() {
	if im.scrubber != nil {
		im.scrubber.close()
		im.scrubber = nil
	}
	if im.file != nil {
		im.file.Close()
		im.file = nil
	}
}

func (im *image) newMemory() memory {
	if m := (&mappedMemory{image: im}); im.file != nil && m.mapImage() == nil {
		return m
	}
	return newHeapMemory(im.Image)
}

// mappedMemory is two mappings side by side: the image's file, and then zeros.
type mappedMemory struct {
	image *image
	space []byte // both; nil once freed
	moved bool
	// size is the most of space that has been handed out since a reset.
	size    int
	entries []uint64 // for the scrubber
}

const readWrite = unix.PROT_READ | unix.PROT_WRITE

func reserve(size int) ([]byte, error) {
	base, err := unix.MmapPtr(-1, 0, nil, uintptr(size), readWrite, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(base), size), nil
}

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// unmap can fail only by splitting a mapping when the process has too many, and then leaks it.
func unmap(b []byte) {
	if len(b) > 0 {
		_ = unix.MunmapPtr(address(b), uintptr(len(b)))
	}
}

// remap moves the pages of one mapping into the place of another, which may be larger.
func remap(from, to []byte) error {
	_, err := unix.MremapPtr(address(from), uintptr(len(from)), address(to), uintptr(len(to)), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	return err
}

func (m *mappedMemory) mapImage() (err error) {
	if m.space, err = reserve(int(m.image.Size) + headroom); err != nil {
		return err
	}
	m.moved = false
	_, err = unix.MmapPtr(int(m.image.file.Fd()), 0, address(m.space), uintptr(m.image.fileSize), readWrite, unix.MAP_PRIVATE|unix.MAP_FIXED)
	if err != nil {
		m.free()
	}
	return err
}

func (m *mappedMemory) grow(size int) []byte {
	if size > len(m.space) && !m.move(int(min(4*int64(size), math.MaxInt32&^(bundle.PageSize-1)))) && !m.move(size) {
		return nil
	}
	m.size = max(m.size, size)
	return m.space[:size:size]
}

// move puts the memory in a larger space. It copies only the image's part, which is small, so that
// there is one step that can fail, and the memory is whole if it does.
func (m *mappedMemory) move(size int) bool {
	space, err := reserve(size)
	if err != nil {
		return false
	}
	split := m.image.fileSize
	if remap(m.space[split:], space[split:]) != nil {
		unmap(space)
		return false
	}
	copy(space, m.space[:split])
	unmap(m.space[:split])
	m.space, m.moved = space, true
	_ = unix.Madvise(space[split:], unix.MADV_HUGEPAGE) // only a hint, which spares most page faults
	return true
}

func (m *mappedMemory) reset(keepPages bool) []byte {
	if m.moved {
		if m.free(); m.mapImage() != nil {
			return nil
		}
	} else if scrubbed := keepPages && m.scrub(); !scrubbed && unix.Madvise(m.space, unix.MADV_DONTNEED) != nil {
		return nil
	}
	m.size = 0
	return m.grow(int(m.image.Size))
}

func (m *mappedMemory) scrub() bool {
	s := m.image.scrubber
	return s != nil && m.size <= int(m.image.Size)+maxScrubGrowth && s.scrub(m.space[:m.size], &m.entries)
}

func (m *mappedMemory) free() {
	unmap(m.space)
	m.space = nil
}
