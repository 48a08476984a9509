package layer

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

const setgid abi.Mode = 0o2000

// slot is a place for an entry in a directory that is held in memory.
type slot struct {
	dir  *inode
	name string
}

func (s *state) slot(name string) (slot, error) {
	parent, base := volume.Split(name)
	dir, err := s.hold(parent)
	return slot{dir, base}, err
}

// holdEntry is hold for a file that is about to lose its name.
func (s *state) holdEntry(name string) (slot, error) {
	n, err := s.hold(name)
	if err != nil {
		return slot{}, err
	}
	s.rely(n)
	return s.slot(name)
}

// price returns what it costs to put a file in the slot.
func (at slot) price() cost {
	if _, listed := at.dir.entries[at.name]; listed {
		return cost{}
	}
	return entryCost(at.name)
}

// attach puts n in a slot that has been paid for, in place of whatever is there.
func (s *state) attach(at slot, n *inode) {
	old := at.dir.entries[at.name]
	s.journal.noteEntry(at)
	s.journal.note(n)
	at.dir.put(at.name, n)
	at.dir.modified()
	n.links++
	n.ctime = at.dir.mtime
	if n.mode.IsDir() {
		at.dir.subdirs++
	}
	if old != nil {
		s.unlink(at.dir, old)
	}
}

// hides reports whether a lower file once showed in the slot, which then needs a whiteout.
func (s *state) hides(at slot) bool {
	if !at.dir.borrowed {
		return false
	}
	_, recorded := s.ledger[volume.Join(at.dir.origin, at.name)]
	return recorded
}

// saving returns the quota that emptying the slot frees.
func (s *state) saving(at slot) cost {
	if s.hides(at) {
		return cost{}
	}
	return entryCost(at.name)
}

// detach empties a slot. The caller accounts for the saving.
func (s *state) detach(at slot) {
	n := at.dir.entries[at.name]
	s.journal.noteEntry(at)
	s.journal.note(n)
	if s.hides(at) {
		at.dir.put(at.name, nil)
	} else {
		at.dir.forget(at.name)
		s.journal.noteForgotten(at)
	}
	at.dir.modified()
	n.ctime = at.dir.mtime
	s.unlink(at.dir, n)
}

// unlink accounts for n having lost a name in dir.
func (s *state) unlink(dir, n *inode) {
	if n.mode.IsDir() {
		dir.subdirs--
	}
	if n.links--; n.links == 0 {
		s.empty(n)
		s.release(n)
	}
}

func (s *state) empty(dir *inode) {
	for name, child := range dir.entries {
		s.quota.refund(entryCost(name))
		if child != nil {
			s.unlink(dir, child)
		}
	}
	dir.entries = nil
}

// release frees n if it has no name and is not open.
func (s *state) release(n *inode) {
	if n.links == 0 && n.opens == 0 {
		s.quota.refund(n.cost())
		n.content, n.target = content{}, ""
	}
}

// create makes a file whose name has been checked.
func (s *state) create(name string, mode abi.Mode, target string) (*inode, error) {
	at, err := s.slot(name)
	if err != nil {
		return nil, err
	}
	parent := s.stat(at.dir)
	if mode.IsDir() {
		mode |= parent.Mode & setgid
	}
	n := s.newInode(parent.Dev, mode)
	n.target = strings.Clone(target)
	if err := s.quota.charge(at.price().plus(n.cost())); err != nil {
		return nil, err
	}
	s.attach(at, n)
	return n, nil
}

func (l *Layer) add(name string, mode abi.Mode, target string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := volume.CheckCreate(&l.state, name); err != nil {
		return err
	}
	_, err := l.create(name, mode, target)
	return err
}

func (l *Layer) remove(name string, dir bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := volume.CheckRemove(&l.state, name, dir); err != nil {
		return err
	}
	at, err := l.holdEntry(name)
	if err == nil {
		l.quota.refund(l.saving(at))
		l.detach(at)
	}
	return err
}

// Mkdir implements [volume.Volume].
func (l *Layer) Mkdir(name string, perm abi.Mode) error {
	return l.add(name, abi.ModeDir|perm&0o1777, "")
}

// Symlink implements [volume.Volume].
func (l *Layer) Symlink(target, name string) error { return l.add(name, abi.ModeSymlink|0o777, target) }

// Unlink implements [volume.Volume].
func (l *Layer) Unlink(name string) error { return l.remove(name, false) }

// Rmdir implements [volume.Volume].
func (l *Layer) Rmdir(name string) error { return l.remove(name, true) }

// Link implements [volume.Volume].
func (l *Layer) Link(from, to string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := volume.CheckLink(&l.state, from, to); err != nil {
		return err
	}
	n, err := l.hold(from)
	if err != nil {
		return err
	}
	at, err := l.slot(to)
	if err == nil {
		err = l.quota.charge(at.price())
	}
	if err == nil {
		l.rely(n)
		l.attach(at, n)
	}
	return err
}

// Rename implements [volume.Volume].
func (l *Layer) Rename(from, to string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if same, err := volume.CheckRename(&l.state, from, to); same || err != nil {
		return err
	}
	source, err := l.holdEntry(from)
	if err != nil {
		return err
	}
	target, err := l.holdEntry(to)
	if err == abi.ENOENT {
		target, err = l.slot(to)
	}
	if err == nil {
		err = l.quota.charge(target.price().minus(l.saving(source)))
	}
	if err == nil {
		l.attach(target, source.dir.entries[source.name])
		l.detach(source)
	}
	return err
}

// Chmod implements [volume.Volume].
func (l *Layer) Chmod(name string, perm abi.Mode) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	st, err := l.state.Lstat(name)
	if err = cmp.Or(err, volume.CheckAccess(st.Mode, 0)); err != nil {
		return err
	}
	n, err := l.hold(name)
	if err != nil {
		return err
	}
	l.rely(n)
	l.journal.note(n)
	n.mode, n.ownMode, n.ctime = n.mode.Type()|perm, true, now()
	return nil
}

// Chtimes implements [volume.Volume].
func (l *Layer) Chtimes(name string, atime, mtime int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	st, err := l.state.Lstat(name)
	if err != nil {
		return err
	}
	n, err := l.hold(name)
	if err != nil {
		return err
	}
	l.journal.note(n)
	n.atime, n.mtime, n.ctime, n.ownTimes = st.Atime, st.Mtime, now(), true
	if atime != abi.KeepTime {
		n.atime = atime
	}
	if mtime != abi.KeepTime {
		n.mtime = mtime
	}
	return nil
}
