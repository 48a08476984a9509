// Package bulk holds the few operations on large buffers that a guest hands to the host, whose
// vector code does them 5 to 100 times faster. Each is a pure function of its arguments, bounded
// by their size. A native build does them in place.
//
// To add one, give it an [Op], a function that passes its arguments to call, and a case in [Serve].
package bulk

import (
	"bytes"
	"unsafe"
)

// Op is the number of an operation where it crosses to the host. Each takes a number and up to
// three buffers, and gives a number.
type Op uint32

const (
	opCount Op = iota
	opIndex
	opIndexByte
	opIndexAny
	opFillNULs
	opSplit
	opGather
	opOrder
	opTranslate
	opHash
	opCRC32
	opCRCPOSIX
	opInflate
	opZone
)

// Invalid is the result of an operation whose arguments break its contract.
const Invalid = -1 << 63

// Below these sizes, crossing to the host costs more than it saves.
const (
	minCount     = 160
	minIndex     = 64
	minIndexByte = 512 // the post-link step gives a guest vector code for this
)

// Count returns how often c occurs in b.
func Count(b []byte, c byte) (n int) {
	if len(b) >= minCount {
		return int(call(opCount, int64(c), b, nil, nil))
	}
	for ; len(b) >= 8; b = b[8:] {
		n += int(zeroBytes(*(*uint64)(pointer(b))^ones*uint64(c)) * ones >> 56)
	}
	for _, other := range b {
		if other == c {
			n++
		}
	}
	return n
}

const ones = 0x0101010101010101

// zeroBytes returns a word with 1 in each byte that is 0 in the given one.
func zeroBytes(word uint64) uint64 {
	const lows = 0x7f * ones
	return ^(word&lows + lows | word | lows) >> 7
}

// Index returns the offset of the first needle in b, or -1.
func Index(b, needle []byte) int {
	if len(b) < minIndex {
		return bytes.Index(b, needle)
	}
	return int(call(opIndex, 0, b, needle, nil))
}

// IndexByte returns the offset of the first c in b, or -1.
func IndexByte(b []byte, c byte) int {
	if at := bytes.IndexByte(b[:min(len(b), minIndexByte)], c); at >= 0 || len(b) <= minIndexByte {
		return at
	}
	return int(call(opIndexByte, int64(c), b, nil, nil))
}

// FillNULs turns each NUL in b into c.
func FillNULs(b []byte, c byte) { call(opFillNULs, int64(c), b, nil, nil) }

func call(op Op, x int64, a, b, c []byte) int64 {
	result := cross(op, x, pointer(a), uint32(len(a)), pointer(b), uint32(len(b)), pointer(c), uint32(len(c)))
	if result == Invalid {
		panic("bulk: invalid arguments")
	}
	return result
}

func pointer(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }
