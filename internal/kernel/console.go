package kernel

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
)

// console joins a run's standard streams to the caller's reader and writers.
// Once the run has returned, background processes find the input at its end and their output dropped.
type console struct {
	run   *Run
	input *consoleInput // nil if there is none

	mu      sync.Mutex // held during a write
	writers [3]io.Writer
}

func newConsole(r *Run, config RunConfig) *console {
	c := &console{run: r, writers: [3]io.Writer{abi.Stdout: config.Stdout, abi.Stderr: config.Stderr}}
	if config.Stdin != nil {
		c.input = &consoleInput{reader: config.Stdin, inode: r.kernel.newInode()}
	}
	return c
}

func (c *console) detach() {
	if c.input != nil {
		c.input.detach()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.writers[:])
}

// consoleStream is a standard stream as it was before any redirection.
type consoleStream struct {
	stream
	fd abi.FD
}

// descriptors returns the first process's table: the standard streams, or else kept with its
// standard streams, wherever they have moved to, replaced by this console's.
func (c *console) descriptors(kept *table) *table {
	var input stream = devNull
	if c.input != nil {
		input = c.input
	}
	k := c.run.kernel
	standard := []*openFile{
		{flags: abi.OpenRead, stream: consoleStream{input, abi.Stdin}},
		{flags: abi.OpenWrite, stream: consoleStream{&consoleOutput{c, abi.Stdout, k.newInode()}, abi.Stdout}},
		{flags: abi.OpenWrite, stream: consoleStream{&consoleOutput{c, abi.Stderr, k.newInode()}, abi.Stderr}},
	}
	if kept == nil {
		for _, f := range standard {
			f.retain()
		}
		return &table{script: standard}
	}
	for fd, f := range kept.script {
		if f == nil {
			continue
		}
		if old, ok := f.stream.(consoleStream); ok {
			kept.script[fd] = standard[old.fd].retain() // the old one holds nothing to release
		}
	}
	return kept
}

type consoleOutput struct {
	console *console
	fd      abi.FD
	inode   uint64
}

func (o *consoleOutput) write(_ *Process, b []byte) (int, error) {
	c := o.console
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.writers[o.fd]
	if w == nil {
		return len(b), nil
	}
	_, err := w.Write(b)
	if stop, ok := errors.AsType[*Stop](err); ok {
		c.run.halt(*stop)
		runtime.Goexit()
	}
	if err != nil {
		return 0, abi.EPIPE
	}
	return len(b), nil
}

func (*consoleOutput) read(*Process, []byte) (int, error) { return 0, abi.EBADF }
func (*consoleOutput) readable() <-chan struct{}          { return nil }
func (*consoleOutput) close() error                       { return nil }

func (o *consoleOutput) stat() (abi.Stat, error) {
	return anonymousStat(abi.ModeFIFO|0o600, o.inode), nil
}

// consoleInput reads the caller's reader only when a process asks, and on another goroutine,
// since a reader that blocks cannot be interrupted and must not hold up a kill.
type consoleInput struct {
	inode uint64

	mu      sync.Mutex
	reader  io.Reader // nil after the end
	buf     []byte
	unread  []byte
	err     error
	reading bool
	arrived event
}

func (in *consoleInput) readable() <-chan struct{} {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.requestLocked()
}

func (in *consoleInput) requestLocked() <-chan struct{} {
	if len(in.unread) > 0 || in.reader == nil {
		return nil
	}
	if !in.reading {
		in.reading = true
		if in.buf == nil {
			in.buf = make([]byte, 64<<10)
		}
		go in.fetch(in.reader)
	}
	return in.arrived.next()
}

func (in *consoleInput) fetch(reader io.Reader) {
	var n int
	var err error
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v", fault)
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		in.unread, in.reading = append(in.unread, in.buf[:max(0, min(n, len(in.buf)))]...), false
		if err != nil {
			in.reader = nil
			if err != io.EOF {
				in.err = abi.EIO
			}
		}
		in.arrived.fire()
	}()
	n, err = reader.Read(in.buf)
}

func (in *consoleInput) read(p *Process, b []byte) (int, error) {
	in.mu.Lock()
	for arrived := in.requestLocked(); arrived != nil; arrived = in.requestLocked() {
		in.mu.Unlock()
		p.Await(arrived)
		in.mu.Lock()
	}
	defer in.mu.Unlock()
	if len(in.unread) == 0 {
		return 0, in.err
	}
	n := copy(b, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

func (in *consoleInput) rewind(b []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.unread = slices.Concat(b, in.unread)
	in.arrived.fire()
}

func (in *consoleInput) detach() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.reader = nil
	in.arrived.fire()
}

func (*consoleInput) write(*Process, []byte) (int, error) { return 0, abi.EBADF }
func (*consoleInput) close() error                        { return nil }

func (in *consoleInput) stat() (abi.Stat, error) {
	return anonymousStat(abi.ModeFIFO|0o600, in.inode), nil
}
