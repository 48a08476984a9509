package vars

import (
	"cmp"
	"maps"
	"slices"
)

// Table is an associative array. Scripts print these unsorted, so it lists its keys in the order
// that bash's hash table would: by bucket, and newest first within one.
type Table struct {
	entries map[string]entry
	buckets uint32
	clock   uint32
}

type entry struct {
	value string
	added uint32
}

// Bash's table starts with this many buckets, and has four times more once each holds two keys.
const firstBuckets = 1024

func newTable() *Table { return &Table{entries: map[string]entry{}, buckets: firstBuckets} }

// Get returns an element.
func (t *Table) Get(key string) (string, bool) {
	e, found := t.entries[key]
	return e.value, found
}

// Put sets an element.
func (t *Table) Put(key, value string) {
	if e, found := t.entries[key]; found {
		t.entries[key] = entry{value, e.added}
		return
	}
	if len(t.entries) >= 2*int(t.buckets) {
		for _, moved := range t.keys() {
			t.add(moved, t.entries[moved].value)
		}
		t.buckets *= 4
	}
	t.add(key, value)
}

// Delete removes an element.
func (t *Table) Delete(key string) { delete(t.entries, key) }

func (t *Table) add(key, value string) {
	t.clock++
	t.entries[key] = entry{value, t.clock}
}

func (t *Table) keys() []string {
	order := make([]ranked, 0, len(t.entries))
	for key, e := range t.entries {
		order = append(order, ranked{key, uint64(hash(key)&(t.buckets-1))<<32 | uint64(^e.added)})
	}
	return sortByRank(order)
}

type ranked struct {
	text string
	rank uint64
}

func sortByRank(order []ranked) []string {
	slices.SortFunc(order, func(a, b ranked) int {
		if a.rank == b.rank {
			return cmp.Compare(b.text, a.text)
		}
		return cmp.Compare(a.rank, b.rank)
	})
	texts := make([]string, len(order))
	for i := range order {
		texts[i] = order[i].text
	}
	return texts
}

func (t *Table) values() []string {
	list := t.keys()
	for i, key := range list {
		list[i] = t.entries[key].value
	}
	return list
}

func (t *Table) clone() *Table {
	return &Table{entries: maps.Clone(t.entries), buckets: t.buckets, clock: t.clock}
}

// hash is FNV-1 over signed bytes.
func hash(key string) uint32 {
	h := uint32(2166136261)
	for i := range len(key) {
		h = h*16777619 ^ uint32(int8(key[i]))
	}
	return h
}
