// Package journal writes nacred's log and its audit trail, as lines of JSON that hold no token.
package journal

import (
	"io"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/server/tenant"
)

const (
	maxDelay  = 50 * time.Millisecond
	maxBuffer = 64 << 10
)

// Writer gathers whole lines, so that a request does not pay for a system call, and strikes out
// any token in them. It drops nothing: while its output is blocked, so are its callers.
type Writer struct {
	// failed hears of the first error after a write that worked.
	failed func(error)

	mu      sync.Mutex
	out     io.Writer
	pending []byte
	failing bool
}

// NewWriter returns a Writer, which must be flushed at the end. failed may not write to it.
func NewWriter(out io.Writer, failed func(error)) *Writer { return &Writer{out: out, failed: failed} }

func (w *Writer) Write(lines []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) == 0 {
		time.AfterFunc(maxDelay, w.Flush)
	}
	if w.pending = append(w.pending, lines...); len(w.pending) >= maxBuffer {
		w.flushLocked()
	}
	return len(lines), nil
}

// Flush writes what has been gathered.
func (w *Writer) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flushLocked()
}

// Redirect sends later lines to another output.
func (w *Writer) Redirect(out io.Writer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flushLocked()
	w.out = out
}

func (w *Writer) flushLocked() {
	if len(w.pending) == 0 {
		return
	}
	tenant.Redact(w.pending)
	_, err := w.out.Write(w.pending)
	if err != nil && !w.failing {
		w.failed(err)
	}
	w.pending, w.failing = w.pending[:0], err != nil
}
