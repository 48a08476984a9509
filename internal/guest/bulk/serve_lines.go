//go:build !wasip1

package bulk

import (
	"bytes"
	"unsafe"
)

const spansPerCheckpoint = sliceSize / spanSize

// serveSpans does an operation whose first buffer holds spans.
func serveSpans(caller Caller, op Op, x int64, a, b, c []byte) int64 {
	if len(a) < spanSize {
		return 0
	}
	if uintptr(pointer(a))%unsafe.Alignof(Span{}) != 0 {
		return Invalid
	}
	switch spans := unsafe.Slice((*Span)(pointer(a)), len(a)/spanSize); op {
	case opSplit:
		return split(caller, spans, b, byte(x))
	case opGather:
		return gather(caller, c, b, spans, byte(x))
	default:
		return order(caller, spans, b, x != 0)
	}
}

func (s *Span) within(b []byte) bool { return s.Start <= s.End && uint64(s.End) <= uint64(len(b)) }

func split(caller Caller, spans []Span, b []byte, delimiter byte) int64 {
	start := 0
	for i := range spans {
		if i%spansPerCheckpoint == 0 {
			caller.Checkpoint()
		}
		length := bytes.IndexByte(b[start:], delimiter)
		if length < 0 {
			return int64(i)
		}
		spans[i] = Span{Start: uint32(start), End: uint32(start + length)}
		start += length + 1
	}
	return int64(len(spans))
}

// gather returns the count of spans above the count of bytes.
func gather(caller Caller, dst, b []byte, spans []Span, delimiter byte) int64 {
	count, size := 0, 0
	for ; count < len(spans); count++ {
		if count%spansPerCheckpoint == 0 {
			caller.Checkpoint()
		}
		span := spans[count]
		if !span.within(b) {
			return Invalid
		}
		line := b[span.Start:span.End]
		if len(line) >= len(dst)-size {
			break
		}
		size += copy(dst[size:], line)
		dst[size] = delimiter
		size++
	}
	return int64(count)<<32 | int64(size)
}
