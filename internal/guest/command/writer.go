package command

import (
	"fmt"
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Writer buffers output to a descriptor. It keeps its first error and then drops all output, so a
// caller checks once, with Close or Err. Standard output instead ends the process.
type Writer struct {
	p     *Proc
	fd    abi.FD
	buf   []byte
	err   error
	fatal bool
}

// NewWriter returns a Writer for fd. Only p.Out is flushed when the process ends.
func (p *Proc) NewWriter(fd abi.FD) *Writer { return &Writer{p: p, fd: fd} }

// OpenWriter opens path for writing; a new file gets the usual permissions.
func (p *Proc) OpenWriter(path string, flags abi.OpenFlags) (*Writer, error) {
	fd, err := p.Open(path, flags|abi.OpenWrite, 0o666)
	if err != nil {
		return nil, err
	}
	return p.NewWriter(fd), nil
}

// FD returns the descriptor.
func (w *Writer) FD() abi.FD { return w.fd }

// Err returns the first error.
func (w *Writer) Err() error { return w.err }

// Write implements io.Writer.
func (w *Writer) Write(b []byte) (int, error) {
	if len(b) >= BufferSize/4 {
		w.Flush()
		w.send(b)
	} else {
		if len(b) > cap(w.buf)-len(w.buf) {
			w.makeRoom()
		}
		w.buf = append(w.buf, b...)
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(b), nil
}

// WriteString implements io.StringWriter.
func (w *Writer) WriteString(s string) (int, error) {
	n := len(s)
	for room := cap(w.buf) - len(w.buf); len(s) > room; room = cap(w.buf) {
		w.buf, s = append(w.buf, s[:room]...), s[room:]
		w.makeRoom()
	}
	w.buf = append(w.buf, s...)
	if w.err != nil {
		return 0, w.err
	}
	return n, nil
}

// WriteByte implements io.ByteWriter.
func (w *Writer) WriteByte(c byte) error {
	if len(w.buf) == cap(w.buf) {
		w.makeRoom()
	}
	w.buf = append(w.buf, c)
	return w.err
}

// WriteInt writes n in decimal, padded on the left with spaces to width.
func (w *Writer) WriteInt(n int64, width int) {
	var room [20]byte
	digits := strconv.AppendInt(room[:0], n, 10)
	w.Repeat(' ', width-len(digits))
	w.Commit(append(w.Reserve(len(digits)), digits...))
}

// Repeat writes c n times.
func (w *Writer) Repeat(c byte, n int) {
	for ; n > 0; n-- {
		w.WriteByte(c)
	}
}

// Printf writes with a format. It is too slow for use on every line.
func (w *Writer) Printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

// Reserve lends the buffer, with room for n more bytes if n is at most BufferSize. The caller
// appends to it and hands it to Commit, with no other use of w between.
func (w *Writer) Reserve(n int) []byte {
	if n > cap(w.buf)-len(w.buf) {
		w.makeRoom()
	}
	return w.buf
}

// Commit takes back the buffer that Reserve lent.
func (w *Writer) Commit(buf []byte) {
	w.buf = buf
	if len(buf) >= BufferSize {
		w.Flush()
	}
}

// Flush writes what is buffered.
func (w *Writer) Flush() {
	if pending := w.buf; len(pending) > 0 {
		w.buf = pending[:0]
		w.send(pending)
	}
}

// Close flushes, closes the descriptor and returns the first error.
func (w *Writer) Close() error {
	w.Flush()
	w.p.scratch.giveBack(w.buf)
	w.buf = nil
	if err := w.p.Close(w.fd); w.err == nil {
		w.err = err
	}
	return w.err
}

func (w *Writer) makeRoom() {
	if w.buf == nil {
		w.buf = w.p.scratch.borrow()[:0]
	}
	w.Flush()
}

func (w *Writer) send(b []byte) {
	if w.err != nil {
		return
	}
	if _, err := w.p.Write(w.fd, b); err != nil {
		w.fail(err)
	}
}

func (w *Writer) fail(err error) {
	w.err = err
	switch {
	case !w.fatal:
	case err == abi.EPIPE:
		panic(abort(abi.ExitBrokenPipe))
	default:
		w.p.Warn("write error: " + err.Error())
		panic(abort(w.p.decl.failureStatus))
	}
}
