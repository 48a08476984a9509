package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// clobbering is what happens to a file that is in the way.
type clobbering uint8

const (
	clobber clobbering = iota
	clobberIfAsked
	noClobber
)

// copier is the work that cp, mv and install share: settling with what is at the destination, and
// copying files and trees.
type copier struct {
	p      *command.Proc
	backup backup
	follow walk.Follow

	clobbering                     clobbering
	onlyNewer, force, removeFirst  bool
	recursive, oneFileSystem       bool
	keepMode, keepTimes, keepLinks bool
	plainMode, attributesOnly      bool
	hardLinks, symbolicLinks       bool
	verbose, moving                bool

	umask   abi.Mode
	copies  map[fileID]string // where each file with several names went first
	created map[string]string // the destinations of earlier operands, and their sources
}

type fileID struct{ device, inode uint64 }

// transfer is one file on its way.
type transfer struct {
	from, to string
	source   abi.Stat
	followed bool
	exists   bool   // something is at to
	kept     string // the backup of what was there
}

// errSkipped ends the transfer of a file that the options say to leave.
var errSkipped = errors.New("skipped")

// report prints a failure, and reports whether the transfer went through.
func (c *copier) report(err error) bool {
	if err != nil && err != errSkipped {
		c.p.Errorf("%v", err)
	}
	return err == nil
}

// copyTree copies one operand, and reports whether all of it was copied.
func (c *copier) copyTree(from, to string) (ok bool) {
	ok = true
	var dirs []transfer
	var top abi.Stat // of the directory at to
	for e := range (walk.Walker{Kernel: c.p.Kernel, Follow: c.follow, Stat: true}).Walk(from) {
		t := transfer{from: e.Path(), to: to, followed: e.Followed}
		if e.Depth > 0 {
			t.to = pathname.Join(dirs[e.Depth-1].to, e.Name)
		}
		var err error
		if e.Event == walk.Leave {
			err = c.finishDir(&dirs[e.Depth], e.Err)
			dirs = dirs[:e.Depth]
		} else if err = c.examine(e, &t); err == nil && e.Depth > 0 && t.source.SameFile(&top) {
			err = fmt.Errorf("cannot copy a directory, %s, into itself, %s", quote(from), quote(to))
		} else if err == nil {
			err = c.copyOne(&t, e.Depth == 0)
		}
		if !c.report(err) {
			ok = false
			e.Skip()
		} else if e.Event == walk.Visit && e.Type == abi.ModeDir {
			if dirs = append(dirs, t); e.Depth == 0 {
				top, _ = c.p.Stat(to)
			} else if c.oneFileSystem && t.source.Dev != dirs[0].source.Dev {
				e.Skip()
				c.report(c.finishDir(&t, nil))
				dirs = dirs[:e.Depth]
			}
		}
	}
	return ok
}

// examine fills in t.source, if the file can be copied at all.
func (c *copier) examine(e *walk.Entry, t *transfer) error {
	err := e.Err
	if e.Type == abi.ModeSymlink && err == nil && (c.follow == walk.FollowAll || c.follow == walk.FollowRoot && e.Depth == 0) {
		err = abi.ENOENT
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot stat %s: %w", quote(t.from), err)
	case e.Event == walk.Loop:
		return errors.New("cannot copy cyclic symbolic link " + quote(t.from))
	case e.Type == abi.ModeDir && !c.recursive && c.p.Name == "cp":
		return errors.New("-r not specified; omitting directory " + quote(t.from))
	case e.Type == abi.ModeDir && !c.recursive:
		return errors.New("omitting directory " + quote(t.from))
	}
	stat, err := e.Stat()
	t.source = *stat
	return err
}

func (c *copier) copyOne(t *transfer, operand bool) error {
	if !c.moving { // mv has cleared the way
		if err := c.clearWay(t, operand); err != nil {
			return err
		}
	}
	if t.source.Mode.IsDir() {
		return c.startDir(t)
	}
	if c.moving {
		c.announce("copied ", t)
	} else {
		c.announce("", t)
	}
	if err := c.create(t); err != nil {
		restoreBackup(c.p, t.kept, t.to)
		return err
	}
	if operand {
		c.remember(t)
	}
	return nil
}

func (c *copier) announce(verb string, t *transfer) {
	if !c.verbose {
		return
	}
	c.p.Out.WriteString(verb + quote(t.from) + " -> " + quote(t.to))
	if t.kept != "" {
		c.p.Out.WriteString(" (backup: " + quote(t.kept) + ")")
	}
	c.p.Out.WriteByte('\n')
}

// remember guards the destination of an operand from later operands of the same name.
func (c *copier) remember(t *transfer) {
	if len(c.p.Args) > 1 && c.backup.method != backupNumbered {
		if c.created == nil {
			c.created = map[string]string{}
		}
		c.created[t.to] = t.from
	}
}

// startDir makes a directory that its owner can fill, whatever its mode is to be.
func (c *copier) startDir(t *transfer) error {
	if t.exists {
		return nil
	}
	if err := c.p.Mkdir(t.to, 0o700); err != nil {
		return fmt.Errorf("cannot create directory %s: %w", quote(t.to), err)
	}
	if !c.moving {
		c.announce("", t)
	} else if c.verbose {
		c.p.Out.WriteString("created directory " + quote(t.to) + "\n")
	}
	return nil
}

func (c *copier) finishDir(t *transfer, readErr error) error {
	var err error
	if !t.exists {
		err = c.p.Chmod(t.to, c.newMode(t.source.Mode))
	}
	switch {
	case readErr != nil:
		return fmt.Errorf("cannot access %s: %w", quote(t.from), readErr)
	case err != nil:
		return fmt.Errorf("setting permissions for %s: %w", quote(t.to), err)
	}
	return c.preserve(t)
}

// newMode returns the permissions of a new copy, before any are preserved.
func (c *copier) newMode(source abi.Mode) abi.Mode {
	switch {
	case c.plainMode && source.IsDir():
		source = 0o777
	case c.plainMode:
		source = 0o666
	case source.IsDir():
		source &= 0o1777
	default:
		source &= 0o777
	}
	return source &^ c.umask
}

func (c *copier) preserve(t *transfer) error {
	link := t.source.Mode.IsSymlink()
	if c.keepTimes {
		if err := c.p.Chtimes(t.to, t.source.Atime, t.source.Mtime, !link); err != nil && !link {
			return fmt.Errorf("preserving times for %s: %w", quote(t.to), err)
		}
	}
	if c.keepMode && !link {
		if err := c.p.Chmod(t.to, t.source.Mode.Perm()); err != nil {
			return fmt.Errorf("preserving permissions for %s: %w", quote(t.to), err)
		}
	}
	return nil
}

// create makes the copy of anything but a directory.
func (c *copier) create(t *transfer) error {
	if c.keepLinks && (t.source.Nlink > 1 || c.follow != walk.FollowNone) {
		id := fileID{t.source.Dev, t.source.Ino}
		if first, ok := c.copies[id]; ok {
			return c.link(t, true, "cannot create hard link %s to %s: %w", first, func(path string) error { return c.p.Link(first, path) })
		}
		if c.copies == nil {
			c.copies = map[fileID]string{}
		}
		c.copies[id] = t.to
	}
	switch {
	case c.symbolicLinks:
		if !strings.HasPrefix(t.from, "/") && !sameName(c.p, t.to, pathname.Base(t.to)) {
			return errors.New(command.QuoteIfNeeded(t.to) + ": can make relative symbolic links only in current directory")
		}
		return c.link(t, c.force, "cannot create symbolic link %s to %s: %w", t.from, func(path string) error { return c.p.Symlink(t.from, path) })
	case c.hardLinks:
		return c.link(t, c.force, "cannot create hard link %s to %s: %w", t.from, func(path string) error { return hardLink(c.p, t.from, path, t.followed) })
	case t.source.Mode.IsSymlink():
		return c.copyLink(t)
	case t.source.Mode.IsRegular() || !c.recursive:
		return c.copyContents(t)
	}
	return fmt.Errorf("cannot create special file %s: %w", quote(t.to), abi.EPERM)
}

func (c *copier) link(t *transfer, mayReplace bool, failure, target string, create func(path string) error) error {
	err := create(t.to)
	if err == abi.EEXIST && mayReplace {
		err = replace(c.p, t.to, create)
	}
	if err != nil {
		return fmt.Errorf(failure, quote(t.to), quote(target), err)
	}
	return nil
}

func (c *copier) copyLink(t *transfer) error {
	target, err := c.p.Readlink(t.from)
	if err != nil {
		return fmt.Errorf("cannot read symbolic link %s: %w", quote(t.from), err)
	}
	if err := c.p.Symlink(target, t.to); err != nil {
		return fmt.Errorf("cannot create symbolic link %s: %w", quote(t.to), err)
	}
	return c.preserve(t)
}

func (c *copier) copyContents(t *transfer) error {
	in, err := c.p.Open(t.from, abi.OpenRead, 0)
	if err != nil {
		return fmt.Errorf("cannot open %s for reading: %w", quote(t.from), err)
	}
	defer c.p.Close(in)
	out, err := c.openDestination(t)
	if err != nil {
		return err
	}
	reading := false
	if !c.attributesOnly {
		_, reading, err = c.p.Copy(out, in, -1)
	}
	switch closeErr := c.p.Close(out); {
	case err != nil && reading:
		return fmt.Errorf("error reading %s: %w", quote(t.from), err)
	case err != nil:
		return fmt.Errorf("error writing %s: %w", quote(t.to), err)
	case closeErr != nil:
		return fmt.Errorf("failed to close %s: %w", quote(t.to), closeErr)
	}
	return c.preserve(t)
}

func (c *copier) openDestination(t *transfer) (fd abi.FD, err error) {
	if t.exists {
		flags := abi.OpenWrite | abi.OpenTruncate
		if c.attributesOnly {
			flags = abi.OpenWrite
		}
		if fd, err = c.p.Open(t.to, flags, 0); err != nil && c.force {
			if err := c.removeDestination(t); err != nil {
				return abi.NoFD, err
			}
		}
	}
	if !t.exists {
		fd, err = c.p.Open(t.to, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, c.newMode(t.source.Mode))
	}
	switch {
	case err == nil:
		return fd, nil
	case err == abi.EEXIST:
		return abi.NoFD, errors.New("not writing through dangling symlink " + quote(t.to))
	case err == abi.EISDIR && strings.HasSuffix(t.to, "/"):
		err = abi.ENOTDIR
	}
	return abi.NoFD, fmt.Errorf("cannot create regular file %s: %w", quote(t.to), err)
}
