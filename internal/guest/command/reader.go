package command

import (
	"bytes"
	"io"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Reader buffers input from a descriptor. The slices that it returns hold until its next read.
// An error ends the input, and is kept for Err.
type Reader struct {
	// Name is the operand that named the input: "-" for standard input.
	Name string

	p          *Proc
	fd         abi.FD
	buf        []byte
	start, end int // buf[start:end] is unread
	ended      bool
	err        error
}

// NewReader returns a Reader for fd.
func (p *Proc) NewReader(fd abi.FD, name string) *Reader { return &Reader{p: p, fd: fd, Name: name} }

// OpenReader opens a file. It gives "-" no meaning; see [Proc.OpenInput].
func (p *Proc) OpenReader(path string) (*Reader, error) {
	fd, err := p.Open(path, abi.OpenRead, 0)
	if err != nil {
		return nil, err
	}
	return p.NewReader(fd, path), nil
}

// FD returns the descriptor.
func (r *Reader) FD() abi.FD { return r.fd }

// Err returns the error that ended the input, if one did.
func (r *Reader) Err() error { return r.err }

// Close closes a file. Standard input stays open, and gets back what was read ahead if it can
// seek, so that the next command starts where this one stopped.
func (r *Reader) Close() {
	if r.fd != abi.Stdin {
		r.p.scratch.giveBack(r.buf)
		r.buf, r.start, r.end, r.ended = nil, 0, 0, true
		r.p.Close(r.fd)
	} else if ahead := r.end - r.start; ahead > 0 {
		if _, err := r.p.SeekTo(r.fd, -int64(ahead), io.SeekCurrent); err == nil {
			r.start, r.end, r.ended = 0, 0, false
		}
	}
}

// fill reads more, after what is unread, and reports whether there was any.
func (r *Reader) fill() bool {
	if r.ended {
		return false
	}
	unread := r.buf[r.start:r.end]
	switch {
	case r.buf == nil:
		r.buf = r.p.scratch.borrow()
	case len(unread) == len(r.buf):
		small := r.buf
		r.buf = make([]byte, 2*len(small))
		copy(r.buf, small)
		r.p.scratch.giveBack(small)
	case r.start > 0:
		copy(r.buf, unread)
	}
	r.start, r.end = 0, len(unread)
	n := r.readRaw(r.buf[r.end:])
	r.end += n
	return n > 0
}

func (r *Reader) readRaw(b []byte) int {
	// What is ready goes out before a wait for more, so a slow pipeline shows its progress.
	if r.fd == abi.Stdin && len(r.p.Out.buf) > 0 {
		if ready, _ := r.p.Poll(r.fd, 0); !ready {
			r.p.Out.Flush()
		}
	}
	n, err := r.p.Read(r.fd, b)
	r.ended, r.err = n == 0, err
	return n
}

func (r *Reader) take(n int) []byte {
	b := r.buf[r.start : r.start+n : r.start+n]
	r.start += n
	return b
}

// Chunk returns the next bytes, however many are at hand. It is empty at the end.
func (r *Reader) Chunk() []byte {
	if r.start == r.end {
		r.fill()
	}
	return r.take(r.end - r.start)
}

// Line returns the next line with its delimiter, which the last may lack. It is empty at the end.
func (r *Reader) Line(delimiter byte) []byte {
	for searched := 0; ; {
		if i := bytes.IndexByte(r.buf[r.start+searched:r.end], delimiter); i >= 0 {
			return r.take(searched + i + 1)
		}
		searched = r.end - r.start
		if !r.fill() {
			return r.take(searched)
		}
	}
}

// BareLine is Line without the delimiter. It reports false at the end.
func (r *Reader) BareLine(delimiter byte) ([]byte, bool) {
	line := r.Line(delimiter)
	if last := len(line) - 1; last >= 0 && line[last] == delimiter {
		return line[:last], true
	}
	return line, len(line) > 0
}

// Lines returns all the whole lines at hand, and at least one. The last line of the input may lack
// its delimiter. It is empty at the end.
func (r *Reader) Lines(delimiter byte) []byte {
	first := len(r.Line(delimiter))
	r.start -= first
	return r.take(first + bytes.LastIndexByte(r.buf[r.start+first:r.end], delimiter) + 1)
}

// Peek returns at least n bytes, unless the input ends first, and leaves them unread.
func (r *Reader) Peek(n int) []byte {
	for r.end-r.start < n {
		if !r.fill() {
			break
		}
	}
	return r.buf[r.start:r.end]
}

// Unread takes back the last n bytes of what Chunk, Line or Lines has just returned.
func (r *Reader) Unread(n int) { r.start -= n }

// Read implements io.Reader.
func (r *Reader) Read(b []byte) (int, error) {
	var n int
	if r.start == r.end && len(b) >= BufferSize && !r.ended {
		n = r.readRaw(b)
	} else {
		n = copy(b, r.Peek(1))
		r.start += n
	}
	switch {
	case n > 0 || len(b) == 0:
		return n, nil
	case r.err != nil:
		return 0, r.err
	}
	return 0, io.EOF
}

// ReadAll returns the rest of the input, in memory that is the caller's.
func (r *Reader) ReadAll() ([]byte, error) { return r.AppendAll(nil) }

// AppendAll appends the rest of the input to b.
func (r *Reader) AppendAll(b []byte) ([]byte, error) {
	b = append(b, r.take(r.end-r.start)...)
	room := 4096
	if stat, err := r.p.Fstat(r.fd); err == nil && stat.Mode.IsRegular() {
		room = int(stat.Size) + 1 // one more, to see the end without growing
	}
	for ; !r.ended; room = 1 {
		if cap(b)-len(b) < room {
			b = append(make([]byte, 0, len(b)+max(room, len(b))), b...)
		}
		b = b[:len(b)+r.readRaw(b[len(b):cap(b)])]
	}
	return b, r.err
}

// CopyTo sends up to limit bytes (all, if negative) to w, and returns how many. The bytes do not
// pass through the guest.
func (r *Reader) CopyTo(w *Writer, limit int64) int64 {
	ahead := int64(r.end - r.start)
	if limit >= 0 {
		ahead = min(ahead, limit)
		limit -= ahead
	}
	w.Write(r.take(int(ahead)))
	if limit == 0 || r.ended {
		return ahead
	}
	if w.Flush(); w.err != nil {
		return ahead
	}
	n, reading, err := r.p.Copy(w.fd, r.fd, limit)
	switch {
	case err == nil:
		r.ended = n != limit
	case reading:
		r.ended, r.err = true, err
	default:
		w.fail(err)
	}
	return ahead + n
}
