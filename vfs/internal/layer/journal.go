package layer

import "strings"

// journal notes what has changed in a layer since it was last captured. It follows only inodes that
// have been saved: a new one is found through its directory. So it never outgrows the layer, however
// many files come and go. Its methods do nothing on a nil journal.
type journal struct {
	// The inodes that have been saved have keys from firstKey to lastKey. There are none while
	// firstKey is the greater.
	firstKey, lastKey uint64
	discarded         bool

	// dirty has the saved inodes that changed. For a directory it has the names that did, each with
	// whether it was listed when it was saved.
	dirty   map[*inode]map[string]bool
	records map[string]bool // of the ledger
}

// StartJournal makes the layer follow its changes, as one of which nothing has been saved.
func (l *Layer) StartJournal() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.journal = &journal{firstKey: 1}
}

// Changed reports whether there is anything to capture. The layer must have a journal.
func (l *Layer) Changed() bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.changed()
}

func (s *state) changed() bool {
	j := s.journal
	if j.blank() {
		return j.discarded || len(s.root.entries) > 0 || s.root.ownMode || s.root.ownTimes
	}
	return len(j.dirty)+len(j.records) > 0
}

func (j *journal) blank() bool { return j.firstKey > j.lastKey }

func (j *journal) knows(n *inode) bool { return j != nil && n.key >= j.firstKey }

// forgetAll goes on as if nothing had been saved.
func (j *journal) forgetAll() { *j = journal{firstKey: j.lastKey + 1, lastKey: j.lastKey} }

func (j *journal) noteDiscard() {
	if j != nil && !j.blank() {
		j.forgetAll()
		j.discarded = true
	}
}

// note comes with any change to n's attributes or bytes.
func (j *journal) note(n *inode) {
	if !j.knows(n) {
		return
	}
	if j.dirty == nil {
		j.dirty = make(map[*inode]map[string]bool)
	}
	if _, noted := j.dirty[n]; !noted {
		j.dirty[n] = nil
	}
}

// noteEntry comes before a change to a slot.
func (j *journal) noteEntry(at slot) {
	if !j.knows(at.dir) {
		return
	}
	j.note(at.dir)
	if j.dirty[at.dir] == nil {
		j.dirty[at.dir] = make(map[string]bool)
	}
	if _, noted := j.dirty[at.dir][at.name]; !noted {
		_, listed := at.dir.entries[at.name]
		j.dirty[at.dir][strings.Clone(at.name)] = listed
	}
}

// noteForgotten comes after an entry is deleted. One that was never saved leaves no trace.
func (j *journal) noteForgotten(at slot) {
	if j.knows(at.dir) && !j.dirty[at.dir][at.name] {
		delete(j.dirty[at.dir], at.name)
	}
}

func (j *journal) noteRecord(origin string) {
	if j == nil || j.blank() {
		return
	}
	if j.records == nil {
		j.records = make(map[string]bool)
	}
	j.records[origin] = true
}
