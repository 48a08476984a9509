package files

import (
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// treeChange holds what chmod, chown and chgrp have in common.
type treeChange struct {
	changes, verbose, quiet bool
	recursive, preserveRoot bool
	reference               string
	contentsFirst           bool
}

func (c *treeChange) declare(d *command.Decl) {
	d.Flag("-c, --changes", "name each file that changes").On(&c.changes).Off(&c.verbose)
	d.Flag("-v, --verbose", "name every file").On(&c.verbose).On(&c.changes)
	d.Flag("-f, --silent, --quiet", "fail without a message").On(&c.quiet)
	d.Flag("--no-preserve-root", "treat / as any other directory (the default)").Off(&c.preserveRoot)
	d.Flag("--preserve-root", "refuse to descend from /").On(&c.preserveRoot)
	d.Flag("--reference=RFILE", "copy from RFILE").String(&c.reference)
	d.Flag("-R, --recursive", "change all that is below directories too").On(&c.recursive)
}

func (c *treeChange) statReference(p *command.Proc) (abi.Stat, error) {
	stat, err := p.Stat(c.reference)
	if err != nil {
		err = fmt.Errorf("failed to get attributes of %s: %w", quote(c.reference), err)
	}
	return stat, err
}

func (c *treeChange) fail(p *command.Proc, err error, doing, path string) {
	if p.Status = 1; !c.quiet {
		succeeded(p, err, doing, path)
	}
}

// each calls change for each file that can be examined.
func (c *treeChange) each(p *command.Proc, follow walk.Follow, change func(*walk.Entry, *abi.Stat)) {
	for _, root := range p.Args {
		for e := range (walk.Walker{Kernel: p.Kernel, Follow: follow, Stat: true}).Walk(root) {
			switch {
			case e.Event == walk.Failed:
				c.fail(p, e.Err, "cannot access", e.Path())
				if c.verbose {
					p.Out.WriteString(quote(e.Path()) + " could not be accessed\n")
				}
			case e.Err != nil:
				c.fail(p, e.Err, "cannot read directory", e.Path())
			case e.Event != walk.Loop:
				c.visit(p, e, change)
			}
		}
	}
}

func (c *treeChange) visit(p *command.Proc, e *walk.Entry, change func(*walk.Entry, *abi.Stat)) {
	switch stat, _ := e.Stat(); {
	case !c.recursive || e.Type != abi.ModeDir:
		e.Skip()
		change(e, stat)
	case c.preserveRoot && refusesRoot(p, e.Path(), stat):
		e.Skip()
	case c.contentsFirst == (e.Event == walk.Leave):
		change(e, stat)
	}
}

// chmod changes permissions.
type chmod struct {
	treeChange
	dashModes []string // those spelled like options, as -w is
	change    filemode.Change
	umask     abi.Mode
}

func (c *chmod) Declare(d *command.Decl) {
	d.Usage("[OPTION]... MODE[,MODE]... FILE...", "Change the permissions of each FILE.")
	c.declare(d)
	d.Note("A MODE is an octal number, or any of ugoa, one of + - =, and any of rwxXst or one of ugo.")
	d.Rewrite(c.sift)
}

// sift takes the modes out from among the options, and returns the other arguments.
func (c *chmod) sift(args []string) (rest []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			return append(rest, args[i:]...)
		case len(arg) > 1 && arg[0] == '-' && strings.IndexByte("rwxXstugoa,+=01234567", arg[1]) >= 0:
			c.dashModes = append(c.dashModes, arg)
		default:
			rest = append(rest, arg)
		}
	}
	return rest
}

func (c *chmod) Run(p *command.Proc) error {
	if err := c.readMode(p); err != nil {
		return err
	}
	c.umask = p.Mask()
	c.each(p, walk.FollowRoot, func(e *walk.Entry, stat *abi.Stat) { c.apply(p, e, stat.Mode) })
	return nil
}

func (c *chmod) readMode(p *command.Proc) error {
	text := strings.Join(c.dashModes, ",")
	if text != "" && c.reference != "" {
		return command.Usagef("cannot combine mode and --reference options")
	}
	if text == "" && c.reference == "" {
		if err := needOperands(p, 2); err != nil {
			return err
		}
		text, p.Args = p.Args[0], p.Args[1:]
	}
	if err := needOperands(p, 1); err != nil {
		return err
	}
	if c.reference != "" {
		stat, err := c.statReference(p)
		c.change = filemode.Exactly(stat.Mode)
		return err
	}
	var ok bool
	if c.change, ok = filemode.Parse(text); !ok {
		return command.Usagef("invalid mode: %s", command.QuoteValue(text))
	}
	return nil
}

func (c *chmod) apply(p *command.Proc, e *walk.Entry, old abi.Mode) {
	path := e.Path()
	if old.IsSymlink() {
		if e.Depth == 0 {
			if p.Status = 1; !c.quiet {
				p.Warn("cannot operate on dangling symlink " + quote(path))
			}
		} else if c.verbose {
			p.Out.Printf("neither symbolic link %s nor referent has been changed\n", quote(path))
		}
		return
	}
	perm := c.change.Apply(old, c.umask)
	switch err := p.Chmod(path, perm); {
	case err != nil:
		if c.fail(p, err, "changing permissions of", path); c.verbose {
			p.Out.Printf("failed to change mode of %s from %s to %s\n", quote(path), showMode(old), showMode(perm))
		}
		return
	case c.changes && perm != old.Perm():
		p.Out.Printf("mode of %s changed from %s to %s\n", quote(path), showMode(old), showMode(perm))
	case c.verbose:
		p.Out.Printf("mode of %s retained as %s\n", quote(path), showMode(perm))
	}
	if expected := c.change.Apply(old, 0); c.dashModes != nil && perm&^expected != 0 {
		p.Errorf("%s: new permissions are %s, not %s", command.QuoteIfNeeded(path), filemode.String(perm)[1:], filemode.String(expected)[1:])
	}
}

// showMode returns permissions as in "0644 (rw-r--r--)".
func showMode(m abi.Mode) string { return fmt.Sprintf("%04o (%s)", m.Perm(), filemode.String(m)[1:]) }
