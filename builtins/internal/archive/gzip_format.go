package archive

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/archive/deflate"
	"github.com/nacre-sh/nacre/internal/abi"
)

const (
	gzipMagic       = "\x1f\x8b"
	methodDeflate   = 8
	gzipTrailerSize = 8
	defaultLevel    = 6
	systemUnix      = 3
)

// The flags of a gzip header.
const (
	hasHeaderCRC = 2 << iota
	hasExtra
	hasName
	hasComment
)

// Faults in gzip's input, in its words.
var (
	errNotGzip   = errors.New("not in gzip format")
	errTruncated = errors.New("unexpected end of file")
	errCorrupt   = errors.New("invalid compressed data--format violated")
	errCRC       = errors.New("invalid compressed data--crc error")
	errLength    = errors.New("invalid compressed data--length error")
)

// gzipHeader is what a member says of the file that it was made from.
type gzipHeader struct {
	name  string
	mtime int64 // in seconds, or 0
}

// gzipWriter writes one member.
type gzipWriter struct {
	out      counter
	data     digest
	deflater deflate.Writer
	overhead int64 // of the header and the trailer
}

func (w *gzipWriter) reset(out io.Writer, h gzipHeader, level int) {
	b := append([]byte(gzipMagic), methodDeflate, 0, 0, 0, 0, 0, [...]byte{1: 4, 9: 2}[level], systemUnix)
	if h.mtime > 0 && h.mtime <= math.MaxUint32 {
		le.PutUint32(b[4:], uint32(h.mtime))
	}
	if h.name != "" {
		b[3] = hasName
		b = append(append(b, h.name...), 0)
	}
	w.out, w.data, w.overhead = counter{to: out}, digest{}, int64(len(b))+gzipTrailerSize
	_, _ = w.out.Write(b) // if this fails, so do the writes that follow
	w.deflater.Reset(&w.out, level)
}

func (w *gzipWriter) Write(b []byte) (int, error) {
	_, _ = w.data.Write(b)
	return w.deflater.Write(b)
}

func (w *gzipWriter) Close() error {
	if err := w.deflater.Close(); err != nil {
		return err
	}
	_, err := w.out.Write(le.AppendUint32(le.AppendUint32(nil, w.data.crc), uint32(w.data.size)))
	return err
}

// gzipReader reads the data of all the members of a file, and leaves whatever follows them in in.
type gzipReader struct {
	in          *bufio.Reader
	first       gzipHeader
	overhead    int64 // of the last header and trailer
	size        int64 // of the data so far
	member      digest
	inflater    inflater
	err         error
	manyMembers bool
}

func startsWith(in *bufio.Reader, magic string) bool {
	b, _ := in.Peek(len(magic)) // the next read gives the error again
	return string(b) == magic
}

// reset reads the first header.
func (r *gzipReader) reset(in *bufio.Reader) error {
	*r = gzipReader{in: in, inflater: r.inflater}
	if magic, err := in.Peek(len(gzipMagic)); err != nil {
		return gzipFault(err)
	} else if string(magic) != gzipMagic {
		return errNotGzip
	}
	r.first, r.err = r.readHeader()
	return r.err
}

func gzipFault(err error) error {
	if _, isErrno := errors.AsType[abi.Errno](err); isErrno || err == nil {
		return err
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errTruncated
	}
	return errCorrupt
}

func (r *gzipReader) readHeader() (h gzipHeader, err error) {
	r.overhead = gzipTrailerSize
	field := func(size int) []byte {
		b := make([]byte, size)
		if r.overhead += int64(size); err == nil {
			_, err = io.ReadFull(r.in, b)
		}
		return b
	}
	text := func() (b []byte) {
		for more := err == nil; more; more = err == bufio.ErrBufferFull {
			b, err = r.in.ReadSlice(0)
			r.overhead += int64(len(b))
		}
		return bytes.TrimSuffix(b, []byte{0})
	}
	fixed := field(10)
	if err == nil && fixed[2] != methodDeflate {
		return h, errors.New("unknown method " + strconv.Itoa(int(fixed[2])) + " -- not supported")
	}
	flags := fixed[3]
	if flags >= hasComment<<1 {
		return h, errCorrupt
	}
	h.mtime = int64(le.Uint32(fixed[4:]))
	if flags&hasExtra != 0 {
		field(int(le.Uint16(field(2))))
	}
	if flags&hasName != 0 {
		h.name = string(text())
	}
	if flags&hasComment != 0 {
		text()
	}
	if flags&hasHeaderCRC != 0 {
		field(2)
	}
	r.member = digest{}
	r.inflater.reset(r.in)
	return h, gzipFault(err)
}

func (r *gzipReader) Read(b []byte) (n int, _ error) {
	for n == 0 && r.err == nil && len(b) > 0 {
		var err error
		n, err = r.inflater.Read(b)
		_, _ = r.member.Write(b[:n])
		if r.size += int64(n); err == io.EOF {
			r.err = r.endMember()
		} else {
			r.err = gzipFault(err)
		}
	}
	return n, r.err
}

func (r *gzipReader) endMember() error {
	var trailer [gzipTrailerSize]byte
	switch _, err := io.ReadFull(r.in, trailer[:]); {
	case err != nil:
		return gzipFault(err)
	case le.Uint32(trailer[:]) != r.member.crc:
		return errCRC
	case le.Uint32(trailer[4:]) != uint32(r.member.size):
		return errLength
	case !startsWith(r.in, gzipMagic):
		return io.EOF
	}
	r.manyMembers = true
	_, err := r.readHeader()
	return err
}

// skipPadding passes over NULs after the last member, and reports whether they end the input.
func (r *gzipReader) skipPadding() bool {
	for {
		if c, err := r.in.ReadByte(); err != nil || c != 0 {
			return err != nil
		}
	}
}
