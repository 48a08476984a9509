package files

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// install copies files and sets their modes.
type install struct {
	copier
	target                               target
	mode                                 filemode.Change
	dirs, parents, ifChanged, otherOwner bool
}

func (c *install) Declare(d *command.Decl) {
	c.follow, c.removeFirst, c.mode = walk.FollowAll, true, filemode.Exactly(0o755)
	d.Usage("[OPTION]... SOURCE... DESTINATION", "Copy as cp does, to new files with the mode 755.")
	d.Flag("-m, --mode=MODE", "give them this mode, spelled as for chmod").Func(setMode(&c.mode))
	d.Flag("-d, --directory", "make each operand a directory, with its parents").On(&c.dirs)
	d.Flag("-D", "make the missing parents of DESTINATION").On(&c.parents)
	d.Flag("-C, --compare", "leave a file that has the same contents and mode").On(&c.ifChanged)
	d.Flag("-p, --preserve-timestamps", "keep the times").On(&c.keepTimes)
	d.Flag("-o, --owner=OWNER", "only "+abi.UserName+" is permitted").Func(c.setOwner("user"))
	d.Flag("-g, --group=GROUP", "the same").Func(c.setOwner("group"))
	d.Flag("-v, --verbose", "name each file").On(&c.verbose)
	d.Flag("-c", "no effect")
	d.Flag("-s, --strip", "").Unsupported("install the file as it is")
	d.Flag("--strip-program=PROGRAM", "").Unsupported("run PROGRAM on the file afterwards")
	d.Flag("--preserve-context", "no effect: there are no security contexts")
	c.backup.declare(d)
	c.target.declare(d)
	declareContext(d)
}

func (c *install) setOwner(kind string) func(string) error {
	return func(name string) error {
		id, known := account.ID(name)
		if !known {
			return errors.New("invalid " + kind + " " + command.QuoteValue(name))
		}
		c.otherOwner = c.otherOwner || id != abi.UserID
		return nil
	}
}

func (c *install) Run(p *command.Proc) error {
	c.p = p
	p.Umask(0)
	maker := dirMaker{p: p, parentMode: 0o755}
	if c.verbose {
		maker.announcement = "creating directory"
	}
	switch {
	case len(p.Args) == 0:
	case c.dirs && c.target.hasDir:
		return errors.New("target directory not allowed when installing a directory")
	case c.dirs:
		for _, dir := range p.Args {
			if maker.makeParents(dir) && maker.make(dir, 0o700, true) {
				c.finish(dir, abi.ModeDir)
			}
		}
		return nil
	case c.parents && c.target.hasDir && !maker.makeParents(pathname.Join(c.target.dir, "file")),
		c.parents && !c.target.hasDir && len(p.Args) == 2 && !maker.makeParents(p.Args[1]):
		return nil
	}
	sources, err := c.begin(p, &c.target)
	for _, from := range sources {
		if to := c.target.destination(from); !(c.ifChanged && c.isCurrent(from, to)) && c.copyTree(from, to) {
			c.finish(to, abi.ModeRegular)
		}
	}
	return err
}

func (c *install) finish(path string, kind abi.Mode) {
	if c.otherOwner {
		c.report(fmt.Errorf("cannot change ownership of %s: %w", quote(path), abi.EPERM))
	}
	succeeded(c.p, c.p.Chmod(path, c.mode.Apply(kind, 0)), "cannot change permissions of", path)
}

// isCurrent reports whether installing from would change nothing about to.
func (c *install) isCurrent(from, to string) bool {
	if stat, err := c.p.Lstat(to); err != nil || stat.Mode != abi.ModeRegular|c.mode.Apply(abi.ModeRegular, 0) {
		return false
	}
	var files [2]*command.Reader
	for i, path := range [...]string{from, to} {
		var err error
		if files[i], err = c.p.OpenReader(path); err != nil {
			return false
		}
		defer files[i].Close()
	}
	for {
		a, b := files[0].Chunk(), files[1].Chunk()
		n := min(len(a), len(b))
		if n == 0 || !bytes.Equal(a[:n], b[:n]) {
			return len(a)+len(b) == 0 && files[0].Err() == nil && files[1].Err() == nil
		}
		files[0].Unread(len(a) - n)
		files[1].Unread(len(b) - n)
	}
}
