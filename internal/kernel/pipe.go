package kernel

import (
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
)

const (
	pipeSize = len(block{})
	// atomicWrite is the most that is written in one piece, as PIPE_BUF is.
	atomicWrite = 4096
)

// pipe is a bounded ring of bytes.
type pipe struct {
	owner *Run
	inode uint64

	mu                 sync.Mutex
	ring               *block // nil until the first write
	start, size        int
	rewound            []byte // given back by a reader, and read before the ring
	noReader, noWriter bool
	filled, drained    event
}

type (
	pipeReader struct{ *pipe }
	pipeWriter struct{ *pipe }
)

// Pipe implements [abi.Kernel].
func (p *Process) Pipe() (r, w abi.FD, err error) {
	if err := p.admit(2); err != nil {
		return abi.NoFD, abi.NoFD, err
	}
	p.reserve(p.run, int64(pipeSize))
	q := &pipe{owner: p.run, inode: p.kernel.newInode()}
	return p.install(pipeReader{q}, abi.OpenRead), p.install(pipeWriter{q}, abi.OpenWrite), nil
}

func (q *pipe) read(p *Process, b []byte) (int, error) {
	q.mu.Lock()
	for !q.readyLocked() {
		filled := q.filled.next()
		q.mu.Unlock()
		p.Await(filled)
		q.mu.Lock()
	}
	defer q.mu.Unlock()
	if len(q.rewound) > 0 || q.size == 0 {
		n := copy(b, q.rewound)
		q.rewound = q.rewound[n:]
		return n, nil
	}
	b = b[:min(len(b), q.size)]
	copy(b[copy(b, q.ring[q.start:]):], q.ring[:])
	q.start, q.size = (q.start+len(b))%pipeSize, q.size-len(b)
	if q.size == 0 {
		q.start = 0
	}
	if pipeSize-q.size >= atomicWrite {
		q.drained.fire()
	}
	return len(b), nil
}

// write takes as much of b as there is room for, and waits only if that is too little.
func (q *pipe) write(p *Process, b []byte) (int, error) {
	q.mu.Lock()
	for pipeSize-q.size < min(len(b), atomicWrite) && !q.noReader {
		drained := q.drained.next()
		q.mu.Unlock()
		p.Await(drained)
		q.mu.Lock()
	}
	defer q.mu.Unlock()
	if q.noReader {
		return 0, abi.EPIPE
	}
	if q.ring == nil {
		q.ring = blocks.Get().(*block)
	}
	b = b[:min(len(b), pipeSize-q.size)]
	copy(q.ring[:], b[copy(q.ring[(q.start+q.size)%pipeSize:], b):])
	q.size += len(b)
	q.filled.fire()
	return len(b), nil
}

func (q *pipe) broken() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.noReader
}

func (q *pipe) readable() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.readyLocked() {
		return nil
	}
	return q.filled.next()
}

func (q *pipe) readyLocked() bool { return q.size > 0 || len(q.rewound) > 0 || q.noWriter }

func (q *pipe) rewind(b []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.rewound = slices.Concat(b, q.rewound)
	q.filled.fire()
}

func (q *pipe) stat() (abi.Stat, error) { return anonymousStat(abi.ModeFIFO|0o600, q.inode), nil }

func (r pipeReader) close() error { return r.closeEnd(&r.noReader) }
func (w pipeWriter) close() error { return w.closeEnd(&w.noWriter) }

func (q *pipe) closeEnd(closed *bool) error {
	q.mu.Lock()
	*closed = true
	q.filled.fire()
	q.drained.fire()
	last := q.noReader && q.noWriter
	q.mu.Unlock()
	if last {
		if q.ring != nil {
			blocks.Put(q.ring)
		}
		q.owner.kernel.release(q.owner, int64(pipeSize))
	}
	return nil
}
