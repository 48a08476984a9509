// Package layer keeps files in memory, under a quota. By itself a layer is a file system such as
// /tmp. Over a lower volume it is an overlay: it holds what differs, and never writes below.
package layer

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Layer is a [volume.Volume] in memory.
type Layer struct {
	mu sync.RWMutex
	state
}

// state is a Layer without its lock. It is a [volume.View] that ignores the permission to list.
type state struct {
	lower   volume.Volume // nil unless this is an overlay
	quota   *Quota
	dev     uint64
	root    *inode
	lastIno uint64

	ledger  map[string]record // by name in the lower volume
	claimed map[fileID]bool   // the identities in the ledger

	journal *journal // nil unless changes are being saved

	readersMu sync.Mutex
	readers   map[*file]bool // open on a lower file that has no inode here
}

// New makes an empty file system, whose root has the permissions perm.
func New(quota *Quota, dev uint64, perm abi.Mode) *Layer {
	l := &Layer{state: state{quota: quota, dev: dev}}
	l.root = l.newInode(dev, abi.ModeDir|perm)
	l.root.links = 1
	return l
}

// NewOverlay makes an overlay that starts out the same as lower, and closes it in the end.
// The bits of dev are added to the device numbers of lower.
func NewOverlay(quota *Quota, dev uint64, lower volume.Volume) *Layer {
	return &Layer{state: state{lower: lower, quota: quota, dev: dev, root: borrowedRoot(), lastIno: firstOverlayIno}}
}

func borrowedRoot() *inode { return &inode{mode: abi.ModeDir, links: 1, borrowed: true} }

func (s *state) newInode(dev uint64, mode abi.Mode) *inode {
	s.lastIno++
	t := now()
	return &inode{id: fileID{dev, s.lastIno}, mode: mode, atime: t, mtime: t, ctime: t}
}

// spot is where a name leads: to an inode, or else to a name in the lower volume, which may not exist.
type spot struct {
	node  *inode
	lower string
	via   *inode // the borrowed directory at which the path left memory
}

func (s *state) find(name string) (spot, error) {
	n := s.root
	for rest := name; rest != ""; {
		if err := volume.CheckDir(n.mode); err != nil {
			return spot{}, err
		}
		if !n.permits(abi.AccessExecute) {
			return spot{}, abi.EACCES
		}
		first, after, _ := strings.Cut(rest, "/")
		child, listed := n.entries[first]
		switch {
		case child != nil:
			n, rest = child, after
		case listed || !n.borrowed:
			return spot{}, abi.ENOENT
		case n.origin == name[:max(len(name)-len(rest)-1, 0)]: // not renamed, so no need to allocate
			return spot{lower: name, via: n}, nil
		default:
			return spot{lower: volume.Join(n.origin, rest), via: n}, nil
		}
	}
	return spot{node: n}, nil
}

// lowerError corrects the lower volume's error where a borrowed directory has since been replaced
// by a file or a link. Here it is still a directory, with nothing below.
func (s *state) lowerError(via *inode, err error) error {
	if (err == abi.ENOTDIR || err == abi.ELOOP) && via != s.root {
		if _, ok := s.originStat(via); !ok {
			return abi.ENOENT
		}
	}
	return err
}

// originStat examines what n borrows, if that is still there.
func (s *state) originStat(n *inode) (abi.Stat, bool) {
	st, err := s.lower.Lstat(n.origin)
	return st, err == nil && st.Mode.Type() == n.mode.Type()
}

func (s *state) Lstat(name string) (abi.Stat, error) {
	at, err := s.find(name)
	if err != nil {
		return abi.Stat{}, err
	}
	if at.node != nil {
		return s.stat(at.node), nil
	}
	st, err := s.lower.Lstat(at.lower)
	s.identify(&st)
	return st, s.lowerError(at.via, err)
}

func (s *state) stat(n *inode) abi.Stat {
	st := abi.Stat{
		Dev: n.id.dev, Ino: n.id.ino, Mode: n.mode, Nlink: uint32(n.links),
		Size: n.cost().bytes, Blocks: n.content.blocks(),
		Atime: n.atime, Mtime: n.mtime, Ctime: n.ctime,
	}
	if n.mode.IsDir() {
		st.Size, st.Blocks, st.Nlink = volume.BlockSize, volume.Blocks(volume.BlockSize), 2
	}
	if n.borrowed {
		s.borrowStat(n, &st)
	}
	if n.mode.IsDir() && st.Nlink >= 2 { // some file systems do not count subdirectories
		st.Nlink = uint32(max(int32(st.Nlink)+n.subdirs, 2))
	}
	if n.links == 0 {
		st.Nlink = 0
	}
	return st
}

func (s *state) borrowStat(n *inode, st *abi.Stat) {
	lower, ok := s.originStat(n)
	if !ok {
		return
	}
	st.Size, st.Blocks, st.Ctime = lower.Size, lower.Blocks, max(st.Ctime, lower.Ctime)
	if n == s.root {
		st.Dev, st.Ino = lower.Dev|s.dev, lower.Ino
	}
	if n.mode.IsDir() {
		st.Nlink = lower.Nlink
	}
	if !n.ownMode {
		st.Mode = lower.Mode
	}
	if !n.ownTimes {
		st.Atime, st.Mtime = lower.Atime, lower.Mtime
	}
}

func (s *state) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	at, err := s.find(name)
	if err != nil {
		return nil, err
	}
	return s.list(at, stat)
}

// list gives the lower volume's entries in its own order, and then the new ones by name.
func (s *state) list(at spot, stat bool) ([]abi.DirEntry, error) {
	dir := at.node
	if dir == nil {
		entries, err := s.listLower(at.lower, stat)
		return entries, s.lowerError(at.via, err)
	}
	if err := volume.CheckDir(dir.mode); err != nil {
		return nil, err
	}
	var entries []abi.DirEntry
	if dir.borrowed {
		var err error
		entries, err = s.listLower(dir.origin, stat)
		if err = s.lowerError(dir, err); err != nil && err != abi.ENOENT {
			return nil, err
		}
	}
	if len(dir.entries) > 0 {
		entries = s.merge(dir, entries, stat)
	}
	if !dir.permits(abi.AccessExecute) {
		for i := range entries {
			entries[i].Stat = nil
		}
	}
	return entries, nil
}

func (s *state) listLower(name string, stat bool) ([]abi.DirEntry, error) {
	entries, err := s.lower.ReadDir(name, stat)
	for _, e := range entries {
		if e.Stat != nil {
			s.identify(e.Stat)
		}
	}
	return entries, err
}

func (s *state) merge(dir *inode, lower []abi.DirEntry, stat bool) []abi.DirEntry {
	entries := slices.Grow(lower[:0], len(dir.entries))
	placed := make(map[string]bool)
	for _, e := range lower {
		if child, listed := dir.entries[e.Name]; !listed {
			entries = append(entries, e)
		} else if child != nil {
			entries = append(entries, s.entry(e.Name, child, stat))
			placed[e.Name] = true
		}
	}
	firstNew := len(entries)
	for name, child := range dir.entries {
		if child != nil && !placed[name] {
			entries = append(entries, s.entry(name, child, stat))
		}
	}
	slices.SortFunc(entries[firstNew:], volume.ByName)
	return entries
}

func (s *state) entry(name string, n *inode, stat bool) abi.DirEntry {
	e := abi.DirEntry{Name: name, Type: n.mode.Type()}
	if stat {
		e.Stat = new(s.stat(n))
	}
	return e
}

func (s *state) readlink(at spot) (string, error) {
	switch {
	case at.node == nil:
		target, err := s.lower.Readlink(at.lower)
		return target, s.lowerError(at.via, err)
	case !at.node.mode.IsSymlink():
		return "", abi.EINVAL
	}
	return at.node.target, nil
}

// Lstat implements [volume.Volume].
func (l *Layer) Lstat(name string) (abi.Stat, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Lstat(name)
}

// ReadDir implements [volume.Volume].
func (l *Layer) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	at, err := l.find(name)
	if err != nil {
		return nil, err
	}
	if n := at.node; n != nil && n.mode.IsDir() && !n.permits(abi.AccessRead) {
		return nil, abi.EACCES
	}
	return l.list(at, stat)
}

// Readlink implements [volume.Volume].
func (l *Layer) Readlink(name string) (string, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	at, err := l.find(name)
	if err != nil {
		return "", err
	}
	return l.readlink(at)
}

// Access implements [volume.Volume].
func (l *Layer) Access(name string, want abi.Access) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if at, err := l.find(name); err == nil && at.node == nil && want&abi.AccessWrite == 0 {
		return l.lowerError(at.via, l.lower.Access(at.lower, want)) // as Open would
	}
	st, err := l.state.Lstat(name)
	return cmp.Or(err, volume.CheckAccess(st.Mode, want))
}

// StatFS implements [volume.Volume].
func (l *Layer) StatFS() (abi.FSStat, error) {
	st := l.quota.stat()
	st.Type = "tmpfs"
	if l.lower != nil {
		st.Type = "overlay"
	}
	return st, nil
}

// Close implements [volume.Volume].
func (l *Layer) Close() error {
	l.Discard()
	if l.lower == nil {
		return nil
	}
	return l.lower.Close()
}

// Discard drops all that the layer holds. Files that are open live on, as if they had been removed.
func (l *Layer) Discard() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.discard()
}

func (s *state) discard() {
	s.journal.noteDiscard()
	s.empty(s.root)
	for name := range s.ledger {
		s.quota.refund(recordCost(name))
	}
	s.ledger, s.claimed = nil, nil
	if s.lower != nil {
		s.root = borrowedRoot()
	}
}
