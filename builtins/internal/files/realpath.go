package files

import (
	"cmp"
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// realpath prints resolved paths.
type realpath struct {
	need                      pathname.Need
	keepLinks, logical, quiet bool
	relativeTo, relativeBase  string
	delimiter                 byte
}

func (c *realpath) Declare(d *command.Decl) {
	c.delimiter = '\n'
	d.Usage("[OPTION]... FILE...", "Print the absolute path of each FILE, of which all but the last component must exist.")
	command.Set(d.Flag("-e, --canonicalize-existing", "all components must exist"), &c.need, pathname.NeedAll)
	command.Set(d.Flag("-m, --canonicalize-missing", "none need exist"), &c.need, pathname.NeedNothing)
	d.Flag("-L, --logical", "apply .. before following links").On(&c.logical).Off(&c.keepLinks)
	d.Flag("-P, --physical", "follow links as they come (the default)").Off(&c.logical).Off(&c.keepLinks)
	d.Flag("-s, --strip, --no-symlinks", "follow no link").On(&c.keepLinks).Off(&c.logical)
	d.Flag("--relative-to=DIR", "print paths relative to DIR").String(&c.relativeTo)
	d.Flag("--relative-base=DIR", "but only those below DIR").String(&c.relativeBase)
	d.Flag("-q, --quiet", "fail without a message").On(&c.quiet)
	command.Set(d.Flag("-z, --zero", "end each line with NUL"), &c.delimiter, 0)
}

func (c *realpath) Run(p *command.Proc) error {
	if err := needOperands(p, 1); err != nil {
		return err
	}
	from, err := c.resolveDir(p, cmp.Or(c.relativeTo, c.relativeBase))
	if err != nil {
		return err
	}
	base, err := c.resolveDir(p, cmp.Or(c.relativeBase, "/"))
	if err != nil {
		return err
	}
	for _, name := range p.Args {
		path, err := c.resolve(p, name)
		if err != nil {
			if p.Status = 1; !c.quiet {
				p.Warnf("%s: %v", command.QuoteIfNeeded(name), err)
			}
			continue
		}
		if from != "" && pathname.Within(from, base) && pathname.Within(path, base) {
			path = pathname.Relative(path, from)
		}
		p.Out.WriteString(path)
		p.Out.WriteByte(c.delimiter)
	}
	return nil
}

func (c *realpath) resolve(p *command.Proc, name string) (string, error) {
	path, err := pathname.Canonical(p, name, c.need, !c.keepLinks && !c.logical)
	if err == nil && c.logical {
		return pathname.Canonical(p, path, c.need, true)
	}
	return path, err
}

// resolveDir is resolve for the value of an option, which may be absent.
func (c *realpath) resolveDir(p *command.Proc, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	path, err := c.resolve(p, name)
	if err == nil && c.need == pathname.NeedAll {
		err = checkDir(p, path)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", command.QuoteIfNeeded(name), err)
	}
	return path, nil
}
