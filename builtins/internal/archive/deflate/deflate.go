// Package deflate compresses to the very bytes that GNU gzip gives. Any other compressor's output
// would be as valid, but scripts see its size, its ratio and its digest. So the limits, the order of
// search and the ties all follow gzip's, and none can be tuned.
package deflate

import (
	"encoding/binary"
	"io"
	"math/bits"
)

const (
	minMatch, maxMatch = 3, 258
	history            = 32 << 10
	windowSize         = 2 * history
	minLookahead       = maxMatch + minMatch + 1
	maxDistance        = history - minLookahead
	tooFar             = 4096 // for the shortest match to be worth its distance
	hashMask           = 1<<15 - 1
	firstLazyLevel     = 4
)

// effort is how hard a level looks for matches.
type effort struct {
	good  int // after a match this long, try a quarter of the chain
	lazy  int // after a match this long, try no other; at a fast level, do not index it
	nice  int // a match this long ends a search
	chain int // candidates to try
}

var efforts = [...]effort{
	1: {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32}, {4, 4, 16, 16}, {8, 16, 32, 32},
	{8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

// Writer compresses what is written to it. It needs a Reset before each stream.
type Writer struct {
	effort
	level int
	block block

	window [windowSize + maxMatch + 8]byte
	head   [hashMask + 1]uint16 // the latest place with each hash; 0 is none
	prev   [history]uint16      // the place before each with the same hash

	at, end    int // window[at:end] is yet to be encoded
	blockStart int // negative once it has slid out of the window
	// The lazy levels hold back the byte before at, and the match there, in case a longer one follows.
	holding                 bool
	matchStart, matchLength int
}

// Reset starts a stream to out, at a level from 1 to 9.
func (w *Writer) Reset(out io.Writer, level int) {
	clear(w.window[:])
	clear(w.head[:])
	w.effort, w.level = efforts[level], level
	w.at, w.end, w.blockStart, w.holding, w.matchLength = 0, 0, 0, false, minMatch-1
	w.block.bitWriter = bitWriter{out: out, buf: w.block.buf[:0]}
	w.block.reset()
}

// Write implements io.Writer.
func (w *Writer) Write(b []byte) (int, error) {
	for rest := b; len(rest) > 0 && w.block.err == nil; {
		n := copy(w.window[w.end:windowSize], rest)
		if rest, w.end = rest[n:], w.end+n; w.end == windowSize {
			w.encode(minLookahead)
			w.slide()
		}
	}
	if w.block.err != nil {
		return 0, w.block.err
	}
	return len(b), nil
}

// Close ends the stream.
func (w *Writer) Close() error {
	w.encode(minLookahead)
	if w.at >= history+maxDistance {
		w.slide()
	}
	clear(w.window[w.end:][:minMatch-1])
	w.encode(1)
	if w.holding {
		w.block.addLiteral(w.window[w.at-1])
	}
	w.endBlock(true)
	w.block.align()
	w.block.flush()
	return w.block.err
}

func (w *Writer) slide() {
	copy(w.window[:history], w.window[history:])
	w.at, w.end, w.blockStart, w.matchStart = w.at-history, w.end-history, w.blockStart-history, w.matchStart-history
	for _, places := range [...][]uint16{w.head[:], w.prev[:]} {
		for i, place := range places {
			places[i] = max(place, history) - history
		}
	}
}

// index notes the three bytes at a place, and returns the last place with their hash.
func (w *Writer) index(at int) int {
	h := (int(w.window[at])<<10 ^ int(w.window[at+1])<<5 ^ int(w.window[at+2])) & hashMask
	before := w.head[h]
	w.prev[at&(history-1)], w.head[h] = before, uint16(at)
	return int(before)
}

// encode goes on for as long as it has the given lookahead.
func (w *Writer) encode(lookahead int) {
	if w.level < firstLazyLevel {
		w.encodeGreedily(lookahead)
	} else {
		w.encodeLazily(lookahead)
	}
}

func (w *Writer) inReach(candidate int) bool {
	return candidate != 0 && w.at-candidate <= maxDistance && w.at <= windowSize-minLookahead
}

func (w *Writer) encodeGreedily(lookahead int) {
	for w.end-w.at >= lookahead {
		length := 0
		if candidate := w.index(w.at); w.inReach(candidate) {
			length = w.longestMatch(candidate, minMatch-1)
		}
		if length >= minMatch {
			w.block.addMatch(w.at-w.matchStart, length)
		} else {
			w.block.addLiteral(w.window[w.at])
			length = 1
		}
		full := w.blockIsFull()
		for i := 1; i < length && length <= w.lazy; i++ {
			w.index(w.at + i)
		}
		if w.at += length; full {
			w.endBlock(false)
		}
	}
}

func (w *Writer) encodeLazily(lookahead int) {
	for w.end-w.at >= lookahead {
		heldStart, heldLength := w.matchStart, w.matchLength
		w.matchLength = minMatch - 1
		if candidate := w.index(w.at); heldLength < w.lazy && w.inReach(candidate) {
			w.matchLength = w.longestMatch(candidate, heldLength)
			if w.matchLength == minMatch && w.at-w.matchStart > tooFar {
				w.matchLength--
			}
		}
		if heldLength >= minMatch && w.matchLength <= heldLength {
			w.block.addMatch(w.at-1-heldStart, heldLength)
			full := w.blockIsFull()
			for i := 1; i < heldLength-1; i++ {
				w.index(w.at + i)
			}
			w.at, w.holding, w.matchLength = w.at+heldLength-1, false, minMatch-1
			if full {
				w.endBlock(false)
			}
			continue
		}
		if w.holding {
			if w.block.addLiteral(w.window[w.at-1]); w.blockIsFull() {
				w.endBlock(false)
			}
		}
		w.at, w.holding = w.at+1, true
	}
}

// longestMatch looks along a chain for a match longer than best, and sets matchStart if it finds one.
func (w *Writer) longestMatch(candidate, best int) int {
	window, at, tries := &w.window, int(uint16(w.at)), w.chain
	if best >= w.good {
		tries /= 4
	}
	last := window[at+best]
	for oldest := max(at-maxDistance, 0); ; {
		if window[candidate+best] == last && window[candidate+best-1] == window[at+best-1] {
			length := 0
			for length < maxMatch {
				differing := binary.LittleEndian.Uint64(window[candidate+length:]) ^ binary.LittleEndian.Uint64(window[at+length:])
				if length += bits.TrailingZeros64(differing) / 8; differing != 0 {
					break
				}
			}
			if length = min(length, maxMatch); length > best {
				if w.matchStart, best, last = candidate, length, window[at+length]; best >= w.nice {
					break
				}
			}
		}
		if candidate, tries = int(w.prev[candidate&(history-1)]), tries-1; candidate <= oldest || tries == 0 {
			break
		}
	}
	return min(best, w.end-at)
}

func (w *Writer) blockIsFull() bool {
	n := w.block.count
	return n == maxTokens || n%4096 == 0 && w.level > 2 && w.block.isWorthEnding(w.at-w.blockStart)
}

func (w *Writer) endBlock(last bool) {
	var raw []byte
	if w.blockStart >= 0 {
		raw = w.window[w.blockStart:w.at]
	}
	w.block.write(raw, last)
	w.blockStart = w.at
}
