// Package review turns the changes of overlays into a patch, or makes them in the volumes below.
package review

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Overlay is an overlay under review, and where it is mounted.
type Overlay struct {
	Path string
	*layer.Review
}

// PathOf returns the path in the sandbox of a name in the overlay.
func (o Overlay) PathOf(name string) string { return path.Join(o.Path, name) }

// Apply makes all the changes and empties the overlays, or else leaves everything as it was.
//
// It first writes each new file beside its place under a temporary name. Only then does it touch
// what is there, by renames that it can take back, keeping what it displaces until the end.
func Apply(overlays []Overlay) error {
	if err := conflicts(overlays, true); err != nil {
		return err
	}
	transactions := make([]*transaction, len(overlays))
	var err error
	for i, o := range overlays {
		transactions[i] = newTransaction(o)
		if err == nil {
			err = transactions[i].stage()
		}
	}
	if err == nil {
		// Staging takes time. It may also have changed the modes of directories, so they are left out.
		err = conflicts(overlays, false)
	}
	for _, t := range transactions {
		if err == nil {
			err = t.commit()
		}
	}
	errs := []error{err}
	for _, t := range transactions {
		if err != nil {
			errs = append(errs, t.rollBack())
		} else {
			errs = append(errs, t.finish())
		}
	}
	return errors.Join(errs...)
}

func conflicts(overlays []Overlay, dirs bool) error {
	var paths []string
	for _, o := range overlays {
		for i := range o.Changes {
			if c := &o.Changes[i]; (dirs || !c.Old.Mode.IsDir()) && o.Conflicts(c) {
				paths = append(paths, o.PathOf(c.Name))
			}
		}
	}
	if paths != nil {
		slices.Sort(paths)
		return &fsys.Conflict{Paths: paths}
	}
	return nil
}

// transaction applies one overlay.
type transaction struct {
	Overlay
	lower volume.Volume

	undo      []func() error
	staged    map[string]string   // the temporary name of each new file
	linked    map[uint64]string   // the same, by Side.Shared
	displaced []string            // temporary names of what was replaced or removed
	passing   map[string]bool     // directories that come or go
	dirModes  map[string]abi.Mode // set last, since they may forbid the work
}

func newTransaction(o Overlay) *transaction {
	return &transaction{
		Overlay: o, lower: o.Lower(),
		staged: make(map[string]string), linked: make(map[uint64]string),
		passing: make(map[string]bool), dirModes: make(map[string]abi.Mode),
	}
}

// done notes how to take back a step, if err says that it worked.
func (t *transaction) done(err error, undo func() error) error {
	if err == nil {
		t.undo = append(t.undo, undo)
	}
	return err
}

func (t *transaction) failure(name string, err error) error {
	return &fs.PathError{Op: "apply", Path: t.PathOf(name), Err: volume.HostError(volume.Errno(err))}
}

// temporary returns a free name in the nearest directory above name that is there throughout.
func (t *transaction) temporary(name string) string {
	dir := volume.Parent(name)
	for t.passing[dir] {
		dir = volume.Parent(dir)
	}
	return volume.Join(dir, ".nacre-"+rand.Text())
}

func (t *transaction) stage() error {
	for i := range t.Changes {
		c := &t.Changes[i]
		if !c.Rewritten {
			continue
		}
		if c.Old.Mode.IsDir() || c.New.Mode.IsDir() {
			t.passing[c.Name] = true
		}
		t.unlock(volume.Parent(c.Name))
		if c.New.Mode == 0 || c.New.Mode.IsDir() {
			continue
		}
		t.staged[c.Name] = t.temporary(c.Name)
		if err := t.create(t.staged[c.Name], &c.New); err != nil {
			return t.failure(c.Name, err)
		}
	}
	return nil
}

// unlock makes a directory writable for the time being, as the script must have done. If it cannot,
// the step that needed it says so.
func (t *transaction) unlock(dir string) {
	if st, err := t.lower.Lstat(dir); err == nil && st.Mode.IsDir() && st.Mode&0o300 != 0o300 {
		_ = t.chmod(dir, st.Mode, st.Mode)
	}
}

func (t *transaction) chmod(name string, before, after abi.Mode) error {
	mode := after
	if after.IsDir() {
		mode |= 0o700
	}
	err := t.lower.Chmod(name, mode.Perm())
	if err == nil && after.IsDir() {
		t.dirModes[name] = after
	}
	return t.done(err, func() error { return t.lower.Chmod(name, before.Perm()) })
}

func (t *transaction) create(name string, side *layer.Side) error {
	remove := func() error { return t.lower.Unlink(name) }
	if side.Shared != 0 { // or a script could fill the disk with names for one big file
		if first := t.linked[side.Shared]; first != "" {
			return t.done(t.lower.Link(first, name), remove)
		}
		t.linked[side.Shared] = name
	}
	if side.Origin != "" && !side.Mode.IsSymlink() { // it only moved, so try not to copy it
		st, err := t.lower.Lstat(side.Origin)
		if err == nil && st.Mode == side.Mode && t.done(t.lower.Link(side.Origin, name), remove) == nil {
			return nil
		}
	}
	source, err := t.Open(side)
	if err != nil {
		return err
	}
	defer source.Close()
	switch {
	case side.Mode.IsSymlink():
		target, _ := io.ReadAll(source) // from memory
		return t.done(t.lower.Symlink(string(target), name), remove)
	case !side.Mode.IsRegular():
		return abi.ENOTSUP
	}
	f, err := t.lower.Open(name, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, 0o600)
	if t.done(err, remove) != nil {
		return err
	}
	return cmp.Or(fill(f, source), f.Close(), t.lower.Chmod(name, side.Mode.Perm()))
}

func fill(f fsys.File, source io.Reader) error {
	if _, err := io.Copy(io.NewOffsetWriter(f, 0), source); err != nil {
		return err
	}
	return volume.Sync(f)
}

func (t *transaction) commit() error {
	for _, c := range slices.Backward(t.Changes) {
		if err := t.clear(&c); err != nil {
			return t.failure(c.Name, err)
		}
	}
	for _, c := range t.Changes {
		if err := t.place(&c); err != nil {
			return t.failure(c.Name, err)
		}
	}
	return nil
}

// clear takes away the old file, unless a rename is going to replace it.
func (t *transaction) clear(c *layer.Change) error {
	switch {
	case !c.Rewritten || c.Old.Mode == 0:
		return nil
	case c.Old.Mode.IsDir():
		delete(t.dirModes, c.Name)
		return t.done(t.lower.Rmdir(c.Name), func() error { return t.lower.Mkdir(c.Name, c.Old.Mode.Perm()) })
	case t.staged[c.Name] != "":
		return nil
	}
	return t.displace(c.Name, t.lower.Rename)
}

// displace keeps the file at name under a temporary one, by a link or a rename.
func (t *transaction) displace(name string, keep func(from, to string) error) error {
	kept := t.temporary(name)
	err := t.done(keep(name, kept), func() error {
		if err := t.lower.Rename(kept, name); err != nil {
			return fmt.Errorf("%s is left at %s: %w", t.PathOf(name), t.PathOf(kept), err)
		}
		_ = t.lower.Unlink(kept) // still there only if both names were links to one file
		return nil
	})
	if err == nil {
		t.displaced = append(t.displaced, kept)
	}
	return err
}

func (t *transaction) place(c *layer.Change) error {
	switch {
	case c.New.Mode == 0:
		return nil
	case !c.Rewritten:
		return t.chmod(c.Name, c.Old.Mode, c.New.Mode)
	case c.New.Mode.IsDir():
		t.dirModes[c.Name] = c.New.Mode
		return t.done(t.lower.Mkdir(c.Name, c.New.Mode.Perm()|0o700), func() error { return t.lower.Rmdir(c.Name) })
	}
	staged, replaces := t.staged[c.Name], c.Old.Mode != 0 && !c.Old.Mode.IsDir()
	if replaces && t.displace(c.Name, t.lower.Link) != nil { // with a link the name is never missing
		if err := t.displace(c.Name, t.lower.Rename); err != nil {
			return err
		}
	}
	return t.done(t.lower.Rename(staged, c.Name), func() error { return t.lower.Rename(c.Name, staged) })
}

func (t *transaction) rollBack() error {
	var errs []error
	for _, undo := range slices.Backward(t.undo) {
		if err := undo(); err != nil {
			errs = append(errs, fmt.Errorf("could not undo a step in %s: %w", t.Path, err))
		}
	}
	return errors.Join(errs...)
}

func (t *transaction) finish() error {
	t.Discard()
	var errs []error
	note := func(name string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("the changes were applied, but not tidied: %w", t.failure(name, err)))
		}
	}
	for _, name := range t.displaced {
		note(name, t.lower.Unlink(name))
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(t.dirModes))) {
		note(dir, t.lower.Chmod(dir, t.dirModes[dir].Perm()))
	}
	return errors.Join(errs...)
}
