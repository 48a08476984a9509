package command

import "slices"

// BufferSize is the size of the buffers that readers and writers start with.
const BufferSize = 64 << 10

// maxSpareBuffers bounds what an idle instance keeps.
const maxSpareBuffers = 8

// scratch is the memory that an instance's processes use one after another. Allocating it afresh
// would cost more than a small command does, in clearing and in collection.
type scratch struct {
	free, lent [][]byte

	flagSlab [128]Flag
	flagList [128]*Flag
	first    *Decl
}

// newDecl returns an empty Decl. A process's first one uses the slab.
func (s *scratch) newDecl() *Decl {
	d := &Decl{failureStatus: 1, usageStatus: 1}
	if s.first == nil {
		s.first, d.spare, d.flags = d, s.flagSlab[:], s.flagList[:0]
	}
	return d
}

func (s *scratch) borrow() []byte {
	var b []byte
	if n := len(s.free); n > 0 {
		b, s.free = s.free[n-1], s.free[:n-1]
	} else {
		b = make([]byte, BufferSize)
	}
	if len(s.lent) < maxSpareBuffers {
		s.lent = append(s.lent, b)
	}
	return b
}

// giveBack takes a buffer that borrow lent, and ignores any other.
func (s *scratch) giveBack(b []byte) {
	if cap(b) != BufferSize {
		return
	}
	b = b[:BufferSize]
	if i := slices.IndexFunc(s.lent, func(lent []byte) bool { return &lent[0] == &b[0] }); i >= 0 {
		s.lent = slices.Delete(s.lent, i, i+1)
		s.free = append(s.free, b)
	}
}

// reclaim takes everything back when a process ends.
func (s *scratch) reclaim() {
	s.free = append(s.free, s.lent...)
	clear(s.lent)
	s.lent = s.lent[:0]
	if s.first != nil {
		clear(s.flagSlab[:min(len(s.first.flags), len(s.flagSlab))])
		s.first = nil
	}
}

// Borrow returns BufferSize bytes, not cleared, that are the command's until it ends.
func (p *Proc) Borrow() []byte { return p.scratch.borrow() }
