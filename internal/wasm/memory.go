package wasm

import "github.com/nacre-sh/nacre/internal/bundle"

// memory backs an instance's linear memory. It starts as a copy of the image, and may move
// whenever it grows.
type memory interface {
	// grow returns the first size bytes, or nil if there is no room for them.
	grow(size int) []byte
	// reset returns the memory as it started, or nil if it cannot. With keepPages, a few pages
	// may stay resident for the next process.
	reset(keepPages bool) []byte
	free()
}

// heapMemory is a memory in Go's heap, for where none can be mapped.
type heapMemory struct {
	image *bundle.Image
	bytes []byte
}

func newHeapMemory(image *bundle.Image) *heapMemory {
	m := &heapMemory{image: image}
	m.reset(false)
	return m
}

func (m *heapMemory) grow(size int) []byte {
	m.bytes = append(m.bytes, make([]byte, size-len(m.bytes))...)
	return m.bytes
}

func (m *heapMemory) reset(bool) []byte {
	m.bytes = make([]byte, m.image.Size)
	m.image.CopyTo(m.bytes)
	return m.bytes
}

func (m *heapMemory) free() { m.bytes = nil }
