package archive

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

var le = binary.LittleEndian

// digest is the size and the CRC of some data.
type digest struct {
	size int64
	crc  uint32
}

func (d *digest) Write(b []byte) (int, error) {
	d.size, d.crc = d.size+int64(len(b)), bulk.CRC32(d.crc, b)
	return len(b), nil
}

// counter counts the bytes on their way to a writer.
type counter struct {
	to io.Writer
	n  int64
}

func (c *counter) Write(b []byte) (int, error) {
	n, err := c.to.Write(b)
	c.n += int64(n)
	return n, err
}

// inflater decompresses one stream after another in the same memory.
type inflater struct{ io.Reader }

// reset starts a stream, and will read no further than its end.
func (z *inflater) reset(in *bufio.Reader) {
	if z.Reader == nil {
		z.Reader = flate.NewReader(in)
	} else {
		_ = z.Reader.(flate.Resetter).Reset(in, nil) // never fails
	}
}

// pump is io.Copy through buf, with the errors of its two sides apart.
func pump(dst io.Writer, src io.Reader, buf []byte) (readErr, writeErr error) {
	for readErr == nil && writeErr == nil {
		var n int
		if n, readErr = src.Read(buf); n > 0 {
			_, writeErr = dst.Write(buf[:n])
		}
	}
	if readErr == io.EOF {
		readErr = nil
	}
	return readErr, writeErr
}

// section reads a file from an offset of its own.
type section struct {
	p      *command.Proc
	fd     abi.FD
	offset int64
}

func (s *section) ReadAt(b []byte, offset int64) (int, error) {
	n, err := s.p.ReadAt(s.fd, b, offset)
	if err == nil && n < len(b) {
		err = io.EOF
	}
	return n, err
}

func (s *section) Read(b []byte) (int, error) {
	n, err := s.ReadAt(b, s.offset)
	s.offset += int64(n)
	return n, err
}
