package bulk

import "unsafe"

// Span is the bytes [Start:End] of a buffer.
type Span struct {
	Start, End uint32
	word       uint64 // Order's working space, and then its mark on a repeat
}

const (
	spanSize   = int(unsafe.Sizeof(Span{}))
	repeatMark = 0xff
)

// Repeats reports whether [Order] found the span equal to the one that it put before it.
func (s *Span) Repeats() bool { return s.word == repeatMark }

// Split fills spans with the first lines of b, less their delimiters, and returns how many. It
// leaves out a last line that has no delimiter.
func Split(spans []Span, b []byte, delimiter byte) int {
	return int(call(opSplit, int64(delimiter), spanBytes(spans), b, nil))
}

// Gather copies spans of b to dst, each with a delimiter after it, for as long as they fit. It
// returns how many spans and how many bytes that made.
func Gather(dst, b []byte, spans []Span, delimiter byte) (count, size int) {
	both := call(opGather, int64(delimiter), spanBytes(spans), b, dst)
	return int(both >> 32), int(uint32(both))
}

// Order sorts spans of b by their bytes. With stable, equal ones are in the order of their places.
func Order(spans []Span, b []byte, stable bool) {
	var x int64
	if stable {
		x = 1
	}
	call(opOrder, x, spanBytes(spans), b, nil)
}

func spanBytes(spans []Span) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(spans))), len(spans)*spanSize)
}
