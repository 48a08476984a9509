package tree

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// entryOverhead is a little more than a file takes in a delta, besides its name and bytes.
const entryOverhead = 96

// journal is an [fsys.Journal]. A delta is in the container of a snapshot, and has its version. It
// holds the part of the state that changed, and then each layer that did, behind its [layerName].
type journal struct {
	tree   *Tree
	state  []byte // as of the last delta
	names  []layerName
	layers []*layer.Layer
	onHost []*hostScratch
	images map[layerName]*layer.Image // until Resume
}

// layerName tells the layers of a delta apart. An empty path ends them.
type layerName struct {
	path    string
	overlay bool
}

// Journal implements [fsys.Store].
func (t *Tree) Journal() fsys.Journal {
	j := &journal{tree: t, images: make(map[layerName]*layer.Image)}
	for _, p := range t.points {
		if p.layer != nil {
			p.layer.StartJournal()
			j.names, j.layers = append(j.names, layerName{"/" + p.name, p.layer.IsOverlay()}), append(j.layers, p.layer)
		} else if p.scratch != nil {
			j.onHost = append(j.onHost, newHostScratch(p, t.cfg))
		}
	}
	return j
}

func (j *journal) Changed(state []byte) bool {
	return !bytes.Equal(state, j.state) ||
		slices.ContainsFunc(j.layers, (*layer.Layer).Changed) || slices.ContainsFunc(j.onHost, (*hostScratch).changed)
}

func (j *journal) Size(state []byte) int64 {
	size, entries := j.tree.quota.Used()
	for _, h := range j.onHost {
		// The quota does not know what host programs wrote.
		meteredBytes, meteredEntries := layer.Metered(h.files)
		found := h.survey()
		size, entries = size+found.bytes-meteredBytes, entries+found.entries-meteredEntries
	}
	return int64(len(state)) + size + entries*entryOverhead
}

func (j *journal) Capture(state []byte, whole bool) (func(io.Writer) error, error) {
	names, deltas := slices.Clone(j.names), layer.Capture(j.layers, whole)
	for _, h := range j.onHost {
		if whole || h.changed() {
			delta, err := h.capture()
			if err != nil {
				return nil, fmt.Errorf("copying %s: %w", h.path, volume.HostError(err))
			}
			names, deltas = append(names, layerName{path: h.path}), append(deltas, delta)
		}
	}
	if whole {
		j.state = nil
	}
	head, tail := commonEnds(j.state, state)
	j.state = state
	return func(out io.Writer) error {
		w := snapshot.NewWriter(out, snapshot.Version)
		w.Record(func(e *wire.Encoder) { e.Len(head); e.Len(tail) })
		w.Blob(state[head : len(state)-tail])
		for i, delta := range deltas {
			if delta != nil {
				w.Record(func(e *wire.Encoder) { e.String(names[i].path); e.Bool(names[i].overlay) })
				delta.Write(w)
			}
		}
		w.Record(func(e *wire.Encoder) { e.String(""); e.Bool(false) })
		return w.Close()
	}, nil
}

// commonEnds counts the bytes that a and b share at the start, and of the rest at the end.
func commonEnds(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

func (j *journal) Replay(in io.Reader) error {
	r := snapshot.NewReader(in)
	var head, tail []byte
	r.Record(func(d *wire.Decoder) {
		if before, after, size := d.Uint(), d.Uint(), uint64(len(j.state)); before <= size && after <= size-before {
			head, tail = j.state[:before], j.state[size-after:]
		} else {
			d.Fail()
		}
	})
	if middle, _ := r.Blob(math.MaxInt64); len(middle) > 0 || len(head) < len(j.state) {
		j.state = slices.Concat(head, middle, tail)
	}
	for {
		var name layerName
		r.Record(func(d *wire.Decoder) { name = layerName{d.String(), d.Bool()} })
		if name.path == "" || r.Err() != nil {
			return r.Close()
		}
		if j.images[name] == nil {
			j.images[name] = new(layer.Image)
		}
		j.images[name].Replay(r)
	}
}

func (j *journal) Resume() ([]byte, error) {
	for name, image := range j.images {
		if err := j.install(name, image); err != nil {
			return nil, explainQuota(err)
		}
	}
	j.images = nil
	j.tree.makeAncestors()
	return j.state, nil
}

func (j *journal) install(name layerName, image *layer.Image) error {
	if i := slices.Index(j.names, name); i >= 0 {
		j.layers[i].Discard()
		return j.layers[i].Install(image)
	}
	if i := slices.IndexFunc(j.onHost, func(h *hostScratch) bool { return name == layerName{path: h.path} }); i >= 0 {
		return j.onHost[i].install(image)
	}
	if image.Empty() {
		return nil
	}
	return misplaced(name.path, name.overlay)
}
