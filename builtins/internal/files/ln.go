package files

import (
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// ln makes links.
type ln struct {
	backup                               backup
	target                               target
	symbolic, relative, logical, tryDirs bool
	force, ask, noFollow, verbose        bool
}

func (c *ln) Declare(d *command.Decl) {
	d.Usage("[OPTION]... TARGET... [LINK | DIRECTORY]", "Make a link to each TARGET: a hard one, unless -s is given.")
	d.Flag("-s, --symbolic", "make symbolic links").On(&c.symbolic)
	d.Flag("-r, --relative", "with -s, spell TARGET relative to the link").On(&c.relative)
	d.Flag("-f, --force", "replace a file that is in the way").On(&c.force).Off(&c.ask)
	d.Flag("-i, --interactive", "ask whether to replace it").On(&c.ask).Off(&c.force)
	d.Flag("-n, --no-dereference", "take a LINK that leads to a directory as a file").On(&c.noFollow)
	d.Flag("-L, --logical", "follow a TARGET that is a symbolic link").On(&c.logical)
	d.Flag("-P, --physical", "link to the symbolic link itself (the default)").Off(&c.logical)
	d.Flag("-d, -F, --directory", "try a hard link to a directory, which fails").On(&c.tryDirs)
	d.Flag("-v, --verbose", "name each link").On(&c.verbose)
	c.backup.declare(d)
	c.target.declare(d)
}

func (c *ln) Run(p *command.Proc) error {
	if c.relative && !c.symbolic {
		return errors.New("cannot do --relative without --symbolic")
	}
	if c.target.hasDir && !c.target.isFile {
		if err := checkDir(p, c.target.dir); err == abi.ENOTDIR {
			return fmt.Errorf("target %s is not a directory", quote(c.target.dir))
		} else if err != nil {
			return fmt.Errorf("failed to access %s: %w", quote(c.target.dir), err)
		}
	} else if len(p.Args) == 1 && !c.target.isFile {
		p.Args = append(p.Args, ".")
	}
	sources, err := c.target.split(p.Args, func(path string) error {
		stat, err := statOf(p, path, !c.noFollow)
		if err == nil && !stat.Mode.IsDir() {
			return abi.ENOTDIR
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := c.backup.settle(p); err != nil {
		return err
	}
	for _, source := range sources {
		if err := c.link(p, source, c.target.destination(source)); err != nil {
			p.Errorf("%v", err)
		}
	}
	return nil
}

func (c *ln) link(p *command.Proc, source, link string) error {
	if !c.symbolic {
		stat, err := statOf(p, source, c.logical)
		if err != nil {
			return fmt.Errorf("failed to access %s: %w", quote(source), err)
		}
		if stat.Mode.IsDir() && !c.tryDirs {
			return fmt.Errorf("%s: hard link not allowed for directory", command.QuoteIfNeeded(source))
		}
	}
	old, err := p.Lstat(link)
	replacing := err == nil && (c.force || c.ask || c.backup.method != backupNone)
	switch {
	case !replacing:
	case old.Mode.IsDir():
		return fmt.Errorf("%s: cannot overwrite directory", command.QuoteIfNeeded(link))
	case sameName(p, source, link) && !(c.symbolic && (old.Mode.IsSymlink() || c.backup.method != backupNone)):
		return fmt.Errorf("%s and %s are the same file", quote(source), quote(link))
	case c.ask && !p.Confirm("ln: replace "+quote(link)+"? "):
		return nil
	}
	if c.relative {
		source = relativeTarget(p, source, link)
	}
	kept := ""
	if replacing && c.backup.method != backupNone {
		kept, replacing = c.backup.name(p, link), false
		if err := p.Rename(link, kept); err != nil {
			return fmt.Errorf("cannot backup %s: %w", quote(link), err)
		}
	}
	if err := c.create(p, source, link, replacing); err != nil {
		restoreBackup(p, kept, link)
		return c.explain(err, source, link)
	}
	c.announce(p, source, link, kept)
	return nil
}

// sameName reports whether two paths are one entry of one directory.
func sameName(p *command.Proc, a, b string) bool {
	if pathname.Base(a) != pathname.Base(b) {
		return false
	}
	dirA, errA := p.Stat(pathname.Dir(a))
	dirB, errB := p.Stat(pathname.Dir(b))
	return errA == nil && errB == nil && dirA.SameFile(&dirB)
}

func relativeTarget(p *command.Proc, source, link string) string {
	dir, dirErr := pathname.Canonical(p, pathname.Dir(link), pathname.NeedNothing, true)
	path, pathErr := pathname.Canonical(p, source, pathname.NeedNothing, true)
	if dirErr != nil || pathErr != nil {
		return source
	}
	return pathname.Relative(path, dir)
}

func (c *ln) create(p *command.Proc, source, link string, replacing bool) error {
	create := func(path string) error { return hardLink(p, source, path, c.logical) }
	if c.symbolic {
		create = func(path string) error { return p.Symlink(source, path) }
	}
	if replacing {
		return replace(p, link, create)
	}
	return create(link)
}

func hardLink(p *command.Proc, source, link string, follow bool) (err error) {
	if follow {
		if source, err = p.Realpath(source); err != nil {
			return err
		}
	}
	return p.Link(source, link)
}

// replace puts a file that create makes in the place of path, which a failure leaves as it was.
func replace(p *command.Proc, path string, create func(path string) error) error {
	temporary := pathname.Join(pathname.Dir(path), ".nacre"+p.RandomLetters(8))
	if err := create(temporary); err != nil {
		return err
	}
	err := p.Rename(temporary, path)
	_ = p.Unlink(temporary) // still there after a failure, or if both were links to one file
	return err
}

func (c *ln) explain(err error, source, link string) error {
	what := "hard link " + quote(link)
	switch {
	case c.symbolic && (source == "" || err == abi.ENAMETOOLONG):
		what = "symbolic link " + quote(link) + " -> " + quote(source)
	case c.symbolic:
		what = "symbolic link " + quote(link)
	case err != abi.EEXIST && err != abi.ENOSPC && err != abi.EROFS:
		what += " => " + quote(source)
	}
	return fmt.Errorf("failed to create %s: %w", what, err)
}

func (c *ln) announce(p *command.Proc, source, link, kept string) {
	if !c.verbose {
		return
	}
	if kept != "" {
		p.Out.WriteString(quote(kept) + " ~ ")
	}
	arrow := " => "
	if c.symbolic {
		arrow = " -> "
	}
	p.Out.WriteString(quote(link) + arrow + quote(source) + "\n")
}
