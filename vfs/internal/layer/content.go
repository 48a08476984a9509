package layer

import (
	"slices"

	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

const chunkSize = 64 << 10

// content is the bytes of a file. They are kept in chunks, so that growing never copies more than
// one, forks can share them, and the memory in use stays close to the size.
type content struct {
	size   int64
	chunks []chunk // may stop short of size: the rest is zeros
	kept   int64   // the least size since the journal last saved it
}

type chunk struct {
	bytes  []byte // may stop short of chunkSize: the rest is zeros, as is any spare capacity
	shared bool   // with a fork, so it must be copied before a write
	saved  int32  // how many of the first bytes are as the journal last saved them
}

// ReadAt is short at the end of the file, and never fails.
func (c *content) ReadAt(b []byte, offset int64) (int, error) {
	b = b[:min(int64(len(b)), max(c.size-offset, 0))]
	for rest := b; len(rest) > 0; {
		index, start := offset/chunkSize, int(offset%chunkSize)
		part := rest[:min(len(rest), chunkSize-start)]
		n := 0
		if index < int64(len(c.chunks)) && start < len(c.chunks[index].bytes) {
			n = copy(part, c.chunks[index].bytes[start:])
		}
		clear(part[n:])
		rest, offset = rest[len(part):], offset+int64(len(part))
	}
	return len(b), nil
}

func (c *content) writeAt(b []byte, offset int64) {
	c.size = max(c.size, offset+int64(len(b)))
	for len(b) > 0 {
		index, start := int(offset/chunkSize), int(offset%chunkSize)
		if missing := index + 1 - len(c.chunks); missing > 0 {
			c.chunks = append(c.chunks, make([]chunk, missing)...)
		}
		n := min(len(b), chunkSize-start)
		k := &c.chunks[index]
		copy(k.writable(start+n, index)[start:], b[:n])
		k.saved = min(k.saved, int32(start))
		b, offset = b[n:], offset+int64(n)
	}
}

// writable returns the chunk's own bytes, at least size of them. The spare room that it leaves is
// at most a quarter of what the file holds up to here.
func (k *chunk) writable(size, index int) []byte {
	size = max(size, len(k.bytes))
	if k.shared || size > cap(k.bytes) {
		spare := (index*chunkSize + len(k.bytes)) / 4
		grown := make([]byte, size, min(max(size, len(k.bytes)+spare), chunkSize))
		copy(grown, k.bytes)
		k.bytes, k.shared = grown, false
	}
	k.bytes = k.bytes[:size]
	return k.bytes
}

func (c *content) truncate(size int64) {
	if size < c.size {
		count := int((size + chunkSize - 1) / chunkSize)
		c.chunks = append([]chunk(nil), c.chunks[:min(count, len(c.chunks))]...)
		if count > 0 && count == len(c.chunks) {
			last := &c.chunks[count-1]
			keep := min(len(last.bytes), int(size-int64(count-1)*chunkSize))
			*last = chunk{bytes: append([]byte(nil), last.bytes[:keep]...), saved: min(last.saved, int32(keep))}
		}
	}
	c.size, c.kept = size, min(c.kept, size)
}

func (c *content) blocks() (blocks int64) {
	for i := range c.chunks {
		blocks += volume.Blocks(int64(len(c.chunks[i].bytes)))
	}
	return blocks
}

// share returns a copy that uses the same memory until either is written.
func (c *content) share() content {
	for i := range c.chunks {
		c.chunks[i].shared = true
	}
	return content{size: c.size, chunks: slices.Clone(c.chunks)}
}

// Write appends b.
func (c *content) Write(b []byte) (int, error) {
	c.writeAt(b, c.size)
	return len(b), nil
}
