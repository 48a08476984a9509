//go:build !wasip1

package bulk

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"
)

// Caller is the process that an operation is done for.
type Caller interface {
	// Checkpoint does not return if the process has been killed.
	Checkpoint()
}

// sliceSize is how much an operation takes on between two checkpoints.
const sliceSize = 1 << 20

// Serve does an operation on the host. Its arguments are a guest's, so they can be anything, and
// the buffers can overlap.
func Serve(caller Caller, op Op, x int64, a, b, c []byte) int64 {
	switch op {
	case opCount:
		return count(caller, a, byte(x))
	case opIndex:
		return index(caller, a, b)
	case opIndexByte:
		return index(caller, a, []byte{byte(x)})
	case opFillNULs:
		fillNULs(caller, a, byte(x))
		return 0
	case opIndexAny:
		return indexAny(caller, a, b)
	case opSplit, opGather, opOrder:
		return serveSpans(caller, op, x, a, b, c)
	case opTranslate:
		return translate(caller, a, b, c, int(x))
	case opHash:
		return digest(caller, uint64(x), a, b, c)
	case opCRC32:
		return crcIEEE(caller, uint32(x), a)
	case opCRCPOSIX:
		return crcPOSIX(caller, uint32(x), a)
	case opZone:
		return zone(a, b)
	case opInflate:
		return inflate(caller, a, b)
	}
	return Invalid
}

func count(caller Caller, b []byte, c byte) (n int64) {
	for slice := range slices.Chunk(b, sliceSize) {
		caller.Checkpoint()
		n += int64(bytes.Count(slice, []byte{c}))
	}
	return n
}

func index(caller Caller, b, needle []byte) int64 {
	step := max(sliceSize, len(needle))
	for start := 0; start <= len(b); start += step {
		caller.Checkpoint()
		slice := b[start:]
		if at := bytes.Index(slice[:min(len(slice), step+len(needle))], needle); at >= 0 {
			return int64(start + at)
		}
	}
	return -1
}

func fillNULs(caller Caller, b []byte, c byte) {
	for slice := range slices.Chunk(b, sliceSize) {
		caller.Checkpoint()
		for ; len(slice) >= 8; slice = slice[8:] {
			word := binary.LittleEndian.Uint64(slice)
			binary.LittleEndian.PutUint64(slice, word|zeroBytes(word)*uint64(c))
		}
		for i := range slice {
			if slice[i] == 0 {
				slice[i] = c
			}
		}
	}
}

// unlimited is the Caller of a native build.
type unlimited struct{}

func (unlimited) Checkpoint() {}

func cross(op Op, x int64, a unsafe.Pointer, aLen uint32, b unsafe.Pointer, bLen uint32, c unsafe.Pointer, cLen uint32) int64 {
	return Serve(unlimited{}, op, x, unsafe.Slice((*byte)(a), aLen), unsafe.Slice((*byte)(b), bLen), unsafe.Slice((*byte)(c), cLen))
}
