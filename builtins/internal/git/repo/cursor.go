package repo

import (
	"bytes"
	"encoding/binary"
)

// cursor reads binary data. Past the end it gives zeros and sets failed, so one check will do.
type cursor struct {
	rest   []byte
	failed bool
}

// maxVarintBytes keeps a number, even when shifted a little, well within int64.
const maxVarintBytes = 8

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.failed = nil, true
		return nil
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

// until takes the bytes before the next delimiter, and skips that.
func (c *cursor) until(delimiter byte) []byte {
	b := c.take(bytes.IndexByte(c.rest, delimiter))
	c.take(1)
	return b
}

func (c *cursor) byte() byte {
	if b := c.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (c *cursor) uint32() uint32 {
	if b := c.take(4); b != nil {
		return binary.BigEndian.Uint32(b)
	}
	return 0
}

func (c *cursor) id() (id ID) {
	copy(id[:], c.take(idSize))
	return id
}

// littleVarint reads seven bits a byte, the lowest first.
func (c *cursor) littleVarint() (n int64) {
	for i := range maxVarintBytes {
		b := c.byte()
		if n |= int64(b&0x7f) << (7 * i); b&0x80 == 0 {
			return n
		}
	}
	c.failed = true
	return 0
}

// offsetVarint reads seven bits a byte, the highest first, where each further byte also adds one.
func (c *cursor) offsetVarint() (n int64) {
	for range maxVarintBytes {
		b := c.byte()
		if n = n<<7 | int64(b&0x7f); b&0x80 == 0 {
			return n
		}
		n++
	}
	c.failed = true
	return 0
}

// sparse reads a little-endian number of which only the bytes marked in present are stored.
func (c *cursor) sparse(present byte) (n int64) {
	for shift := 0; present != 0; shift, present = shift+8, present>>1 {
		if present&1 != 0 {
			n |= int64(c.byte()) << shift
		}
	}
	return n
}
