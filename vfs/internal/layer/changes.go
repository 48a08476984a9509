package layer

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Change is a name at which an overlay differs from its lower volume, times apart.
type Change struct {
	Name     string
	Old, New Side
	// Rewritten says that New is another thing than Old, and not Old with other permissions.
	Rewritten bool
}

// Side is a file before or after a change. Its Mode is zero if there is none.
type Side struct {
	Mode abi.Mode
	// Size is of the bytes that Review.Open gives.
	Size int64
	// Origin names the lower file that this one is, if it has not been written in memory.
	Origin string
	// Shared, unless zero, is the same for all the names of a file that has several.
	Shared uint64

	target string // of a symbolic link
	node   *inode
}

// Review is an overlay held still, and how it differs from its lower volume as that is now.
type Review struct {
	// Changes has each directory before what it holds, and otherwise goes by name.
	Changes []Change

	layer   *Layer
	carried map[string]bool // lower files that the overlay shows under another name
	shared  map[*inode]uint64
}

// IsOverlay reports whether the layer has a lower volume.
func (l *Layer) IsOverlay() bool { return l.lower != nil }

// Review compares an overlay with its lower volume, and locks it until Review.Close.
// An error is an [fs.PathError] with a name in the volume.
func (l *Layer) Review() (*Review, error) {
	l.mu.Lock()
	r := &Review{layer: l, carried: make(map[string]bool), shared: make(map[*inode]uint64)}
	if err := r.compare("", true, &spot{node: l.root}); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close unlocks the overlay.
func (r *Review) Close() { r.layer.mu.Unlock() }

// Lower returns the volume below the overlay.
func (r *Review) Lower() volume.Volume { return r.layer.lower }

// Discard drops the changes.
func (r *Review) Discard() { r.layer.discard() }

// compare adds the changes at name and below. The overlay has there what at leads to, or nothing if
// that is nil. The lower volume can have something only if the parent is a directory there.
func (r *Review) compare(name string, inLower bool, at *spot) error {
	c, err := r.change(name, inLower, at)
	if err != nil {
		return &fs.PathError{Op: "compare", Path: name, Err: err}
	}
	differs := c.Rewritten || c.Old.Mode != c.New.Mode
	if differs {
		r.Changes = append(r.Changes, c)
	}
	listed := len(r.Changes)
	children, err := r.children(&c, at)
	if err != nil {
		return &fs.PathError{Op: "list", Path: name, Err: err}
	}
	for _, base := range slices.Sorted(maps.Keys(children)) {
		if err := r.compare(volume.Join(name, base), c.Old.Mode.IsDir(), children[base]); err != nil {
			return err
		}
	}
	// What was borrowed and left alone is no change, even if it has since gone from below.
	if n := c.New.node; differs && len(r.Changes) == listed && n != nil && n.borrowed && n.origin == name && !n.ownMode {
		r.Changes = r.Changes[:listed-1]
	}
	return nil
}

func (r *Review) change(name string, inLower bool, at *spot) (c Change, err error) {
	if len(name) > volume.MaxPath {
		return c, abi.ENAMETOOLONG
	}
	c.Name = name
	if inLower {
		if c.Old, err = r.side(spot{lower: name}); err != nil {
			return c, err
		}
	}
	if at != nil {
		if c.New, err = r.side(*at); err != nil {
			return c, err
		}
	}
	if c.New.Origin != name {
		r.carried[c.New.Origin] = true
	}
	c.Rewritten = !r.same(&c.Old, &c.New)
	return c, nil
}

func (r *Review) side(at spot) (side Side, err error) {
	var st abi.Stat
	if at.node != nil {
		st = r.layer.stat(at.node)
		at.lower = at.node.origin
	} else if st, err = r.Lower().Lstat(at.lower); err == abi.ENOENT {
		return Side{}, nil
	}
	side = Side{Mode: st.Mode, Size: st.Size, Origin: at.lower, node: at.node}
	if at.node != nil && at.node.links > 1 {
		if side.Shared = r.shared[at.node]; side.Shared == 0 {
			side.Shared = uint64(len(r.shared)) + 1
			r.shared[at.node] = side.Shared
		}
	}
	if st.Mode.IsSymlink() {
		side.target, err = r.layer.readlink(at)
		side.Size = int64(len(side.target))
	}
	return side, err
}

// children returns the names in a directory at which there may be changes.
func (r *Review) children(c *Change, at *spot) (map[string]*spot, error) {
	children := make(map[string]*spot)
	inPlace := c.Old.Mode.IsDir() && c.New.Mode.IsDir() && c.New.Origin == c.Name
	if c.Old.Mode.IsDir() && !inPlace {
		entries, err := r.Lower().ReadDir(c.Name, false)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			children[e.Name] = nil
		}
	}
	if !c.New.Mode.IsDir() {
		return children, nil
	}
	if c.New.Origin != "" && !inPlace {
		entries, err := r.layer.list(*at, false)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			children[e.Name] = &spot{lower: volume.Join(c.New.Origin, e.Name)}
		}
	}
	if at.node != nil {
		for base, child := range at.node.entries {
			children[base] = nil
			if child != nil {
				children[base] = &spot{node: child}
			}
		}
	}
	return children, nil
}

// same reports whether two files differ at most in their permissions. One that cannot be read differs.
func (r *Review) same(a, b *Side) bool {
	switch {
	case a.Mode.Type() != b.Mode.Type() || a.target != b.target:
		return false
	case a.Origin == b.Origin || a.Mode.IsDir() || a.Mode.IsSymlink():
		return true
	case !a.Mode.IsRegular() || a.Size != b.Size:
		return false
	}
	first, err := r.Open(a)
	if err != nil {
		return false
	}
	defer first.Close()
	second, err := r.Open(b)
	if err != nil {
		return false
	}
	defer second.Close()
	return sameBytes(first, second, min(a.Size+1, chunkSize))
}

func sameBytes(a, b io.Reader, step int64) bool {
	first, second := make([]byte, step), make([]byte, step)
	for {
		n, errA := io.ReadFull(a, first)
		m, errB := io.ReadFull(b, second)
		if errA != errB || !bytes.Equal(first[:n], second[:m]) {
			return false
		}
		if errA != nil {
			return errA == io.EOF || errA == io.ErrUnexpectedEOF
		}
	}
}

// Open reads the bytes of a regular file, or the target of a symbolic link. No file reads as empty.
func (r *Review) Open(side *Side) (io.ReadCloser, error) {
	switch {
	case !side.Mode.IsRegular():
		return io.NopCloser(bytes.NewBufferString(side.target)), nil
	case side.Origin == "":
		return io.NopCloser(io.NewSectionReader(&side.node.content, 0, side.Size)), nil
	}
	f, err := r.Lower().Open(side.Origin, abi.OpenRead, 0)
	return &volume.Stream{File: f}, err
}

// Conflicts reports whether making c in the lower volume would undo something that has happened
// there since the overlay looked.
func (r *Review) Conflicts(c *Change) bool {
	s := &r.layer.state
	if n := c.New.node; n != nil && n.borrowed {
		if _, ok := s.originStat(n); !ok {
			return true
		}
	}
	known, recorded := s.ledger[c.Name]
	st, err := s.lower.Lstat(c.Name)
	switch {
	case c.Name == "":
		return false
	case (err == nil) != (c.Old.Mode != 0):
		return true
	case err != nil:
		return recorded
	case known.version != version{}:
		return known.version != s.versionOf(c.Name, &st)
	}
	return !r.carried[c.Name] // or else it moved with its directory, edits and all
}
