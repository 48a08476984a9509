package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/review"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// reviewing runs call with every overlay held still.
func (t *Tree) reviewing(call func([]review.Overlay) error) error {
	var overlays []review.Overlay
	defer func() {
		for _, o := range overlays {
			o.Close()
		}
	}()
	for _, p := range t.points {
		if p.layer == nil || !p.layer.IsOverlay() {
			continue
		}
		r, err := p.layer.Review()
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			failure.Path, failure.Err = path.Join("/", p.name, failure.Path), volume.HostError(failure.Err)
			return failure
		}
		// Only a snapshot taken under other mounts has changes that a deeper mount covers.
		r.Changes = slices.DeleteFunc(r.Changes, func(c layer.Change) bool {
			return t.deepest(volume.Join(p.name, c.Name)).mount() != p && c.Name != ""
		})
		overlays = append(overlays, review.Overlay{Path: "/" + p.name, Review: r})
	}
	return call(overlays)
}

// Changes implements [fsys.Store].
func (t *Tree) Changes() (changes []fsys.Change, err error) {
	err = t.reviewing(func(overlays []review.Overlay) error {
		for _, o := range overlays {
			for _, c := range o.Changes {
				changes = append(changes, fsys.Change{
					Path: o.PathOf(c.Name), Added: c.Old.Mode == 0, Deleted: c.New.Mode == 0,
					Mode: volume.FileMode(cmp.Or(c.New.Mode, c.Old.Mode)),
				})
			}
		}
		return nil
	})
	slices.SortFunc(changes, func(a, b fsys.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

// WritePatch implements [fsys.Store].
func (t *Tree) WritePatch(w io.Writer) error {
	return t.onCopy(func(still *Tree) error {
		return still.reviewing(func(overlays []review.Overlay) error { return review.WritePatch(w, overlays) })
	})
}

// onCopy runs call on a fork, so that no lock of the tree is held while a caller's writer runs.
func (t *Tree) onCopy(call func(*Tree) error) error {
	still, err := t.fork(t.inMemory())
	if err != nil {
		return err
	}
	defer still.Close()
	return call(still)
}

// inMemory returns the configuration of a copy of t that keeps nothing on the host. Only what host
// programs wrote can exceed the quota, and then must not be brought into memory.
func (t *Tree) inMemory() fsys.Config {
	cfg := fsys.Config{Writes: t.cfg.Writes}
	if t.cfg.SharedScratch {
		cfg.MaxBytes, cfg.MaxEntries = t.cfg.MaxBytes, t.cfg.MaxEntries
	}
	return cfg
}

// Apply implements [fsys.Store].
func (t *Tree) Apply() error { return t.reviewing(review.Apply) }

// Discard implements [fsys.Store].
func (t *Tree) Discard() {
	for _, p := range t.points {
		if p.layer != nil && p.layer.IsOverlay() {
			p.layer.Discard()
		}
	}
}

// Meter implements [fsys.Store].
func (t *Tree) Meter(m fsys.Meter) { t.quota.ReportTo(m) }

// Fork implements [fsys.Store].
func (t *Tree) Fork(onQuota func(), onGitWrite func(string)) (fsys.Store, error) {
	cfg := t.cfg
	cfg.OnQuota, cfg.OnGitWrite = onQuota, onGitWrite
	fork, err := t.fork(cfg)
	if err != nil {
		return nil, err
	}
	return fork, nil
}

func (t *Tree) fork(cfg fsys.Config) (*Tree, error) {
	fork, err := build(t.mounts, cfg)
	if err != nil {
		return nil, err
	}
	if err := fork.copyFrom(t); err != nil {
		fork.Close()
		return nil, err
	}
	return fork, nil
}

// copyFrom takes over the overlays, /tmp and home directory of a tree with the same mounts.
func (t *Tree) copyFrom(from *Tree) (err error) {
	for i, p := range t.points {
		switch source := from.points[i]; {
		case p.layer != nil && source.layer != nil:
			err = p.layer.CopyFrom(source.layer)
		case p.scratch != nil:
			err = volume.Copy(p.scratch, source.scratch)
		}
		if err != nil {
			return fmt.Errorf("copying /%s: %w", p.name, volume.HostError(err))
		}
	}
	return nil
}

// Save implements [fsys.Store]. After the state comes each layer that holds anything, behind a
// record with its path and kind. An empty path ends the list.
func (t *Tree) Save(out io.Writer, state []byte) error {
	return t.onCopy(func(still *Tree) error {
		w := snapshot.NewWriter(out, snapshot.Version)
		w.Blob(state)
		for _, p := range still.points {
			if p.layer != nil && !p.layer.Pristine() {
				w.Record(func(e *wire.Encoder) { e.String("/" + p.name); e.Bool(p.layer.IsOverlay()) })
				p.layer.Save(w)
			}
		}
		w.Record(func(e *wire.Encoder) { e.String(""); e.Bool(false) })
		return w.Close()
	})
}

// Load implements [fsys.Store].
func (t *Tree) Load(in io.Reader, maxState int64) ([]byte, error) {
	if !t.cfg.SharedScratch {
		return t.load(in, maxState)
	}
	loaded, err := build(t.mounts, t.inMemory())
	if err != nil {
		return nil, err
	}
	defer loaded.Close()
	state, err := loaded.load(in, maxState)
	if err != nil {
		return nil, err
	}
	return state, t.copyFrom(loaded)
}

func (t *Tree) load(in io.Reader, maxState int64) ([]byte, error) {
	r := snapshot.NewReader(in)
	state, fits := r.Blob(maxState)
	if !fits {
		r.Fail(errors.New("the snapshot's variables and functions exceed the memory limit: raise it in the policy"))
	}
	for _, p := range t.points {
		if p.layer != nil {
			p.layer.Discard()
		}
	}
	for t.loadLayer(r) {
	}
	t.makeAncestors()
	return state, explainQuota(r.Close())
}

// loadLayer reports whether more may follow.
func (t *Tree) loadLayer(r *snapshot.Reader) bool {
	var at string
	var overlay bool
	r.Record(func(d *wire.Decoder) { at, overlay = d.String(), d.Bool() })
	if at == "" || r.Err() != nil {
		return false
	}
	switch p := t.deepest(at[1:]); {
	case "/"+p.name != at || p.layer == nil || p.layer.IsOverlay() != overlay:
		r.Fail(misplaced(at, overlay))
	case !p.layer.Pristine():
		r.Fail(snapshot.ErrDamaged)
	default:
		p.layer.Load(r)
	}
	return true
}

// misplaced is the error for a saved layer that the tree has no place for.
func misplaced(at string, overlay bool) error {
	if overlay {
		return fmt.Errorf("the snapshot has changes to a mount at %q: restore it with a writable mount there, under the overlay profile", at)
	}
	return fmt.Errorf("the snapshot has files in %q: restore it without a mount there", at)
}

// explainQuota words the error of a load that ran out of quota.
func explainQuota(err error) error {
	if err == abi.ENOSPC {
		return fmt.Errorf("the snapshot's files exceed the limit on files in memory: raise it in the policy: %w", volume.HostError(err))
	}
	return err
}
