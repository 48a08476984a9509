//go:build !wasip1

package bulk

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// inflater is a decompressor with its input. Making one costs more than most streams do.
type inflater struct {
	source   checkedSource
	buffered *bufio.Reader
	flate    io.Reader
	spare    [4]byte
}

var inflaters = sync.Pool{New: func() any {
	z := new(inflater)
	z.buffered = bufio.NewReaderSize(&z.source, 2<<10)
	z.flate = flate.NewReader(z.buffered)
	return z
}}

// checkedSource has a checkpoint in each read, since a stream can be slow and yet yield nothing.
type checkedSource struct {
	caller Caller
	rest   []byte
}

func (s *checkedSource) Read(b []byte) (int, error) {
	s.caller.Checkpoint()
	if len(s.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(b, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

func inflate(caller Caller, dst, src []byte) int64 {
	dst, src = dst[:min(len(dst), maxSize)], src[:min(len(src), maxSize)]
	z := inflaters.Get().(*inflater)
	z.source = checkedSource{caller, src}
	z.buffered.Reset(&z.source)
	written, err := z.run(dst)
	consumed := len(src) - len(z.source.rest) - z.buffered.Buffered()
	z.source = checkedSource{}
	inflaters.Put(z)

	var reason InflateError
	switch {
	case err == nil:
	case errors.Is(err, ErrFull):
		reason = ErrFull
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		reason = ErrTruncated
	default:
		reason = ErrCorrupt
	}
	return int64(reason)<<(2*sizeBits) | int64(written)<<sizeBits | int64(consumed)
}

func (z *inflater) run(dst []byte) (written int, err error) {
	if _, err = io.ReadFull(z.buffered, z.spare[:2]); err != nil {
		return 0, err
	}
	// The method is deflate, the window is at most 32 KiB, and there is no preset dictionary.
	if header := binary.BigEndian.Uint16(z.spare[:]); header&0x8f20 != 0x0800 || header%31 != 0 {
		return 0, ErrCorrupt
	}
	err = z.flate.(flate.Resetter).Reset(z.buffered, nil)
	var n int
	for ; err == nil; written += n {
		if written < len(dst) {
			n, err = z.flate.Read(dst[written:])
		} else if n, err = z.flate.Read(z.spare[:1]); n > 0 {
			return written, ErrFull
		}
	}
	if err != io.EOF {
		return written, err
	}
	if _, err = io.ReadFull(z.buffered, z.spare[:]); err == nil && binary.BigEndian.Uint32(z.spare[:]) != adler32.Checksum(dst[:written]) {
		err = ErrCorrupt
	}
	return written, err
}
