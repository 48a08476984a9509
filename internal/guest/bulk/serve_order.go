//go:build !wasip1

package bulk

import (
	"encoding/binary"
	"math/bits"
)

// A span's word caches its next wordBytes bytes, above a low byte that says how many were left, up
// to hasMore. Sorting is a radix sort on words, which seldom has to touch the text itself.
const (
	wordBytes = 7
	hasMore   = wordBytes + 1
	byPlace   = -1 // the depth at which words hold places
	fewSpans  = 48 // for which insertion is faster
)

type orderer struct {
	caller Caller
	b      []byte
	stable bool
	work   int // spans visited since the last checkpoint
}

func order(caller Caller, spans []Span, b []byte, stable bool) int64 {
	for i := range spans {
		if !spans[i].within(b) {
			return Invalid
		}
	}
	o := orderer{caller: caller, b: b, stable: stable}
	o.load(spans, 0)
	o.sort(spans, 0)
	return 0
}

func (o *orderer) spend(spans int) {
	if o.work += spans; o.work >= spansPerCheckpoint {
		o.work = 0
		o.caller.Checkpoint()
	}
}

func (o *orderer) load(spans []Span, depth int) {
	o.spend(len(spans))
	for i := range spans {
		s := &spans[i]
		from := int(s.Start) + depth
		left := min(int(s.End)-from, hasMore)
		var word uint64
		if from+8 <= len(o.b) {
			word = binary.BigEndian.Uint64(o.b[from:])
		} else {
			var padded [8]byte
			copy(padded[:], o.b[from:])
			word = binary.BigEndian.Uint64(padded[:])
		}
		s.word = word&^(^uint64(0)>>(8*min(left, wordBytes))) | uint64(left)
	}
}

// sort orders spans that agree in their first depth bytes, and whose words are loaded from there.
// It loops on the largest part and recurses on the others, which keeps the stack shallow.
func (o *orderer) sort(spans []Span, depth int) {
	for len(spans) > fewSpans {
		o.spend(len(spans))
		var differing uint64
		for i := range spans {
			differing |= spans[i].word ^ spans[0].word
		}
		switch {
		case differing != 0:
			spans = o.distribute(spans, depth, uint(bits.Len64(differing)-1)&^7)
		case depth == byPlace:
			return
		case byte(spans[0].word) == hasMore:
			depth += wordBytes
			o.load(spans, depth)
		default:
			o.settle(spans)
			return
		}
	}
	o.insert(spans, depth)
}

// distribute groups spans by the byte of their words at shift. It sorts every group but the
// largest, which it returns.
func (o *orderer) distribute(spans []Span, depth int, shift uint) (largest []Span) {
	var next, ends [256]uint32
	low, high := 255, 0
	for i := range spans {
		digit := int(byte(spans[i].word >> shift))
		ends[digit]++
		low, high = min(low, digit), max(high, digit)
	}
	var sum uint32
	for digit := low; digit <= high; digit++ {
		next[digit] = sum
		sum += ends[digit]
		ends[digit] = sum
	}
	// Each swap puts one span in its place. Sweeping, rather than following cycles, makes the
	// swaps independent, so that the processor overlaps them.
	for unplaced := true; unplaced; {
		unplaced = false
		for digit := low; digit < high; digit++ {
			for i, end := next[digit], ends[digit]; i < end; i++ {
				home := &next[byte(spans[i].word>>shift)]
				spans[i], spans[*home] = spans[*home], spans[i]
				*home++
			}
			unplaced = unplaced || next[digit] < ends[digit]
		}
	}
	var start uint32
	for _, end := range ends[low : high+1] {
		group := spans[start:end]
		if start = end; len(group) > len(largest) {
			group, largest = largest, group
		}
		if len(group) > 1 {
			o.sort(group, depth)
		}
	}
	return largest
}

// insert is sort for a few spans.
func (o *orderer) insert(spans []Span, depth int) {
	for i := 1; i < len(spans); i++ {
		s, j := spans[i], i
		for ; j > 0 && spans[j-1].word > s.word; j-- {
			spans[j] = spans[j-1]
		}
		spans[j] = s
	}
	for depth != byPlace && len(spans) > 1 {
		n := 1
		for n < len(spans) && spans[n].word == spans[0].word {
			n++
		}
		if n > 1 {
			o.untie(spans[:n], depth)
		}
		spans = spans[n:]
	}
}

// untie sorts a few spans whose words are equal.
func (o *orderer) untie(spans []Span, depth int) {
	for byte(spans[0].word) == hasMore {
		depth += wordBytes
		o.load(spans, depth)
		for i := range spans {
			if spans[i].word != spans[0].word {
				o.insert(spans, depth)
				return
			}
		}
	}
	o.settle(spans)
}

// settle finishes spans that are all equal.
func (o *orderer) settle(spans []Span) {
	if o.stable {
		for i := range spans {
			spans[i].word = uint64(spans[i].Start) << 8
		}
		o.sort(spans, byPlace)
	}
	for i := range spans[1:] {
		spans[1+i].word = repeatMark
	}
}
