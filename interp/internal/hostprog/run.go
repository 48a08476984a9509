package hostprog

import (
	"context"
	"slices"

	"github.com/nacre-sh/nacre/hostexec"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/kernel"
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
	for fd, h := range handles {
		c.Streams = append(c.Streams, streamFor(abi.FD(fd), h, onTerminal))
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	go func() {
		select {
		case <-ctx.Done():
		case <-p.Done():
			cancel(causeOf(p))
		}
	}()
	return hostexec.Run(ctx, c)
}

func streamFor(fd abi.FD, h *kernel.Handle, onTerminal bool) host.Stream {
	if h == nil {
		return host.Stream{}
	}
	s := host.Stream{Terminal: onTerminal && h.IsConsole()}
	switch {
	case h.IsNull() && !s.Terminal:
		s.Null = true
	case h.Writable() && (!h.Readable() || fd == abi.Stdout || fd == abi.Stderr):
		s.Output = h
	default:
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
