//go:build !wasip1

package bulk

import (
	"encoding/binary"
	"math/bits"
)

const (
	maxNeedles = 64
	// Each needle is looked for in one window of the haystack after another. They start small, so
	// that a rare needle does not run far ahead of a common one, and stay within the cache.
	firstWindow, largestWindow = 512, 16 << 10
)

// Valid reports whether With could have made n.
func (n Needles) Valid() bool {
	for count := 0; len(n) > 0; count++ {
		if count == maxNeedles || len(n) < needleHeader+int(n[0]) || max(n[2], n[3]) >= n[0] {
			return false
		}
		_, n = n.cut()
	}
	return true
}

// ContainsAny reports whether b holds one of the needles, or they are not valid. It is for the host's own use.
func ContainsAny(caller Caller, b []byte, needles Needles) bool {
	return indexAny(caller, b, needles) != -1
}

// indexAny returns the offset of the first needle times 256 plus its number, or -1.
func indexAny(caller Caller, b []byte, needles Needles) int64 {
	if !needles.Valid() {
		return Invalid
	}
	for from, size := 0, firstWindow; from < len(b); from, size = from+size, min(4*size, largestWindow) {
		if size == largestWindow {
			caller.Checkpoint()
		}
		found, to := int64(-1), from+size
		for which, rest := 0, needles; len(rest) > 0; which++ {
			var n needle
			n, rest = rest.cut()
			if at := n.index(b, from, to); at >= 0 {
				found, to = int64(at<<8|which), at
			}
		}
		if found >= 0 {
			return found
		}
	}
	return -1
}

// pair is two bytes to find, each once its slack is set in the haystack's.
type pair struct{ first, firstSlack, second, secondSlack byte }

// index returns the first offset from from up to to at which n starts, or -1.
func (n needle) index(b []byte, from, to int) int {
	text, i, j := n.text(), int(n[2]), int(n[3])
	p := pair{firstSlack: n.slack(text[i]), secondSlack: n.slack(text[j])}
	p.first, p.second = text[i]|p.firstSlack, text[j]|p.secondSlack
	for to = min(to, len(b)-len(text)+1); from < to; from++ {
		if from += p.index(b[from+i:to+i], b[from+j:to+j]); from < to && n.starts(b[from:]) {
			return from
		}
	}
	return -1
}

// index returns the first offset at which x has the first byte and y the second, or their length.
func (p pair) index(x, y []byte) int {
	const highs = 0x80 * ones
	at := skipVectors(x, y, p)
	for ; at+8 <= len(x); at += 8 {
		u := (binary.LittleEndian.Uint64(x[at:]) | ones*uint64(p.firstSlack)) ^ ones*uint64(p.first)
		v := (binary.LittleEndian.Uint64(y[at:]) | ones*uint64(p.secondSlack)) ^ ones*uint64(p.second)
		if zeros := ((u | v) - ones) &^ (u | v) & highs; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(x) && (x[at]|p.firstSlack != p.first || y[at]|p.secondSlack != p.second) {
		at++
	}
	return at
}
