package store

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	maxPart = 512 << 10
	// maxLast bounds the data of a commit's last record, which any node reads to find the shell.
	maxLast = 64 << 10
	// recordWeight is the length of data that takes about as long to load as a further record does.
	recordWeight = 16 << 10
	// slack is the weight that any log may have, however small its shell.
	slack = 1 << 20
)

// Commit is data to add to a log: all of it, or none.
type Commit struct {
	// Whole says that the data replace all before them.
	Whole bool
	Write func(io.Writer) error
	// Bytes is what the shell will count against MaxBytes, its tenant's limit; zero is no limit.
	// A commit that adds nothing to the count is never refused.
	Bytes, MaxBytes int64
	Used            time.Time
}

// NeedsWhole reports whether the next commit must be whole, given about how long that would be.
// So a log is never much more than twice its shell.
func (l *Log) NeedsWhole(size int64) bool { return l.head.Torn || l.head.Weight > 2*size+slack }

// Append adds a commit, and returns once that is durable. After a *LimitError nothing was written.
func (l *Log) Append(ctx context.Context, c Commit) error {
	if l.head.Torn && !c.Whole {
		return errors.New("a torn log needs a whole commit")
	}
	release, err := l.store.reserve(ctx, l.key.Tenant, c.Bytes-l.head.Bytes, c.MaxBytes)
	if err != nil {
		return err
	}
	defer release()
	before := l.head
	w := partWriter{ctx: ctx, log: l, size: int(min(maxPart, l.store.conn.MaxPayload()/2))}
	if w.size <= 0 { // not yet known
		w.size = maxLast
	}
	if err = c.Write(&w); err == nil && len(w.data) > maxLast {
		err = w.flush()
	}
	if err != nil {
		return err
	}
	next := l.head
	next.Bytes, next.Used, next.Last, next.Torn, next.Pending = c.Bytes, c.Used.UnixMilli(), 0, false, false
	if c.Whole {
		next.Base, next.Weight = before.seq, next.Weight-before.Weight
	}
	if err = l.write(ctx, commit, next, w.data); err == nil && c.Whole {
		l.store.purge(ctx, l.key, next.Base)
	}
	return err
}

// partWriter writes all but the end of a commit.
type partWriter struct {
	ctx  context.Context
	log  *Log
	size int
	data []byte
}

func (w *partWriter) Write(b []byte) (written int, err error) {
	for written < len(b) && err == nil {
		n := min(len(b)-written, w.size-len(w.data))
		if w.data, written = append(w.data, b[written:written+n]...), written+n; len(w.data) == w.size {
			err = w.flush()
		}
	}
	return written, err
}

func (w *partWriter) flush() error {
	next, data := w.log.head, w.data
	next.Torn, w.data = true, data[:0]
	return w.log.write(w.ctx, part, next, data)
}

// Replay calls read with the data of each commit since the last whole one, which it must read to
// the end. It holds one record in memory at a time.
func (l *Log) Replay(ctx context.Context, read func(io.Reader) error) error {
	r := commitReader{ctx: ctx, log: l, seq: l.head.Base}
	if l.head.Last != 0 && l.head.Base != 0 {
		// A node may have stopped between a whole commit and its purge.
		probe, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if _, err := l.store.shells.GetMsg(probe, l.head.Base); err == nil {
			l.store.purge(ctx, l.key, l.head.Base)
		}
	}
	for r.seq < l.head.Last {
		r.data, r.ended = nil, false
		if err := read(&r); r.err != nil {
			return r.err
		} else if err != nil {
			return err
		}
	}
	return nil
}

type commitReader struct {
	ctx   context.Context
	log   *Log
	seq   uint64 // of the last record read
	data  []byte
	ended bool
	err   error
}

func (r *commitReader) Read(b []byte) (int, error) {
	for len(r.data) == 0 {
		if r.ended {
			return 0, io.EOF
		}
		if r.err = retry(r.ctx, r.next); r.err != nil {
			return 0, r.err
		}
	}
	n := copy(b, r.data)
	r.data = r.data[n:]
	return n, nil
}

func (r *commitReader) next(ctx context.Context) error {
	found, data, err := r.log.store.readAfter(ctx, r.log.key, r.seq)
	switch {
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return errBehind
	case err != nil:
		return err
	case found.seq > r.log.head.seq:
		return final{errTaken}
	case found.Prev != r.seq:
		return final{errDamaged}
	}
	r.seq, r.data, r.ended = found.seq, data, found.Kind == commit
	return nil
}
