package repo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// The kinds of pack entry that are differences from another.
const (
	offsetDelta Type = 6
	namedDelta  Type = 7
)

const (
	packHeaderSize = 12
	// maxDeltaDepth is above the 4095 that git writes at most, and ends a cycle.
	maxDeltaDepth = 10000
	firstRead     = 1024
)

// openData opens the pack, and checks that it is the one that the index describes.
func (p *pack) openData() {
	fd, stat, err := openFile(p.k, p.path+".pack")
	if err != nil {
		Dief("packfile %s.pack cannot be accessed: %v%s", p.path, err, packHint(err))
	}
	p.data, p.end = fd, stat.Size-idSize
	var header [packHeaderSize]byte
	var sum ID
	if p.end >= packHeaderSize {
		p.read(header[:], 0)
		p.read(sum[:], p.end)
	}
	if string(header[:4]) != "PACK" || int(binary.BigEndian.Uint32(header[8:])) != p.count() ||
		!bytes.Equal(sum[:], p.readIndex(p.indexSize-2*idSize, idSize)) {
		Dief("packfile %s.pack does not match index; it is truncated or corrupt", p.path)
	}
}

func (p *pack) read(b []byte, offset int64) {
	if n, _ := p.k.ReadAt(p.data, b, offset); n < len(b) {
		p.corrupt(offset)
	}
}

func (p *pack) corrupt(offset int64) {
	Dief("packfile %s.pack is corrupt at offset %d", p.path, offset)
}

// unpack returns the object at an offset, with its deltas applied.
func (s *store) unpack(p *pack, offset int64) (Type, []byte) {
	type pending struct {
		offset int64
		delta  []byte
	}
	var chain []pending
	base, cached := s.cache.get(place{p, offset})
	for !cached {
		t, data, baseOffset := s.entry(p, offset)
		if t <= TypeTag {
			base = object{t, data}
			if len(chain) > 0 || t == TypeTree {
				s.cache.put(place{p, offset}, base)
			}
			break
		}
		if chain = append(chain, pending{offset, data}); len(chain) > maxDeltaDepth {
			p.corrupt(offset)
		}
		offset = baseOffset
		base, cached = s.cache.get(place{p, offset})
	}
	for _, link := range slices.Backward(chain) {
		var ok bool
		if base.data, ok = applyDelta(base.data, link.delta); !ok {
			p.corrupt(link.offset)
		}
		s.cache.put(place{p, link.offset}, base)
	}
	return base.kind, base.data
}

// window reads up to size bytes of the pack's objects into the scratch buffer.
func (s *store) window(p *pack, offset, size int64) []byte {
	size = min(size, p.end-offset)
	if int64(cap(s.input)) < size {
		s.input = make([]byte, size)
	}
	p.read(s.input[:size], offset)
	return s.input[:size]
}

// entry inflates one entry. For a delta it also returns the offset of the base.
func (s *store) entry(p *pack, offset int64) (t Type, data []byte, base int64) {
	if p.data == abi.NoFD {
		p.openData()
	}
	if offset < packHeaderSize || offset >= p.end {
		p.corrupt(offset)
	}
	window := s.window(p, offset, firstRead)
	in := cursor{rest: window}
	first := in.byte()
	t, size := Type(first>>4&7), int64(first&15)
	if first&0x80 != 0 {
		size |= in.littleVarint() << 4
	}
	switch t {
	case offsetDelta:
		base = offset - in.offsetVarint()
	case namedDelta:
		base, _ = p.find(in.id())
	case 0, TypeTag + 1:
		in.failed = true
	}
	if in.failed || base == offset || size/maxExpansion > p.end-offset {
		p.corrupt(offset)
	}
	// The compressed size is not recorded, so guess it and read more if that falls short.
	start, packed := offset+int64(len(window)-len(in.rest)), in.rest
	data = make([]byte, size)
	for guess := min(size+size/64, max(size/2, 64<<10)) + 64; ; guess *= 2 {
		if int64(len(packed)) < guess {
			packed = s.window(p, start, guess)
		}
		n, _, err := bulk.Inflate(data, packed)
		if err == nil && n == len(data) {
			return t, data, base
		}
		if !errors.Is(err, bulk.ErrTruncated) || start+int64(len(packed)) >= p.end || guess > 4*size+firstRead {
			p.corrupt(offset)
		}
	}
}

// applyDelta builds an object from another and a list of stretches to copy or insert.
func applyDelta(base, delta []byte) ([]byte, bool) {
	in := cursor{rest: delta}
	baseSize, size := in.littleVarint(), in.littleVarint()
	if baseSize != int64(len(base)) {
		return nil, false
	}
	// The stated size is believed only as far as the inputs make it likely.
	out := make([]byte, 0, min(size, int64(len(base)+len(delta))))
	for len(in.rest) > 0 {
		var piece []byte
		if op := in.byte(); op&0x80 == 0 {
			piece = in.take(int(op))
		} else {
			from, n := in.sparse(op&15), in.sparse(op>>4&7)
			if n == 0 {
				n = 1 << 16
			}
			if from+n <= baseSize {
				piece = base[from : from+n]
			}
		}
		if len(piece) == 0 || int64(len(out)+len(piece)) > size {
			return nil, false
		}
		out = append(out, piece...)
	}
	return out, !in.failed && int64(len(out)) == size
}

// place is where a packed object lies.
type place struct {
	pack   *pack
	offset int64
}

type object struct {
	kind Type
	data []byte
}

// objectCache keeps the objects that deltas are likely to need again. It has two generations: when
// the young one is full the old one is dropped, and an object that is used becomes young again.
type objectCache struct {
	young, old map[place]object
	size       int // of young
}

const (
	generationSize = 8 << 20
	cacheOverhead  = 96 // for each object
)

func (c *objectCache) get(at place) (object, bool) {
	o, ok := c.young[at]
	if !ok {
		if o, ok = c.old[at]; ok {
			c.put(at, o)
		}
	}
	return o, ok
}

func (c *objectCache) put(at place, o object) {
	if len(o.data) > generationSize {
		return
	}
	if c.young == nil || c.size+len(o.data) > generationSize {
		c.young, c.old, c.size = map[place]object{}, c.young, 0
	}
	c.young[at] = o
	c.size += len(o.data) + cacheOverhead
}
