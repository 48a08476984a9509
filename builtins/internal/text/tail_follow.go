package text

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// follower is the part of tail that prints files as they grow.
type follower struct {
	follow, byName, retry bool
	pid                   int
	interval              time.Duration
	current               *followed // whose title was printed last
}

// followed is one of those files.
type followed struct {
	name    string
	in      *command.Reader // nil while the file is missing
	dropped bool
}

func (c *follower) declare(d *command.Decl) {
	c.interval = 20 * time.Millisecond
	d.Flag("-f, --follow[=HOW]", "go on printing what is added to the descriptor (the default) or the name").
		On(&c.follow).Func(c.setFollow)
	d.Flag("-F", "the same as --follow=name --retry").On(&c.follow).On(&c.byName).On(&c.retry)
	d.Flag("--retry", "keep trying to open a missing file").On(&c.retry)
	d.Flag("--pid=PID", "stop following once process PID has ended").Int(&c.pid, 0, "PID")
	d.Flag("-s, --sleep-interval=SECONDS", "wait this long between looks").Func(c.setInterval)
	d.Flag("--max-unchanged-stats=N", "has no effect, as a name is checked at every look").
		Int(new(int), 0, "maximum number of unchanged stats between opens")
}

func (c *follower) setFollow(how string) error {
	if c.byName = false; how == "" {
		return nil
	}
	i, err := command.Choose("--follow", how, "descriptor", "name")
	c.byName = i == 1
	return err
}

func (c *follower) setInterval(text string) error {
	x, n, _ := printf.ParseLong(text)
	if n == 0 || n < len(text) || x.NaN || x.Sign() < 0 {
		return errors.New("invalid number of seconds: " + command.QuoteValue(text))
	}
	seconds, _ := x.Float64()
	c.interval = time.Duration(min(seconds, 1e9) * float64(time.Second))
	return nil
}

func (c *tail) followInputs(p *command.Proc) error {
	names := p.Args
	if len(names) == 0 {
		names = []string{"-"}
	}
	if c.byName && slices.Contains(names, "-") {
		return errors.New("cannot follow '-' by name")
	}
	if c.retry && !c.byName {
		p.Warn("warning: --retry only effective for the initial open")
	}
	var files []*followed
	for _, name := range names {
		f := &followed{name: name}
		if err := c.start(p, f); err != nil {
			return err
		}
		// A pipe that has ended can bring no more.
		if stat, err := p.Fstat(abi.Stdin); name != "-" || err == nil && stat.Mode.IsRegular() {
			files = append(files, f)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return c.watch(p, files)
}

// start prints the end of a file as it stands.
func (c *tail) start(p *command.Proc, f *followed) error {
	in, err := p.OpenInput(f.name)
	if err != nil {
		p.Errorf("cannot open %s for reading: %v", command.Quote(f.name), err)
		f.dropped = !c.retry
		return nil
	}
	c.announce(p, f)
	if err := c.printEnd(p, in); err != nil {
		return err
	}
	if in.Err() == nil {
		f.in = in
		return nil
	}
	p.Errorf("error reading %s: %v", command.Quote(f.name), in.Err())
	in.Close()
	outcome := ""
	if f.dropped = !c.retry; f.dropped {
		outcome = "; giving up on this name"
	}
	p.Warn(command.QuoteIfNeeded(f.name) + ": cannot follow end of this type of file" + outcome)
	return nil
}

func (c *tail) announce(p *command.Proc, f *followed) {
	if c.current != f {
		c.printTitle(p, f.name)
		c.current = f
	}
}

func (c *tail) watch(p *command.Proc, files []*followed) error {
	buf := p.Borrow()
	for {
		if files = slices.DeleteFunc(files, func(f *followed) bool { return f.dropped }); len(files) == 0 {
			return errors.New("no files remaining")
		}
		// The last look comes after the writer's end, so that nothing it wrote is missed.
		last := c.pid != 0 && p.Kill(abi.PID(c.pid), 0) != nil
		for _, f := range files {
			c.printNew(p, f, buf)
			if (c.byName || f.in == nil) && c.reopen(p, f) {
				c.printNew(p, f, buf)
			}
		}
		if p.Out.Flush(); last {
			return nil
		}
		// Writing nothing tells whether anyone still reads, as in "tail -f log | grep -m1 ready".
		if _, err := p.Write(abi.Stdout, nil); err == abi.EPIPE {
			return command.Exit(abi.ExitBrokenPipe)
		}
		_ = p.Sleep(c.interval) // an early look does no harm
	}
}

func (c *tail) printNew(p *command.Proc, f *followed, buf []byte) {
	if f.in == nil {
		return
	}
	fd := f.in.FD()
	if offset, size, _ := extent(p, f.in); size < offset {
		p.Warn(command.QuoteIfNeeded(f.name) + ": file truncated")
		_, _ = p.SeekTo(fd, 0, io.SeekStart) // extent has just shown that it can seek
	}
	for {
		n, err := p.Read(fd, buf)
		if err != nil {
			p.Errorf("error reading %s: %v", command.Quote(f.name), err)
			f.dropped = true
		}
		if n == 0 {
			return
		}
		c.announce(p, f)
		p.Out.Write(buf[:n])
	}
}

// reopen reports whether f's name has come to stand for another file, which it then follows.
func (c *tail) reopen(p *command.Proc, f *followed) bool {
	named, err := p.Stat(f.name)
	event := "has appeared"
	if f.in != nil {
		if open, _ := p.Fstat(f.in.FD()); err == nil && open.SameFile(&named) {
			return false
		}
		f.in.Close()
		f.in, event = nil, "has been replaced"
		if err != nil && c.retry {
			p.Warnf("%s has become inaccessible: %v", command.Quote(f.name), err)
		} else if err != nil {
			p.Warnf("%s: %v", command.QuoteIfNeeded(f.name), err)
			f.dropped = true
		}
	}
	if err != nil || named.Mode.IsDir() {
		return false
	}
	if f.in, err = p.OpenReader(f.name); err == nil {
		p.Warn(command.Quote(f.name) + " " + event + ";  following new file")
	}
	return err == nil
}
