package wasm

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// A memory is scrubbed if it has grown by at most maxScrubGrowth, and has at most maxScrubbed
	// bytes of its own. Those are what it then holds.
	maxScrubGrowth = 4 << 20
	maxScrubbed    = 2 << 20
)

// The bits of an entry in pagemap, from Linux's Documentation/admin-guide/mm/pagemap.rst.
const (
	pagePresent = 1 << 63
	pageSwapped = 1 << 62
	pageOfFile  = 1 << 61
)

// scrubber resets a memory by copying the image over the pages that have been written, which Linux
// can tell. Dropping them instead makes the next process fault on each again, and for a short one
// that costs more than all its work.
type scrubber struct {
	pagemap  *os.File
	pristine []byte // the image's file, read-only
}

// newScrubber returns nil unless the system shows that it reports written pages, as not all sandboxes do.
func newScrubber(im *image) *scrubber {
	pagemap, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return nil
	}
	s := &scrubber{pagemap: pagemap}
	s.pristine, err = unix.Mmap(int(im.file.Fd()), 0, im.fileSize, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil || !s.works(im) {
		s.close()
		return nil
	}
	return s
}

func (s *scrubber) works(im *image) bool {
	m := &mappedMemory{image: im}
	if m.mapImage() != nil {
		return false
	}
	defer m.free()
	used := m.space[:im.fileSize+os.Getpagesize()]
	used[0]++
	used[len(used)-1]++
	return s.scrub(used, &m.entries) && used[0] == s.pristine[0] && used[len(used)-1] == 0
}

// scrub restores used, the start of a memory, or reports that it is better dropped. entries is scratch space.
func (s *scrubber) scrub(used []byte, entries *[]uint64) bool {
	const entrySize = 8
	pageSize := os.Getpagesize()
	pages := len(used) / pageSize
	if cap(*entries) < pages {
		*entries = make([]uint64, pages)
	}
	list := (*entries)[:pages]
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), pages*entrySize)
	if _, err := s.pagemap.ReadAt(raw, int64(uintptr(address(used))/uintptr(pageSize))*entrySize); err != nil {
		return false
	}
	own := list[:0] // their offsets
	for i, entry := range list {
		if entry&pageSwapped != 0 || entry&(pagePresent|pageOfFile) == pagePresent {
			own = append(own, uint64(i*pageSize))
		}
	}
	if len(own)*pageSize > maxScrubbed {
		return false
	}
	for _, at := range own {
		if page := used[at:][:pageSize]; at < uint64(len(s.pristine)) {
			copy(page, s.pristine[at:])
		} else {
			clear(page)
		}
	}
	return true
}

func (s *scrubber) close() {
	s.pagemap.Close()
	if s.pristine != nil {
		_ = unix.Munmap(s.pristine) // fails only for a range that Mmap did not give
	}
}
