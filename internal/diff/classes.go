package diff

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// classify gives the same number to equal lines among the given ones of the two texts.
// It also returns how many numbers it used.
func (s *Script) classify(inOld, inNew Range, space spaceSet) (a, b *side, classes int) {
	lines := inOld.Len() + inNew.Len()
	t := classTable{
		slots:  make([]uint64, 1<<bits.Len(uint(lines+lines/4))),
		keys:   make([][]byte, 0, max(inOld.Len(), inNew.Len())),
		ignore: s.options.Ignore,
		space:  space,
	}
	if t.ignore != (Ignore{}) {
		t.folded = make([]byte, 0, len(s.Old.Lines(inOld))+1)
	}
	a = t.newSide(&s.Old, inOld, nil)
	b = t.newSide(&s.New, inNew, a)
	return a, b, len(t.keys)
}

// classTable is a hash table of the distinct lines.
type classTable struct {
	slots  []uint64 // the top half of a key's hash, then its class plus one
	keys   [][]byte // by class
	ignore Ignore
	space  spaceSet
	folded []byte // holds the keys; nil if lines are their own keys

	firstSeen []int32 // by class: its first line in the first side
}

// newSide classifies r. Most lines continue a run that the other side has too, if there is one,
// and those need no hashing.
func (t *classTable) newSide(text *Text, r Range, other *side) *side {
	s := &side{text, r.Start, make([]int32, r.Len()), make([]bool, r.Len())}
	var likely []int32
	if other != nil {
		likely = other.classes
	}
	for i := range s.classes {
		line := text.Line(r.Start + i)
		if len(likely) > 0 && bytes.Equal(line, other.text.Line(other.first+len(other.classes)-len(likely))) {
			s.classes[i], likely = likely[0], likely[1:]
			continue
		}
		known := len(t.keys)
		s.classes[i] = t.classOf(line)
		if other == nil && len(t.keys) > known {
			t.firstSeen = append(t.firstSeen, int32(i))
		} else if other != nil && int(s.classes[i]) < len(t.firstSeen) {
			likely = other.classes[t.firstSeen[s.classes[i]]+1:]
		}
	}
	return s
}

func (t *classTable) classOf(line []byte) int32 {
	key, folded := line, t.folded
	if folded != nil {
		folded = t.ignore.appendKey(folded, line, t.space)
		key = folded[len(t.folded):]
	}
	tag, mask := hash(key)>>32, uint64(len(t.slots)-1)
	at := tag & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if class := int32(t.slots[at]) - 1; t.slots[at]>>32 == tag && bytes.Equal(t.keys[class], key) {
			return class
		}
	}
	t.keys, t.folded = append(t.keys, key), folded
	t.slots[at] = tag<<32 | uint64(len(t.keys))
	return int32(len(t.keys) - 1)
}

// hash mixes b into the top half of its result.
func hash(b []byte) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	h := uint64(len(b))
	for ; len(b) >= 8; b = b[8:] {
		h = (h ^ binary.LittleEndian.Uint64(b)) * multiplier
		h ^= h >> 32
	}
	for _, c := range b {
		h = bits.RotateLeft64(h, 8) ^ uint64(c)
	}
	h *= multiplier
	return (h ^ h>>32) * multiplier
}

// tally counts the lines of each class.
type tally []int32

func (t tally) add(lines []int32) tally {
	for _, class := range lines {
		t[class]++
	}
	return t
}

// reset undoes add, in time that does not depend on the number of classes.
func (t tally) reset(lines []int32) {
	for _, class := range lines {
		t[class] = 0
	}
}
