package find

import (
	"fmt"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

func (c *find) prune(e *walk.Entry) bool {
	if !c.contentsFirst {
		e.Skip()
	}
	return true
}

// stop is false so that the rest of a conjunction is not applied. The other operators look at c.quit.
func (c *find) stop(*walk.Entry) bool {
	c.quit = true
	return false
}

func (c *find) delete(e *walk.Entry) bool {
	path := e.Path()
	if path == "." {
		return true
	}
	remove := c.p.Unlink
	if e.Type == abi.ModeDir && !e.Followed {
		remove = c.p.Rmdir
	}
	err := remove(path)
	if err == nil || err == abi.ENOENT && c.ignoreVanished {
		return true
	}
	c.p.Errorf("cannot delete %s: %v", command.QuoteValue(path), err)
	return false
}

// printer returns the action print, print0 or ls.
func (c *find) printer(kind string, out *command.Writer) test {
	c.acts = true
	switch kind {
	case "print":
		return printName(out, '\n')
	case "print0":
		return printName(out, 0)
	}
	return func(e *walk.Entry) bool {
		if stat := c.stat(e); stat != nil {
			c.printDetails(out, e, stat)
		}
		return true
	}
}

func printName(out *command.Writer, end byte) test {
	return func(e *walk.Entry) bool {
		out.Commit(append(append(append(out.Reserve(len(e.Dir)+len(e.Name)+1), e.Dir...), e.Name...), end))
		return true
	}
}

func (c *find) printDetails(out *command.Writer, e *walk.Entry, stat *abi.Stat) {
	format := "%b %e  %Y"
	modified := c.local(stat.Mtime)
	if age := c.now.Sub(modified); -time.Hour <= age && age <= 180*day {
		format = "%b %e %H:%M"
	}
	name := quoting.Escape.Quote(e.Path(), ` "`)
	if e.Type == abi.ModeSymlink {
		name += " -> " + quoting.Escape.Quote(c.target(e), ` "`)
	}
	out.Printf("%9d %6d %s %3d %-8s %-8s %8d %s %s\n", stat.Ino, (stat.Blocks+1)/2, filemode.String(stat.Mode), stat.Nlink,
		abi.UserName, abi.UserName, stat.Size, timefmt.Format(format, modified), name)
}

// local returns a file's time in the process's zone, and ends the process if that is not known.
func (c *find) local(at int64) time.Time {
	if c.zone == nil {
		now, err := dates.Now(c.p)
		if err != nil {
			c.p.Abort(c.p.Conclude(err))
		}
		c.zone = now.Location()
	}
	return time.Unix(0, at).In(c.zone)
}

// output is a file that actions write to.
type output struct {
	path string
	*command.Writer
}

func (c *find) printToFile(name, path string) (test, error) {
	if name == "-fprintf" && len(c.args) == 0 {
		return nil, invalidArgument(name, path)
	}
	out, err := c.openOutput(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", command.QuoteValue(path), err)
	case name == "-fprintf":
		return c.printf(out, c.take())
	}
	return c.printer(strings.TrimPrefix(name, "-f"), out), nil
}

// openOutput gives all the actions that name one file the same writer.
func (c *find) openOutput(path string) (out *command.Writer, err error) {
	if stat, err := c.p.Stat(path); err == nil {
		for _, o := range c.outputs {
			if open, _ := c.p.Fstat(o.FD()); open.SameFile(&stat) {
				return o.Writer, nil
			}
		}
	}
	switch path {
	case "/dev/stdout":
		return c.p.Out, nil
	case "/dev/stderr":
		out = c.p.NewWriter(abi.Stderr)
	default:
		if out, err = c.p.OpenWriter(path, abi.OpenReplace); err != nil {
			return nil, err
		}
	}
	c.outputs = append(c.outputs, output{path, out})
	return out, nil
}

func (c *find) flushOutputs() {
	for _, o := range c.outputs {
		if o.Flush(); o.Err() != nil {
			c.p.Abort(c.p.Conclude(fmt.Errorf("%s: %w", command.QuoteValue(o.path), o.Err())))
		}
	}
}
