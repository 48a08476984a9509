package files

import (
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
)

// clearWay deals with what is at t.to: it refuses, skips, backs it up, removes it or leaves it to
// be overwritten.
func (c *copier) clearWay(t *transfer, operand bool) error {
	backsUp := c.backup.method != backupNone
	writesThrough := !(c.moving || c.removeFirst || backsUp || c.hardLinks || c.symbolicLinks ||
		t.source.Mode.IsSymlink() || t.source.Mode.IsDir())
	old, err := statOf(c.p, t.to, writesThrough)
	if err == abi.ENOENT {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot stat %s: %w", quote(t.to), err)
	}
	t.exists = true
	if err := c.checkClobber(t, &old); err != nil {
		return err
	}
	if earlier, ok := c.created[t.to]; ok && operand && !old.Mode.IsDir() {
		if !c.moving && sameName(c.p, earlier, t.from) {
			c.p.Warn("warning: source file " + quote(t.from) + " specified more than once")
			return errSkipped
		}
		return fmt.Errorf("will not overwrite just-created %s with %s", quote(t.to), quote(t.from))
	}
	switch {
	case backsUp && (c.moving || !old.Mode.IsDir()):
		return c.backUp(t)
	case !c.moving && !old.Mode.IsDir() && (c.removeFirst || t.source.Mode.IsSymlink() && !c.hardLinks && !c.symbolicLinks):
		return c.removeDestination(t)
	}
	return nil
}

func (c *copier) checkClobber(t *transfer, old *abi.Stat) error {
	merges := t.source.Mode.IsDir() && !c.moving
	switch {
	case c.clobbering == noClobber && !merges:
		return errSkipped
	case c.hardLinks && !merges && old.SameFile(&t.source):
		return errSkipped
	case c.wouldDestroySource(t, old):
		return fmt.Errorf("%s and %s are the same file", quote(t.from), quote(t.to))
	case c.onlyNewer && !t.source.Mode.IsDir() && old.Mtime >= t.source.Mtime:
		return errSkipped
	case c.clobbering == clobberIfAsked && !merges && !c.confirm(t.to, old.Mode):
		return errSkipped
	case old.Mode.IsDir() == t.source.Mode.IsDir() || c.moving && c.backup.method != backupNone:
		return nil
	case old.Mode.IsDir():
		return fmt.Errorf("cannot overwrite directory %s with non-directory", quote(t.to))
	}
	return fmt.Errorf("cannot overwrite non-directory %s with directory %s", quote(t.to), quote(t.from))
}

// wouldDestroySource reports whether the destination is the source under this or another name.
func (c *copier) wouldDestroySource(t *transfer, old *abi.Stat) bool {
	if sameName(c.p, t.from, t.to) {
		return true
	}
	backsUp := c.backup.method != backupNone
	if old.Mode.IsSymlink() || backsUp && !t.followed {
		return false
	}
	if t.source.Mode.IsSymlink() || t.followed {
		target, err := c.p.Stat(t.from)
		return err == nil && target.SameFile(old)
	}
	return old.SameFile(&t.source) && (old.Mode.IsDir() || !c.removeFirst)
}

func (c *copier) confirm(path string, mode abi.Mode) bool {
	question := "overwrite " + quote(path)
	if !mode.IsSymlink() && c.p.Access(path, abi.AccessWrite) == abi.EACCES {
		shown := fmt.Sprintf("%04o", mode.Perm())
		question = "unwritable " + quote(path) + " (mode " + shown + ", " + filemode.String(mode)[1:] + "); try anyway"
		if c.moving || c.force || c.removeFirst {
			question = "replace " + quote(path) + ", overriding mode " + showMode(mode)
		}
	}
	return c.p.Confirm(c.p.Name + ": " + question + "? ")
}

func (c *copier) backUp(t *transfer) error {
	kept := c.backup.name(c.p, t.to)
	if sameName(c.p, kept, t.from) {
		verb := "copied"
		if c.moving {
			verb = "moved"
		}
		return errors.New("backing up " + quote(t.to) + " might destroy source;  " + quote(t.from) + " not " + verb)
	}
	if err := c.p.Rename(pathname.TrimSlashes(t.to), kept); err != nil {
		return fmt.Errorf("cannot backup %s: %w", quote(t.to), err)
	}
	t.kept, t.exists = kept, false
	return nil
}

func (c *copier) removeDestination(t *transfer) error {
	if err := c.p.Unlink(t.to); err != nil {
		return fmt.Errorf("cannot remove %s: %w", quote(t.to), err)
	}
	if t.exists = false; c.verbose {
		c.p.Out.WriteString("removed " + quote(t.to) + "\n")
	}
	return nil
}
