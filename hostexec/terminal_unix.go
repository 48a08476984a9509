//go:build linux || darwin

package hostexec

import (
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/host"
)

// connectTerminal puts the streams that ask for it on one new pseudo-terminal. What the program
// prints there goes to the first of them that is an output.
func (p *plumbing) connectTerminal(c *host.Command) error {
	blocking, slave, err := pty.Open()
	if err != nil {
		return err
	}
	defer blocking.Close()
	p.childEnds = append(p.childEnds, slave)
	if err := pty.Setsize(blocking, &pty.Winsize{Rows: c.Terminal.Rows, Cols: c.Terminal.Columns}); err != nil {
		return err
	}
	master, err := withDeadlines(blocking)
	if err != nil {
		return err
	}
	p.ownEnds = append(p.ownEnds, master)
	for fd, s := range c.Streams {
		if !s.Terminal {
			continue
		}
		p.childFiles[fd] = slave
		switch {
		case s.Input != nil && p.feeders == nil:
			p.feeders = append(p.feeders, &feeder{from: s.Input, to: master})
		case s.Output != nil && p.outputs == nil:
			p.outputs = append(p.outputs, output{from: master, to: s.Output})
		}
	}
	return nil
}

// withDeadlines returns a copy of f that Go's poller watches.
func withDeadlines(f *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), f.Name()), nil
}

// typeEndOfInput types Ctrl+D, which within a line only sends that line.
func typeEndOfInput(terminal *os.File, endsLine bool) {
	keys := "\x04\x04"
	if endsLine {
		keys = "\x04"
	}
	_, _ = terminal.WriteString(keys) // fails only once the program has ended
}
