package awk

import "slices"

// table is a hash table of keys that are all integers or all strings. Its hashes, sizes and chains
// are those of gawk, since they decide the order of its keys.
type table struct {
	buckets []*entry
	count   int
}

type entry struct {
	next *entry
	hash uint32
	key  key
	cell cell
}

func (k key) hash() uint32 {
	h := uint32(k.n)
	if k.isInteger {
		h ^= h << 3
		h += h >> 5
		h ^= h << 4
		h += h >> 17
		h ^= h << 25
		return h + h>>6
	}
	for i := range len(k.s) {
		h = h*65599 + uint32(int8(k.s[i]))
	}
	return h
}

func (t *table) bucket(hash uint32) **entry { return &t.buckets[hash%uint32(len(t.buckets))] }

func (t *table) find(k key) *cell {
	if t.count == 0 {
		return nil
	}
	hash := k.hash()
	for e := *t.bucket(hash); e != nil; e = e.next {
		if e.hash == hash && e.key.n == k.n && e.key.s == k.s {
			return &e.cell
		}
	}
	return nil
}

// add takes a key that is not in the table.
func (t *table) add(k key) *cell {
	const longestMeanChain = 2
	if t.count++; t.count >= (longestMeanChain+1)*len(t.buckets) {
		t.grow()
	}
	e := &entry{hash: k.hash(), key: k}
	t.link(e)
	return &e.cell
}

func (t *table) link(e *entry) {
	place := t.bucket(e.hash)
	if e.key.isInteger { // these are chained in pairs, and a new one completes the first pair
		odd := false
		for other := *place; other != nil; other = other.next {
			odd = !odd
		}
		if odd {
			place = &(*place).next
		}
	}
	e.next, *place = *place, e
}

func (t *table) grow() {
	sizes := []int{13, 127, 1021, 8191, 131071, 1048573, 8388593, 16777213, 33554393, 67108859}
	next := slices.Index(sizes, len(t.buckets)) + 1
	if next == len(sizes) {
		return
	}
	old := t.buckets
	t.buckets = make([]*entry, sizes[next])
	for _, e := range old {
		for e != nil {
			following := e.next
			t.link(e)
			e = following
		}
	}
}

func (t *table) remove(k key) bool {
	if t.count == 0 {
		return false
	}
	for place := t.bucket(k.hash()); *place != nil; place = &(*place).next {
		if e := *place; e.key == k {
			*place = e.next
			if t.count--; t.count == 0 {
				t.buckets = nil
			}
			return true
		}
	}
	return false
}

func (t *table) appendTo(list []element) []element {
	for _, e := range t.buckets {
		for ; e != nil; e = e.next {
			list = append(list, element{e.key, &e.cell})
		}
	}
	return list
}
