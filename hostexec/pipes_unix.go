//go:build linux || darwin

package hostexec

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
)

// maxPipe is the most that a pipe holds unless root has raised it. Draining stops there, so that a
// process that was left behind and keeps writing cannot hold up the result.
const maxPipe = 1 << 20

type chunk [64 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// plumbing carries bytes between a program's descriptors and its streams.
type plumbing struct {
	childFiles []*os.File
	// childEnds are closed once the program has its own copies, and ownEnds when it has ended.
	childEnds, ownEnds []*os.File
	feeders            []*feeder
	outputs            []output
	pumps              sync.WaitGroup
}

func connect(c *host.Command) (*plumbing, error) {
	p := &plumbing{childFiles: make([]*os.File, len(c.Streams))}
	var err error
	if terminalOf(c.Streams) >= 0 {
		err = p.connectTerminal(c)
	}
	for fd := 0; fd < len(c.Streams) && err == nil; fd++ {
		if !c.Streams[fd].Terminal {
			p.childFiles[fd], err = p.open(c.Streams, fd)
		}
	}
	if err != nil {
		p.abandon()
		return nil, err
	}
	return p, nil
}

// open returns the program's end of one stream.
func (p *plumbing) open(streams []host.Stream, fd int) (*os.File, error) {
	s := streams[fd]
	if s.Input == nil && s.Output == nil {
		if !s.Null {
			return nil, nil
		}
		null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
		p.childEnds = append(p.childEnds, null)
		return null, err
	}
	for earlier := range fd {
		if streams[earlier] == s {
			return p.childFiles[earlier], nil
		}
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	if s.Input != nil {
		p.ownEnds = append(p.ownEnds, r, w)
		p.feeders = append(p.feeders, &feeder{from: s.Input, to: w, leftovers: r})
		return r, nil
	}
	p.childEnds, p.ownEnds = append(p.childEnds, w), append(p.ownEnds, r)
	p.outputs = append(p.outputs, output{from: r, to: s.Output})
	return w, nil
}

func (p *plumbing) pump() {
	closeAll(p.childEnds)
	for _, f := range p.feeders {
		p.pumps.Go(f.feed)
	}
	for _, o := range p.outputs {
		p.pumps.Go(o.copy)
	}
}

// finish delivers what the program wrote and gives back what it did not read. It does not wait for
// the pipes to close, since a process that was left behind may hold them for ever.
func (p *plumbing) finish() {
	for _, f := range p.ownEnds {
		_ = f.SetDeadline(time.Unix(1, 0)) // fails only for an end that is closed already
	}
	for _, f := range p.feeders {
		f.from.Interrupt()
	}
	p.pumps.Wait()
	for _, f := range p.feeders {
		f.giveBack()
	}
	closeAll(p.ownEnds)
}

func (p *plumbing) abandon() {
	closeAll(p.childEnds)
	closeAll(p.ownEnds)
}

func closeAll(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// output copies one pipe from the program.
type output struct {
	from *os.File
	to   io.Writer
}

func (o output) copy() {
	buf := chunks.Get().(*chunk)
	defer chunks.Put(buf)
	for {
		n, err := o.from.Read(buf[:])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			drain(o.from, buf, o.to)
		}
		if err != nil {
			return
		}
		// A program that is being stopped keeps its pipe, so that SIGPIPE does not cut its clean-up short.
		if _, err := o.to.Write(buf[:n]); err != nil && !errors.Is(err, abi.EINTR) {
			o.from.Close()
			return
		}
	}
}

// drain copies what f holds now, without waiting for more.
func drain(f *os.File, buf *chunk, to io.Writer) {
	raw, err := f.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		if syscall.SetNonblock(int(fd), true) != nil {
			return
		}
		for total := 0; total < maxPipe; {
			n, _ := syscall.Read(int(fd), buf[:])
			if n <= 0 {
				return
			}
			if _, err := to.Write(buf[:n]); err != nil {
				return
			}
			total += n
		}
	})
}

// feeder copies an input to the program. It has to read ahead, and in "while read f; do prog; done"
// that would swallow the loop's lines, so it keeps the pipe's other end to take back what is left.
type feeder struct {
	from      host.Input
	to        *os.File
	leftovers *os.File // nil for a terminal
	unwritten []byte
}

func (f *feeder) feed() {
	buf := chunks.Get().(*chunk)
	defer chunks.Put(buf)
	endsLine := true
	for {
		n, readErr := f.from.Read(buf[:])
		if n > 0 {
			endsLine = buf[n-1] == '\n'
			if written, err := f.to.Write(buf[:n]); err != nil {
				f.unwritten = append(f.unwritten, buf[written:n]...)
				return
			}
		}
		if readErr != nil {
			break
		}
	}
	if f.leftovers != nil {
		f.to.Close()
	} else {
		typeEndOfInput(f.to, endsLine)
	}
}

func (f *feeder) giveBack() {
	var left bytes.Buffer
	if f.leftovers != nil {
		buf := chunks.Get().(*chunk)
		drain(f.leftovers, buf, &left)
		chunks.Put(buf)
	}
	f.from.Unread(append(left.Bytes(), f.unwritten...))
}
