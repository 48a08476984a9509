package files

import (
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// mv renames files. Between mounts it copies, and removes the source only if all of it arrived.
type mv struct {
	copier
	target       target
	stripSlashes bool
}

func (c *mv) Declare(d *command.Decl) {
	c.moving, c.recursive, c.keepMode, c.keepTimes, c.keepLinks = true, true, true, true, true
	d.Usage("[OPTION]... SOURCE... DESTINATION", "Rename SOURCE to DESTINATION, or move it there if that is a directory.")
	command.Set(d.Flag("-f, --force", "overwrite without asking (the default)"), &c.clobbering, clobber)
	c.declare(d, &c.target, &c.stripSlashes)
}

func (c *mv) Run(p *command.Proc) error {
	sources, err := c.begin(p, &c.target)
	for _, from := range sources {
		if c.stripSlashes {
			from = pathname.TrimSlashes(from)
		}
		c.report(c.move(&transfer{from: from, to: c.target.destination(from)}))
	}
	return err
}

func (c *mv) move(t *transfer) (err error) {
	if t.source, err = c.p.Lstat(t.from); err != nil {
		return fmt.Errorf("cannot stat %s: %w", quote(t.from), err)
	}
	if err := c.clearWay(t, true); err != nil {
		return err
	}
	switch err = c.p.Rename(t.from, t.to); err {
	case nil:
		c.announce("renamed ", t)
		c.remember(t)
	case abi.EXDEV:
		err = c.moveAcross(t)
	case abi.EINVAL:
		err = fmt.Errorf("cannot move %s to a subdirectory of itself, %s", quote(t.from), quote(t.to))
	default:
		err = fmt.Errorf("cannot move %s to %s: %w", quote(t.from), quote(t.to), err)
	}
	if err != nil {
		restoreBackup(c.p, t.kept, t.to)
	}
	return err
}

func (c *mv) moveAcross(t *transfer) error {
	if t.exists {
		remove := c.p.Unlink
		if t.source.Mode.IsDir() {
			remove = c.p.Rmdir
		}
		if err := remove(t.to); err != nil {
			return fmt.Errorf("inter-device move failed: %s to %s; unable to remove target: %w", quote(t.from), quote(t.to), err)
		}
	}
	if !c.copyTree(t.from, t.to) {
		return errSkipped
	}
	remover := rm{recursive: true, preserveRoot: true, verbose: c.verbose}
	remover.removeTree(c.p, t.from)
	return nil
}
