package layer

import (
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// CopyFrom fills an empty layer, not yet in use, with what source holds. The two share the files'
// bytes until either writes them, but each is charged in full. After an error l is only fit to close.
func (l *Layer) CopyFrom(source *Layer) error {
	source.mu.Lock()
	defer source.mu.Unlock()
	c := cloner{linked: make(map[*inode]*inode)}
	l.root, l.lastIno = c.clone(source.root), source.lastIno
	l.ledger, l.claimed = maps.Clone(source.ledger), maps.Clone(source.claimed)
	for name := range l.ledger {
		c.total = c.total.plus(recordCost(name))
	}
	return l.quota.charge(c.total)
}

type cloner struct {
	linked map[*inode]*inode // the copies of inodes with several names
	total  cost
}

func (c *cloner) clone(n *inode) *inode {
	if n == nil {
		return nil
	}
	if done := c.linked[n]; done != nil {
		return done
	}
	clone := new(*n)
	clone.opens, clone.key, clone.content, clone.entries = 0, 0, n.content.share(), maps.Clone(n.entries)
	if n.links > 1 {
		c.linked[n] = clone
	}
	c.total = c.total.plus(n.cost())
	for name, child := range n.entries {
		clone.entries[name] = c.clone(child)
		c.total = c.total.plus(entryCost(name))
	}
	return clone
}

// What an entry of a saved directory holds. From firstLink on it is another name for a file that
// was saved earlier, counting all inodes in order.
const (
	savedWhiteout = iota
	savedInode
	firstLink
)

// Pristine reports whether the layer is as it was made, so that there is nothing to save.
func (l *Layer) Pristine() bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.root.entries) == 0 && !l.root.ownMode
}

// Save writes the ledger, and then the inodes, each directory before what it holds.
func (l *Layer) Save(w *snapshot.Writer) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	w.Record(func(e *wire.Encoder) { e.Uint(uint64(len(l.ledger))) })
	for _, name := range slices.Sorted(maps.Keys(l.ledger)) {
		version := l.ledger[name].version
		w.Record(func(e *wire.Encoder) { e.String(name); e.Bytes(version[:]) })
	}
	saveInode(w, l.root, make(map[*inode]uint64))
}

func saveInode(w *snapshot.Writer, n *inode, saved map[*inode]uint64) {
	saved[n] = firstLink + uint64(len(saved))
	w.Record(func(e *wire.Encoder) {
		n.encodeAttributes(e)
		e.Uint(uint64(len(n.content.chunks)))
		e.Uint(uint64(len(n.entries)))
	})
	for _, k := range n.content.chunks {
		w.Record(func(e *wire.Encoder) { e.Bytes(k.bytes) })
	}
	for _, name := range slices.Sorted(maps.Keys(n.entries)) {
		child := n.entries[name]
		holds := saved[child]
		if child != nil && holds == savedWhiteout {
			holds = savedInode
		}
		w.Record(func(e *wire.Encoder) { e.String(name); e.Uint(holds) })
		if holds == savedInode {
			saveInode(w, child, saved)
		}
	}
}

// encodeAttributes writes all of n but its identity, bytes and entries.
func (n *inode) encodeAttributes(e *wire.Encoder) {
	e.Uint(uint64(n.mode))
	for _, number := range [...]int64{n.atime, n.mtime, n.ctime, n.content.size, int64(n.subdirs)} {
		e.Int(number)
	}
	for _, flag := range [...]bool{n.borrowed, n.ownMode, n.ownTimes} {
		e.Bool(flag)
	}
	e.String(n.origin)
	e.String(n.target)
}

func (n *inode) decodeAttributes(d *wire.Decoder) {
	n.mode = abi.Mode(d.Uint()) & (abi.ModeType | abi.ModePerm)
	n.atime, n.mtime, n.ctime, n.content.size, n.subdirs = d.Int(), d.Int(), d.Int(), d.Int(), int32(d.Int())
	n.borrowed, n.ownMode, n.ownTimes = d.Bool(), d.Bool(), d.Bool()
	n.origin, n.target = d.String(), d.String()
}

// Load fills an empty layer, not yet in use, with what Save wrote. Files get new inode numbers.
// A failure is left in r, and then l is only fit to close.
func (l *Layer) Load(r *snapshot.Reader) {
	ld := loader{state: &l.state, r: r, dev: l.stat(l.root).Dev}
	var records uint64
	r.Record(func(d *wire.Decoder) { records = d.Uint() })
	for ; records > 0 && r.Err() == nil; records-- {
		r.Record(ld.record)
	}
	if root := ld.inode(true); r.Err() == nil {
		l.root, root.links = root, 1
	}
}

type loader struct {
	*state
	r      *snapshot.Reader
	dev    uint64
	inodes []*inode
}

func (ld *loader) record(d *wire.Decoder) {
	name, sum := d.String(), d.Bytes()
	_, repeated := ld.ledger[name]
	if repeated || ld.lower == nil || !validRecord(name, sum) {
		d.Fail()
		return
	}
	ld.r.Fail(ld.quota.charge(recordCost(name)))
	ld.enter(name, record{version: version(sum)})
}

func validRecord(name string, sum []byte) bool {
	invalid := func(element string) bool { return !volume.ValidElement(element) }
	return len(sum) == len(version{}) && !slices.ContainsFunc(strings.Split(name, "/"), invalid)
}

func (ld *loader) inode(root bool) *inode {
	n := ld.newInode(ld.dev, 0)
	ld.inodes = append(ld.inodes, n)
	var chunks, entries uint64
	ld.r.Record(func(d *wire.Decoder) {
		n.decodeAttributes(d)
		chunks, entries = d.Uint(), d.Uint()
		if !ld.possible(n, root) || entries > 0 && !n.mode.IsDir() {
			d.Fail()
		}
	})
	if ld.r.Err() == nil {
		ld.r.Fail(ld.quota.charge(n.cost()))
	}
	for ; chunks > 0 && ld.r.Err() == nil; chunks-- {
		ld.r.Record(n.content.loadChunk)
	}
	for ; entries > 0 && ld.r.Err() == nil; entries-- {
		ld.entry(n)
	}
	return n
}

// possible reports whether a layer could have come to hold n.
func (ld *loader) possible(n *inode, root bool) bool {
	_, recorded := ld.ledger[n.origin]
	switch {
	case n.mode.Type() == 0, n.mode.IsSymlink() != (n.target != ""), len(n.target) > volume.MaxPath:
		return false
	case n.content.size < 0, n.content.size > 0 && (n.borrowed || !n.mode.IsRegular()):
		return false
	case root:
		return n.mode.IsDir() && n.origin == "" && n.borrowed == (ld.lower != nil)
	case n.borrowed:
		return recorded
	}
	return n.origin == "" && (n.mode.IsDir() || n.mode.IsRegular() || n.mode.IsSymlink())
}

func (c *content) loadChunk(d *wire.Decoder) {
	data := d.Bytes()
	if room := min(c.size-int64(len(c.chunks))*chunkSize, chunkSize); room <= 0 || int64(len(data)) > room {
		d.Fail()
	}
	c.chunks = append(c.chunks, chunk{bytes: append([]byte(nil), data...)})
}

func (ld *loader) entry(dir *inode) {
	var name string
	var holds uint64
	var child *inode
	ld.r.Record(func(d *wire.Decoder) {
		name, holds = d.String(), d.Uint()
		if holds >= firstLink && holds-firstLink < uint64(len(ld.inodes)) {
			child = ld.inodes[holds-firstLink]
		}
		_, repeated := dir.entries[name]
		if repeated || !volume.ValidElement(name) || holds >= firstLink && (child == nil || child.mode.IsDir()) {
			d.Fail()
		}
	})
	if ld.r.Err() == nil {
		ld.r.Fail(ld.quota.charge(entryCost(name)))
	}
	if holds == savedInode {
		child = ld.inode(false)
	}
	if child != nil {
		child.links++
	}
	dir.put(name, child)
}
