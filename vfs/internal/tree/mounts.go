// Package tree joins volumes into the one file system that a Shell sees, and resolves paths in it.
package tree

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/rules"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Mount is a volume, and the clean absolute path at which it goes.
type Mount struct {
	Path     string
	Volume   volume.Volume
	ReadOnly bool
	// InMemory says that the volume holds its files in this process, so its growth needs a bound.
	InMemory bool
	// OnHost says that the volume is a directory of the host, where git may run.
	OnHost bool
}

// Device numbers. They leave the low 32 bits to the host's.
const (
	skeletonDev uint64 = (iota + 1) << 32
	programsDev
	devicesDev
	tempDev
	homeDev
	firstMountDev
)

// MountDev returns the device number for the mount at index in the list given to New.
func MountDev(index int) uint64 { return firstMountDev + uint64(index)<<32 }

// Tree is an [fsys.Store]. Its mounts never change, so it needs no lock of its own.
type Tree struct {
	cfg    fsys.Config
	mounts []Mount // as given, for a fork
	root   *point
	points []*point // parents first
	quota  *layer.Quota
	closed atomic.Bool
	// scratchDir is the private host directory under Config.SharedScratch.
	scratchDir, programHome string
}

// point is a mount point or an ancestor of one. It is always there, and cannot be moved.
type point struct {
	name     string // without the leading slash
	parent   *point
	children []*point // by name

	volume volume.Volume // nil if nothing is mounted here
	layer  *layer.Layer  // the same, if it is in memory
	hidden *rules.Hidden // the same, if it hides files
	// scratch is the volume of /tmp or the home directory, before any rule, and hostDir its place
	// on the host if it has one.
	scratch volume.Volume
	hostDir string
	// standIn is the empty directory that shows where the volume above has no directory of this name.
	standIn fixed
}

// shared is a volume that a tree and its forks all use. The last of them closes it.
type shared struct {
	volume.Volume
	users atomic.Int32
}

func (s *shared) Close() error {
	if s.users.Add(-1) > 0 {
		return nil
	}
	return s.Volume.Close()
}

// New builds a tree from mounts with distinct paths, and takes over their volumes.
func New(mounts []Mount, cfg fsys.Config) (*Tree, error) {
	for i := range mounts {
		mounts[i].Volume = &shared{Volume: mounts[i].Volume}
	}
	t, err := build(mounts, cfg)
	if err == nil {
		t.makeAncestors()
	}
	return t, err
}

func build(mounts []Mount, cfg fsys.Config) (*Tree, error) {
	t := &Tree{cfg: cfg, mounts: mounts, points: make([]*point, 0, 16)}
	t.root = t.newPoint(nil, "")
	quota := layer.NewQuota(cfg.MaxBytes, cfg.MaxEntries, cfg.OnQuota)
	t.quota = quota
	for i, m := range mounts {
		m.Volume.(*shared).users.Add(1)
		t.mount(m, MountDev(i), quota)
	}
	t.mountSystem()
	err := errors.Join(
		t.mountScratch(t.pointAt(abi.TempDir), quota, tempDev, 0o1777),
		t.mountScratch(t.pointAt(abi.HomeDir), quota, homeDev, 0o755))
	if cfg.SharedScratch && err == nil {
		t.programHome, err = t.makeScratchDir("programs")
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tree) mount(m Mount, dev uint64, quota *layer.Quota) {
	protect := func(v volume.Volume) volume.Volume {
		if m.OnHost {
			return t.protectGit(v, m.Path, false)
		}
		return v
	}
	p := t.pointAt(m.Path)
	switch {
	case m.ReadOnly || t.cfg.Writes == fsys.ReadOnly:
		p.volume = volume.ReadOnly{Reader: m.Volume}
	case t.cfg.Writes == fsys.Overlay:
		// Protected below too, against a snapshot that was taken under another policy.
		p.layer = layer.NewOverlay(quota, dev, protect(m.Volume))
		p.volume = protect(p.layer)
	case m.InMemory:
		p.volume = layer.Meter(m.Volume, quota)
	default:
		p.volume = protect(m.Volume)
	}
	if len(t.cfg.Hidden) > 0 {
		p.hidden = rules.Hide(p.volume, m.Path, t.cfg.Hidden)
		p.volume = p.hidden
	}
}

func (t *Tree) protectGit(v volume.Volume, path string, scratch bool) volume.Volume {
	if t.cfg.OnGitWrite == nil {
		return v
	}
	return rules.ProtectGit(v, path, scratch, t.cfg.OnGitWrite)
}

// mountSystem fills the fixed places that no mount has taken.
func (t *Tree) mountSystem() {
	if p := t.pointAt("/dev"); p.volume == nil {
		p.volume = devices{volume.ReadOnly{Reader: deviceDir{devicesDev}}}
	}
	programs := volume.ReadOnly{Reader: &fixed{dev: programsDev, ino: 1, programs: t.cfg.Programs.Names()}}
	if p := t.pointAt(abi.BinDir); p.volume == nil {
		p.volume = programs
	}
	switch p := t.pointAt("/bin"); {
	case p.volume != nil:
	case len(p.children) > 0: // a link could hold no mount
		p.volume = programs
	default:
		p.standIn.target = abi.BinDir[1:]
		p.volume = volume.ReadOnly{Reader: &p.standIn}
	}
}

func (p *point) mountLayer(l *layer.Layer) { p.volume, p.layer = l, l }

// makeAncestors makes real directories on the way to any mount below /tmp or the home directory, so
// that all of those can be written. Where one cannot be made, its stand-in serves.
func (t *Tree) makeAncestors() {
	for _, p := range t.points {
		if mount := p.mount(); mount != nil && mount != p && mount.scratch != nil {
			_ = mount.scratch.Mkdir(mount.relative(p.name), 0o755)
		}
	}
}

// mount returns the nearest point at or above p that has a volume, or nil.
func (p *point) mount() *point {
	for p != nil && p.volume == nil {
		p = p.parent
	}
	return p
}

func (t *Tree) newPoint(parent *point, name string) *point {
	p := &point{name: name, parent: parent, standIn: fixed{dev: skeletonDev, ino: uint64(len(t.points)) + 1}}
	t.points = append(t.points, p)
	return p
}

// pointAt returns the point for a clean absolute path, adding it if it is new.
func (t *Tree) pointAt(path string) *point {
	name := path[1:]
	p := t.deepest(name)
	for p.name != name {
		_, rest, more := strings.Cut(p.relative(name), "/")
		end := len(name)
		if more {
			end -= len(rest) + 1
		}
		child := t.newPoint(p, name[:end])
		i, _ := slices.BinarySearchFunc(p.children, child, func(a, b *point) int { return strings.Compare(a.name, b.name) })
		p.children = slices.Insert(p.children, i, child)
		p = child
	}
	return p
}

// deepest returns the last point on the way to name.
func (t *Tree) deepest(name string) *point {
	p := t.root
descend:
	for {
		for _, child := range p.children {
			if name == child.name || volume.Below(name, child.name) {
				p = child
				continue descend
			}
		}
		return p
	}
}

// relative returns the part of name that lies below p.
func (p *point) relative(name string) string { return strings.TrimPrefix(name[len(p.name):], "/") }

// place is where a path free of links leads.
type place struct {
	volume.Volume
	name  string // within the volume
	full  string // within the tree
	mount *point // where the volume is mounted; the root for a stand-in
	point *point // set if the path is itself a point
}

// locate finds the volume for a clean name, which is a path without its leading slash.
// Every call on a volume goes through here, with the true name of the file.
func (t *Tree) locate(name string) place {
	p := t.deepest(name)
	var exact *point
	if len(name) == len(p.name) {
		exact = p
	}
	mount := p.mount()
	if mount == p || mount != nil && isDir(mount.volume, mount.relative(p.name)) {
		return place{mount.volume, mount.relative(name), name, mount, exact}
	}
	return place{volume.ReadOnly{Reader: &p.standIn}, p.relative(name), name, t.root, exact}
}

func isDir(v volume.Volume, name string) bool {
	st, err := v.Lstat(name)
	return err == nil && st.Mode.IsDir()
}

// withPoints puts the points below p into the listing of p's directory.
func (t *Tree) withPoints(p *point, entries []abi.DirEntry, stat bool) []abi.DirEntry {
	sorted := slices.IsSortedFunc(entries, volume.ByName)
	for _, child := range p.children {
		at := t.locate(child.name)
		e := describe(p.relative(child.name), stat, func() (abi.Stat, error) { return at.Lstat(at.name) })
		if i := slices.IndexFunc(entries, func(old abi.DirEntry) bool { return old.Name == e.Name }); i >= 0 {
			entries[i] = e
		} else {
			entries = append(entries, e)
		}
	}
	if sorted {
		slices.SortFunc(entries, volume.ByName)
	}
	return entries
}

// Close implements [fsys.Tree].
func (t *Tree) Close() error {
	if t.closed.Swap(true) {
		return nil
	}
	var errs []error
	for _, p := range t.points {
		if p.volume != nil {
			errs = append(errs, p.volume.Close())
		}
	}
	return errors.Join(append(errs, t.removeScratch())...)
}
