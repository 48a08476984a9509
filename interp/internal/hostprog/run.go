package hostprog

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	_ "github.com/nacre-sh/nacre/hostexec" // sets its part of package wiring
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wiring"
)

// Run runs c as the process p, on p's descriptors. If terminal has a size, those that are the run's
// own streams go through a pseudo-terminal. An error means that the program did not start.
func Run(p *kernel.Process, c *host.Command, terminal host.Size) (status int, err error) {
	onTerminal := false
	handles := p.Handles()
	if terminal != (host.Size{}) && len(handles) > int(abi.Stdout) && handles[abi.Stdout] != nil {
		onTerminal, c.Terminal = handles[abi.Stdout].IsConsole(), terminal
	}
	if onTerminal {
		c.Env = slices.Clone(c.Env)
		if i := slices.Index(c.Env, "TERM=dumb"); i >= 0 {
			c.Env[i] = "TERM=xterm-256color"
		}
	}
	if mask := p.CurrentUmask(); mask != kernel.DefaultUmask {
		c.Umask = &mask
	}
	var lost atomic.Pointer[error]
	for fd, h := range handles {
		c.Streams = append(c.Streams, streamFor(abi.FD(fd), h, onTerminal, &lost))
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	ended := make(chan struct{})
	defer close(ended)
	go relayKill(p, handles, cancel, ended)
	status, err = wiring.RunProgram(ctx, c)
	if failure := lost.Load(); failure != nil {
		_, _ = p.Write(abi.Stderr, fmt.Appendf(nil, "%s: write error: %v\n", c.Args[0], *failure)) // the status tells too
		if status == 0 || status == 128+int(abi.SIGPIPE) {
			status = 1
		}
	}
	return status, err
}

// lastWords is how long a program's output is still taken after a signal. Its reader may have stalled.
const lastWords = 1200 * time.Millisecond

// relayKill stops the program if its process is killed before it has ended.
func relayKill(p *kernel.Process, handles []*kernel.Handle, stop context.CancelCauseFunc, ended <-chan struct{}) {
	select {
	case <-ended:
		return
	case <-p.Done():
		stop(causeOf(p))
	}
	select {
	case <-ended:
	case <-time.After(lastWords):
		for _, h := range handles {
			if h != nil {
				h.Interrupt()
			}
		}
	}
}

// output is a program's way to a file. The program only writes to a pipe, and so would never learn
// that the disk is full.
type output struct {
	file *kernel.Handle
	lost *atomic.Pointer[error]
}

func (o output) Write(b []byte) (int, error) {
	n, err := o.file.Write(b)
	if err != nil && err != abi.EPIPE && err != abi.EINTR {
		o.lost.Store(&err)
	}
	return n, err
}

func streamFor(fd abi.FD, h *kernel.Handle, onTerminal bool, lost *atomic.Pointer[error]) host.Stream {
	if h == nil {
		return host.Stream{}
	}
	s := host.Stream{Terminal: onTerminal && h.IsConsole()}
	switch {
	case h.IsNull() && !s.Terminal:
		s.Null = true
	case h.Writable() && (!h.Readable() || fd == abi.Stdout || fd == abi.Stderr):
		h.Linger()
		s.Output = output{h, lost}
	default:
		h.ReadAhead()
		s.Input = h
	}
	return s
}

func causeOf(p *kernel.Process) error {
	switch sig, closing := p.KilledBy(); {
	case closing && p.Detached():
		return host.Abandoned{}
	case sig != 0:
		return host.Signalled(sig)
	}
	return context.Canceled
}
