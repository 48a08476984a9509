package layer

import (
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Image is what a series of deltas adds up to. Only the sum is held to a quota and to the mounts,
// since those may have been other when the earlier deltas were saved.
type Image struct {
	root    *inode
	inodes  map[uint64]*inode // by key, including those that no longer have a name
	records map[string]version
	lastKey uint64
}

// Replay adds what Delta.Write wrote. A failure is left in r.
func (im *Image) Replay(r *snapshot.Reader) {
	var root, records, inodes uint64
	r.Record(func(d *wire.Decoder) { root, records, inodes = d.Uint(), d.Uint(), d.Uint() })
	if root != 0 {
		*im = Image{inodes: make(map[uint64]*inode), records: make(map[string]version)}
		im.root = im.inode(root)
	} else if im.root == nil {
		r.Fail(snapshot.ErrDamaged)
	}
	for ; records > 0 && r.Err() == nil; records-- {
		r.Record(func(d *wire.Decoder) {
			if name, sum := d.String(), d.Bytes(); validRecord(name, sum) {
				im.records[name] = version(sum)
			} else {
				d.Fail()
			}
		})
	}
	for ; inodes > 0 && r.Err() == nil; inodes-- {
		im.replayInode(r)
	}
}

// inode returns the inode with a key. An entry may name it before it is described.
func (im *Image) inode(key uint64) *inode {
	if im.inodes[key] == nil {
		im.inodes[key], im.lastKey = &inode{key: key}, max(im.lastKey, key)
	}
	return im.inodes[key]
}

func (im *Image) replayInode(r *snapshot.Reader) {
	var n *inode
	var extents, entries uint64
	r.Record(func(d *wire.Decoder) {
		n = im.inode(d.Uint())
		kept := d.Int()
		n.content.truncate(max(kept, 0))
		n.decodeAttributes(d)
		if extents, entries = d.Uint(), d.Uint(); n.key == 0 || kept < 0 || kept > n.content.size {
			d.Fail()
		}
	})
	for ; extents > 0 && r.Err() == nil; extents-- {
		r.Record(func(d *wire.Decoder) {
			if offset, b := d.Int(), d.Bytes(); offset >= 0 && offset <= n.content.size-int64(len(b)) {
				n.content.writeAt(b, offset)
			} else {
				d.Fail()
			}
		})
	}
	for ; entries > 0 && r.Err() == nil; entries-- {
		r.Record(func(d *wire.Decoder) {
			switch name, holds := d.String(), d.Uint(); {
			case !volume.ValidElement(name):
				d.Fail()
			case holds == heldNothing:
				n.forget(name)
			case holds == heldWhiteout:
				n.put(name, nil)
			default:
				n.put(name, im.inode(holds-heldWhiteout))
			}
		})
	}
}

// Empty reports whether nothing of worth would be lost with the image.
func (im *Image) Empty() bool { return len(im.root.entries) == 0 }

// Install moves an image into an empty layer, not yet in use, whose journal then goes on from it.
// Files get new inode numbers. After an error l is only fit to close.
func (l *Layer) Install(im *Image) error {
	if l.lower == nil && len(im.records) > 0 {
		return snapshot.ErrDamaged
	}
	var total cost
	for name, sum := range im.records {
		l.enter(name, record{version: sum})
		total = total.plus(recordCost(name))
	}
	ld := loader{state: &l.state, dev: l.stat(l.root).Dev, inodes: []*inode{im.root}}
	im.root.links = 1
	for i := 0; i < len(ld.inodes); i++ {
		n := ld.inodes[i]
		if !ld.possible(n, i == 0) || len(n.entries) > 0 && !n.mode.IsDir() {
			return snapshot.ErrDamaged
		}
		l.lastIno++
		n.id, total = fileID{ld.dev, l.lastIno}, total.plus(n.cost())
		n.content.markSaved()
		for name, child := range n.entries {
			if total = total.plus(entryCost(name)); child == nil {
				continue
			}
			if child.links++; child.links == 1 {
				ld.inodes = append(ld.inodes, child)
			} else if child.mode.IsDir() {
				return snapshot.ErrDamaged
			}
		}
	}
	if err := l.quota.charge(total); err != nil {
		return err
	}
	l.root, l.journal = im.root, &journal{firstKey: 1, lastKey: im.lastKey}
	return nil
}
