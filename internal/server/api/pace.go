package api

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

// minRate is the slowest, in bytes a second, that a client may send or take a body for long.
const minRate = 32 << 10

// patience bounds the time spent waiting for a client, in one direction. Waiting spends it, and
// bytes earn it back up to its limit, so neither a stall nor a trickle can hold a shell for long.
type patience struct{ left, limit time.Duration }

func (p *patience) spend(since time.Time, bytes int) {
	p.left = min(p.limit, p.left-time.Since(since)+time.Duration(bytes)*time.Second/minRate)
}

// pacedBody is a request's body, read with patience. Its errors are problems.
type pacedBody struct {
	io.ReadCloser
	conn *http.ResponseController
	patience
	// err is final. A deadline set after the end would pass for a hang-up.
	err error
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	now := time.Now()
	_ = b.conn.SetReadDeadline(now.Add(b.left)) // only a closed connection refuses, and then so does Read
	n, err := b.ReadCloser.Read(p)
	b.spend(now, n)
	switch {
	case err == nil || err == io.EOF:
		_ = b.conn.SetReadDeadline(time.Time{})
		b.err = err
	case errors.Is(err, os.ErrDeadlineExceeded):
		b.err = problemf(slowClient, "the body came too slowly; send it without pauses")
	default:
		b.err = problemf(invalidRequest, "the body is incomplete (%v); send it again", err)
	}
	return n, b.err
}

// pacedWriter is a response, written with patience. It keeps what the log needs.
type pacedWriter struct {
	http.ResponseWriter
	conn *http.ResponseController
	patience
	status int
	bytes  int64
	// err is why a write failed.
	err error
}

func (w *pacedWriter) WriteHeader(status int) {
	if w.status == 0 && status >= http.StatusOK {
		w.status = status
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *pacedWriter) Write(b []byte) (done int, err error) {
	const piece = 64 << 10
	if w.status == 0 {
		w.WriteHeader(http.StatusOK)
	}
	for done < len(b) && err == nil {
		var n int
		began := w.begin()
		n, err = w.ResponseWriter.Write(b[done:min(len(b), done+piece)])
		w.end(began, n)
		done += n
	}
	w.bytes, w.err = w.bytes+int64(done), cmp.Or(w.err, err)
	return done, err
}

// writeLast ends an answer. Its last byte waits in the buffer until the handler has returned, so a client
// that has the whole answer never finds its call still counted against a quota. The log gets any error.
func (w *pacedWriter) writeLast(b []byte) {
	if _, err := w.Write(b[:len(b)-1]); err == nil {
		_, _ = w.Write(b[len(b)-1:])
	}
}

// FlushError is how an [http.ResponseController] flushes.
func (w *pacedWriter) FlushError() error {
	if w.status == 0 {
		w.WriteHeader(http.StatusOK)
	}
	defer w.end(w.begin(), 0)
	return w.conn.Flush()
}

func (w *pacedWriter) begin() time.Time {
	now := time.Now()
	_ = w.conn.SetWriteDeadline(now.Add(w.left)) // only a closed connection refuses, and then so does the write
	return now
}

// end lifts the deadline, which over HTTP/2 would also break a stream that is only idle.
func (w *pacedWriter) end(began time.Time, bytes int) {
	w.spend(began, bytes)
	_ = w.conn.SetWriteDeadline(time.Time{})
}
