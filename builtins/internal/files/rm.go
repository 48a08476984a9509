package files

import (
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// asking is when rm asks first.
type asking uint8

const (
	askNever asking = iota
	askOnce
	askAlways
)

// rm removes files and trees.
type rm struct {
	ask                           asking
	force, recursive, emptyDirs   bool
	verbose, oneFileSystem        bool
	preserveRoot, preserveAllRoot bool
}

func (c *rm) Declare(d *command.Decl) {
	c.preserveRoot = true
	d.Usage("[OPTION]... [FILE]...", "Remove each FILE.")
	command.Set(d.Flag("-f, --force", "never ask, and pass over files that do not exist"), &c.ask, askNever).On(&c.force)
	command.Set(d.Flag("-i", "ask before each removal"), &c.ask, askAlways).Off(&c.force)
	command.Set(d.Flag("-I", "ask once, before removing a tree or more than three files"), &c.ask, askOnce).Off(&c.force)
	d.Flag("--interactive[=WHEN]", "ask never, once or always").Func(c.setAsking)
	d.Flag("--one-file-system", "keep out of other mounts").On(&c.oneFileSystem)
	d.Flag("--no-preserve-root", "treat / as any other directory").Off(&c.preserveRoot)
	d.Flag("--preserve-root[=all]", "refuse / (the default), or with all any mount point").On(&c.preserveRoot).
		Func(func(value string) error {
			if c.preserveAllRoot = value == "all"; value != "" && value != "all" {
				return command.Exitf(1, "unrecognized --preserve-root argument: %s", quote(value))
			}
			return nil
		})
	d.Flag("-r, -R, --recursive", "remove directories and all that they hold").On(&c.recursive)
	d.Flag("-d, --dir", "remove empty directories").On(&c.emptyDirs)
	d.Flag("-v, --verbose", "name each file removed").On(&c.verbose)
}

func (c *rm) setAsking(value string) error {
	if value == "" {
		value = "always"
	}
	i, err := command.Choose("--interactive", value, "never", "no", "none", "once", "always", "yes")
	c.ask = [...]asking{askNever, askNever, askNever, askOnce, askAlways, askAlways}[i]
	c.force = c.force && c.ask == askNever
	return err
}

func (c *rm) Run(p *command.Proc) error {
	if len(p.Args) == 0 && !c.force {
		return needOperands(p, 1)
	}
	if c.ask == askOnce && (c.recursive || len(p.Args) > 3) {
		what := strconv.Itoa(len(p.Args)) + " argument"
		if len(p.Args) != 1 {
			what += "s"
		}
		if c.recursive {
			what += " recursively"
		}
		if !p.Confirm("rm: remove " + what + "? ") {
			return nil
		}
	}
	for _, path := range p.Args {
		c.removeTree(p, path)
	}
	return nil
}

func (c *rm) removeTree(p *command.Proc, root string) {
	var device uint64
	kept := 0 // the directories above this depth hold something that stays, and so stay in silence
	for e := range (walk.Walker{Kernel: p.Kernel}).Walk(root) {
		var ok bool
		switch {
		case e.Event == walk.Failed:
			ok = c.check(p, e, e.Err)
		case e.Event == walk.Leave:
			ok = e.Depth >= kept && c.remove(p, e)
		case e.Type != abi.ModeDir:
			ok = c.remove(p, e)
		default:
			if ok = c.mayEnter(p, e, &device); !ok {
				e.Skip()
			} else if !c.recursive {
				e.Skip()
				c.remove(p, e)
			}
		}
		if !ok {
			kept = e.Depth
		}
	}
}

// mayEnter applies the rules for directories. It notes the device of an operand.
func (c *rm) mayEnter(p *command.Proc, e *walk.Entry, device *uint64) bool {
	if !c.recursive && !c.emptyDirs {
		return c.check(p, e, abi.EISDIR)
	}
	if !c.recursive && holdsFiles(p, e.Path()) {
		return c.check(p, e, abi.ENOTEMPTY)
	}
	if e.Depth == 0 || c.oneFileSystem {
		stat, err := e.Stat()
		switch {
		case err != nil:
			return c.check(p, e, err)
		case e.Depth == 0:
			if *device = stat.Dev; c.refusesOperand(p, e.Name, stat) {
				return false
			}
		case stat.Dev != *device:
			p.Errorf("skipping %s, since it's on a different device", quote(e.Path()))
			return false
		}
	}
	return c.ask != askAlways || !holdsFiles(p, e.Path()) || p.Confirm("rm: descend into directory "+quote(e.Path())+"? ")
}

func holdsFiles(p *command.Proc, dir string) bool {
	entries, _ := p.ReadDir(dir, false)
	return len(entries) > 0
}

func (c *rm) refusesOperand(p *command.Proc, dir string, stat *abi.Stat) bool {
	if base := pathname.Base(dir); base == "." || base == ".." {
		p.Errorf("refusing to remove '.' or '..' directory: skipping %s", quote(dir))
		return true
	}
	if c.preserveRoot && c.recursive && refusesRoot(p, dir, stat) {
		return true
	}
	if c.preserveAllRoot {
		if parent, err := p.Stat(dir + "/.."); err != nil || parent.Dev != stat.Dev {
			p.Errorf("skipping %s, since it's on a different device", quote(dir))
			p.Warn("and --preserve-root=all is in effect")
			return true
		}
	}
	return false
}

// remove reports whether it met no failure.
func (c *rm) remove(p *command.Proc, e *walk.Entry) bool {
	path := e.Path()
	if c.ask == askAlways && !confirmRemoval(p, e) {
		return true
	}
	remove, done := p.Unlink, "removed "
	if e.Type == abi.ModeDir {
		remove, done = p.Rmdir, "removed directory "
	}
	err := remove(path)
	if err == nil && c.verbose {
		p.Out.WriteString(done + quote(path) + "\n")
	}
	if err != nil && e.Err != nil {
		err = e.Err // why the directory could not be emptied says more
	}
	return c.check(p, e, err)
}

func confirmRemoval(p *command.Proc, e *walk.Entry) bool {
	what := "file"
	if stat, err := e.Stat(); err == nil {
		what = filemode.Describe(stat)
	}
	if e.Type != abi.ModeSymlink && p.Access(e.Path(), abi.AccessWrite) == abi.EACCES {
		what = "write-protected " + what
	}
	return p.Confirm("rm: remove " + what + " " + quote(e.Path()) + "? ")
}

func (c *rm) check(p *command.Proc, e *walk.Entry, err error) bool {
	return err == nil || c.force && (err == abi.ENOENT || err == abi.ENOTDIR) || succeeded(p, err, "cannot remove", e.Path())
}
