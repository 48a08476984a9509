package files

import (
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// readlink prints where symbolic links lead.
type readlink struct {
	need                          pathname.Need
	canonical, noNewline, verbose bool
	delimiter                     byte
}

func (c *readlink) Declare(d *command.Decl) {
	c.delimiter = '\n'
	d.Usage("[OPTION]... FILE...", "Print the target of each symbolic link.")
	command.Set(d.Flag("-f, --canonicalize", "follow every link; all but the last component must exist"), &c.need, pathname.NeedParent).On(&c.canonical)
	command.Set(d.Flag("-e, --canonicalize-existing", "the same, and all must exist"), &c.need, pathname.NeedAll).On(&c.canonical)
	command.Set(d.Flag("-m, --canonicalize-missing", "the same, and none need exist"), &c.need, pathname.NeedNothing).On(&c.canonical)
	d.Flag("-n, --no-newline", "print no newline at the end").On(&c.noNewline)
	d.Flag("-q, -s, --quiet, --silent", "fail without a message (the default)").Off(&c.verbose)
	d.Flag("-v, --verbose", "say what failed").On(&c.verbose)
	command.Set(d.Flag("-z, --zero", "end each line with NUL"), &c.delimiter, 0)
}

func (c *readlink) Run(p *command.Proc) error {
	if c.noNewline && len(p.Args) > 1 {
		p.Warn("ignoring --no-newline with multiple arguments")
		c.noNewline = false
	}
	for _, path := range p.Args {
		target, err := c.resolve(p, path)
		if err != nil {
			if p.Status = 1; c.verbose {
				p.Warnf("%s: %v", command.QuoteIfNeeded(path), err)
			}
			continue
		}
		if p.Out.WriteString(target); !c.noNewline {
			p.Out.WriteByte(c.delimiter)
		}
	}
	return needOperands(p, 1)
}

func (c *readlink) resolve(p *command.Proc, path string) (string, error) {
	if c.canonical {
		return pathname.Canonical(p, path, c.need, true)
	}
	return p.Readlink(path)
}
