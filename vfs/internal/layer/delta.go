package layer

import (
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
)

// Delta is what changed in a layer between two captures. It names inodes by key, so that a rename or
// a further link costs one entry.
type Delta struct {
	root    uint64 // its key, if the delta replaces all before it
	records map[string]version
	inodes  []inodeDelta
}

type inodeDelta struct {
	key        uint64
	attributes []byte
	kept       int64 // the file is cut to this size before the extents are written
	extents    []extent
	entries    []entryDelta
}

type extent struct {
	offset int64
	bytes  []byte
}

type entryDelta struct {
	name  string
	holds uint64
}

// What an entry of a delta holds. Anything more is heldWhiteout plus an inode's key.
const (
	heldNothing = iota
	heldWhiteout
)

// Capture returns the changes to each layer as of one moment, or nil for one that has none. With
// whole, it returns all that they hold. The deltas share the files' bytes, as a fork does.
func Capture(layers []*Layer, whole bool) []*Delta {
	for _, l := range layers {
		l.mu.Lock()
		defer l.mu.Unlock()
	}
	deltas := make([]*Delta, len(layers))
	for i, l := range layers {
		if whole {
			l.journal.forgetAll()
		}
		if l.changed() {
			deltas[i] = l.capture()
		}
	}
	return deltas
}

type capturer struct {
	*journal
	fresh []*inode // those that have just been given keys, and are yet to be captured
}

func (s *state) capture() *Delta {
	j := s.journal
	c, d := capturer{journal: j}, &Delta{records: make(map[string]version)}
	if j.blank() {
		d.root = c.keyOf(s.root)
		for name, r := range s.ledger {
			d.records[name] = r.version
		}
	}
	for name := range j.records {
		d.records[name] = s.ledger[name].version
	}
	for n, names := range j.dirty {
		if n.links > 0 {
			saved := captureInode(n, false)
			for name := range names {
				saved.entries = append(saved.entries, c.entry(n, name))
			}
			d.inodes = append(d.inodes, saved)
		}
	}
	for i := 0; i < len(c.fresh); i++ { //nolint:intrange // c.entry appends to c.fresh
		n := c.fresh[i]
		saved := captureInode(n, true)
		for name := range n.entries {
			saved.entries = append(saved.entries, c.entry(n, name))
		}
		d.inodes = append(d.inodes, saved)
	}
	j.dirty, j.records, j.discarded = nil, nil, false
	return d
}

func (c *capturer) keyOf(n *inode) uint64 {
	if !c.knows(n) {
		c.lastKey++
		n.key, c.fresh = c.lastKey, append(c.fresh, n)
	}
	return n.key
}

func (c *capturer) entry(dir *inode, name string) entryDelta {
	switch child, listed := dir.entries[name]; {
	case !listed:
		return entryDelta{name, heldNothing}
	case child == nil:
		return entryDelta{name, heldWhiteout}
	default:
		return entryDelta{name, heldWhiteout + c.keyOf(child)}
	}
}

func captureInode(n *inode, fresh bool) inodeDelta {
	var e wire.Encoder
	n.encodeAttributes(&e)
	saved := inodeDelta{key: n.key, attributes: e.Buf}
	if !fresh {
		saved.kept = n.content.kept
	}
	for i := range n.content.chunks {
		k := &n.content.chunks[i]
		if fresh {
			k.saved = 0
		}
		if int(k.saved) < len(k.bytes) {
			saved.extents = append(saved.extents, extent{int64(i)*chunkSize + int64(k.saved), k.bytes[k.saved:]})
			k.shared = true
		}
	}
	n.content.markSaved()
	return saved
}

func (c *content) markSaved() {
	c.kept = c.size
	for i := range c.chunks {
		c.chunks[i].saved = int32(len(c.chunks[i].bytes))
	}
}

// Write writes the delta for [Image.Replay].
func (d *Delta) Write(w *snapshot.Writer) {
	w.Record(func(e *wire.Encoder) { e.Uint(d.root); e.Len(len(d.records)); e.Len(len(d.inodes)) })
	for name, sum := range d.records {
		w.Record(func(e *wire.Encoder) { e.String(name); e.Bytes(sum[:]) })
	}
	for _, n := range d.inodes {
		w.Record(func(e *wire.Encoder) {
			e.Uint(n.key)
			e.Int(n.kept)
			e.Buf = append(e.Buf, n.attributes...)
			e.Len(len(n.extents))
			e.Len(len(n.entries))
		})
		for _, x := range n.extents {
			w.Record(func(e *wire.Encoder) { e.Int(x.offset); e.Bytes(x.bytes) })
		}
		for _, entry := range n.entries {
			w.Record(func(e *wire.Encoder) { e.String(entry.name); e.Uint(entry.holds) })
		}
	}
}
