package sys

import (
	"unsafe"

	"github.com/nacre-sh/nacre/internal/abi"
)

// The buffers cross as pointers, not numbers, so that they stay right if the stack moves.
//
//go:wasmimport nacre call
//go:noescape
func hostCall(c abi.Call, x, y int64, p unsafe.Pointer, pLen uint32, q unsafe.Pointer, qLen uint32) int64

func call(c abi.Call, x, y int64, p, q []byte) int64 {
	return hostCall(c, x, y,
		unsafe.Pointer(unsafe.SliceData(p)), uint32(len(p)), unsafe.Pointer(unsafe.SliceData(q)), uint32(len(q)))
}

// split parts a result into a value and an error.
func split[T ~int | ~int32 | ~int64](result int64) (T, error) {
	if result < 0 {
		return 0, abi.Errno(-result)
	}
	return T(result), nil
}

func failure(result int64) error {
	if result < 0 {
		return abi.Errno(-result)
	}
	return nil
}

func descriptor(result int64) (abi.FD, error) {
	if result < 0 {
		return abi.NoFD, abi.Errno(-result)
	}
	return abi.FD(result), nil
}

// take fetches the waiting reply into new memory.
func take(size int64) []byte {
	b := make([]byte, size)
	call(abi.CallTake, 0, 0, b, nil)
	return b
}

func text(result int64) (string, error) {
	if result < 0 {
		return "", abi.Errno(-result)
	}
	return asString(take(result)), nil
}

// asString is for bytes that will not change.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asBytes is for a string that the host only reads.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// memoryOf is for a value without pointers, which the host fills in.
func memoryOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// The host lays out a Stat by hand, so a change to its size must not compile.
var _ = [1]struct{}{}[unsafe.Sizeof(abi.Stat{})-abi.StatSize]

// directory reads one in place from the start of a reply, and returns the rest of that.
func directory(reply []byte, stat bool) (entries []abi.DirEntry, rest []byte) {
	type record struct {
		mode     abi.Mode
		nameSize uint32
	}
	stride := abi.DirRecordSize
	if stat {
		stride += abi.StatSize
	}
	entries = make([]abi.DirEntry, *(*uint32)(unsafe.Pointer(&reply[0])))
	names := asString(reply[abi.DirHeaderSize+len(entries)*stride:])
	for i := range entries {
		e, r := &entries[i], (*record)(unsafe.Pointer(&reply[abi.DirHeaderSize+i*stride]))
		e.Type, e.Name, names = r.mode, names[:r.nameSize], names[r.nameSize:]
		if stat {
			if s := (*abi.Stat)(unsafe.Add(unsafe.Pointer(r), abi.DirRecordSize)); s.Mode != 0 {
				e.Stat = s
			}
		}
	}
	end := (len(reply) - len(names) + abi.DirHeaderSize - 1) &^ (abi.DirHeaderSize - 1)
	return entries, reply[min(end, len(reply)):]
}
