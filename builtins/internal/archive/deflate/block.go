package deflate

import (
	"encoding/binary"
	"io"
	"math/bits"
)

const (
	maxTokens                           = 32<<10 - 1
	endOfBlock                          = 256
	literalCodes, distanceCodes         = 286, 30
	repeatLast, shortZeros, longZeros   = 16, 17, 18 // the codes for runs of code lengths
	storedKind, fixedKind, dynamicKind  = 0, 1, 2
	longestCode, longestCodeOfTheHeader = 15, 7
)

// headerOrder is the order in which a header gives the lengths of its own codes.
var headerOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// token is a byte, or the length less minMatch of a match at a distance.
type token struct {
	distance uint16
	value    uint8
}

// block gathers tokens and writes them in whichever kind of block is the shortest.
type block struct {
	bitWriter
	tokens                    [maxTokens + 1]token
	count, matches, extraBits int
	literals                  [literalCodes + 2]symbol // the fixed code has two that are never used
	distances                 [distanceCodes]symbol
}

func (b *block) reset() {
	clear(b.literals[:])
	clear(b.distances[:])
	b.literals[endOfBlock].count = 1
	b.count, b.matches, b.extraBits = 0, 0, 0
}

// lengthCode returns the code for a length less minMatch, and how many of its low bits follow.
func lengthCode(n uint8) (code, extra int) {
	if n == maxMatch-minMatch {
		return literalCodes - 1, 0
	}
	extra = max(bits.Len8(n)-3, 0)
	return endOfBlock + 1 + 4*extra + int(n>>extra), extra
}

// distanceCode is lengthCode for a distance less one.
func distanceCode(n uint16) (code, extra int) {
	extra = max(bits.Len16(n)-2, 0)
	return 2*extra + int(n>>extra), extra
}

func (b *block) addLiteral(c byte) {
	b.tokens[b.count] = token{value: c}
	b.count++
	b.literals[c].count++
}

func (b *block) addMatch(distance, length int) {
	t := token{uint16(distance), uint8(length - minMatch)}
	b.tokens[b.count] = t
	lengthSymbol, lengthExtra := lengthCode(t.value)
	distanceSymbol, distanceExtra := distanceCode(t.distance - 1)
	b.literals[lengthSymbol].count++
	b.distances[distanceSymbol].count++
	b.count, b.matches, b.extraBits = b.count+1, b.matches+1, b.extraBits+lengthExtra+distanceExtra
}

// isWorthEnding guesses whether a block that stands for size bytes does well enough as it is.
func (b *block) isWorthEnding(size int) bool {
	estimate := 8 * b.count
	for code, s := range b.distances {
		estimate += s.count * (5 + max(code/2-1, 0))
	}
	return b.matches < b.count/2 && estimate/8 < size/2
}

// write ends the block. Raw is what it stands for, or nil if that is no longer known.
func (b *block) write(raw []byte, last bool) {
	fixedLiterals, fixedDistances := b.literals, b.distances
	setFixedLengths(fixedLiterals[:], fixedDistances[:])
	literals, distances := chooseLengths(b.literals[:], longestCode), chooseLengths(b.distances[:], longestCode)
	h := newHeader(literals, distances)
	size := func(bits int) int { return (3 + bits + b.extraBits + 7) / 8 }
	fixed, dynamic := size(cost(fixedLiterals[:])+cost(fixedDistances[:])), size(h.bits+cost(literals)+cost(distances))

	if last {
		b.put(1, 1)
	} else {
		b.put(0, 1)
	}
	switch {
	case raw != nil && len(raw)+4 <= min(fixed, dynamic):
		b.put(storedKind, 2)
		b.align()
		b.put(len(raw), 16)
		b.put(^len(raw), 16)
		b.buf = append(b.buf, raw...)
	case fixed <= dynamic:
		b.put(fixedKind, 2)
		b.writeTokens(fixedLiterals[:], fixedDistances[:])
	default:
		b.put(dynamicKind, 2)
		h.write(&b.bitWriter, len(literals), len(distances))
		b.writeTokens(literals, distances)
	}
	b.flush()
	b.reset()
}

func setFixedLengths(literals, distances []symbol) {
	for i := range literals {
		switch {
		case i < 144 || i >= 280:
			literals[i].length = 8
		case i < endOfBlock:
			literals[i].length = 9
		default:
			literals[i].length = 7
		}
	}
	for i := range distances {
		distances[i].length = 5
	}
}

func (b *block) writeTokens(literals, distances []symbol) {
	assignCodes(literals)
	assignCodes(distances)
	for _, t := range b.tokens[:b.count] {
		if t.distance == 0 {
			b.put(literals[t.value].code, literals[t.value].length)
			continue
		}
		code, extra := lengthCode(t.value)
		b.putSymbol(&literals[code], int(t.value), extra)
		code, extra = distanceCode(t.distance - 1)
		b.putSymbol(&distances[code], int(t.distance-1), extra)
	}
	b.putSymbol(&literals[endOfBlock], 0, 0)
}

// header is the lengths of a dynamic block's codes, in a code of its own.
type header struct {
	symbols [len(headerOrder)]symbol
	items   []headerItem
	listed  int // how many of headerOrder
	bits    int
}

type headerItem struct{ symbol, value, extra int }

func newHeader(literals, distances []symbol) *header {
	h := &header{listed: len(headerOrder)}
	h.addLengths(literals)
	h.addLengths(distances)
	chooseLengths(h.symbols[:], longestCodeOfTheHeader)
	for h.listed > 4 && h.symbols[headerOrder[h.listed-1]].length == 0 {
		h.listed--
	}
	h.bits += 5 + 5 + 4 + 3*h.listed + cost(h.symbols[:])
	return h
}

func (h *header) add(symbol, value, extra int) {
	h.items = append(h.items, headerItem{symbol, value, extra})
	h.symbols[symbol].count++
	h.bits += extra
}

func (h *header) addLengths(symbols []symbol) {
	for len(symbols) > 0 {
		length, run := symbols[0].length, 1
		for run < len(symbols) && symbols[run].length == length {
			run++
		}
		symbols = symbols[run:]
		if length != 0 {
			h.add(length, 0, 0)
			run--
		}
		var n int
		for ; run > 0; run -= n {
			switch {
			case run < 3:
				n = 1
				h.add(length, 0, 0)
			case length != 0:
				n = min(run, 6)
				h.add(repeatLast, n-3, 2)
			case run <= 10:
				n = run
				h.add(shortZeros, n-3, 3)
			default:
				n = min(run, 138)
				h.add(longZeros, n-11, 7)
			}
		}
	}
}

func (h *header) write(w *bitWriter, literals, distances int) {
	w.put(literals-endOfBlock-1, 5)
	w.put(distances-1, 5)
	w.put(h.listed-4, 4)
	for _, i := range headerOrder[:h.listed] {
		w.put(h.symbols[i].length, 3)
	}
	assignCodes(h.symbols[:])
	for _, item := range h.items {
		w.putSymbol(&h.symbols[item.symbol], item.value, item.extra)
	}
}

// bitWriter packs bits from the low end of each byte. It keeps its first error.
type bitWriter struct {
	out     io.Writer
	buf     []byte
	pending uint64
	held    int // bits in pending
	err     error
}

// put writes the low n bits of value, where n is below 32.
func (w *bitWriter) put(value, n int) {
	w.pending |= uint64(value&(1<<(n&31)-1)) << (w.held & 31)
	if w.held += n; w.held >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending, w.held = w.pending>>32, w.held-32
	}
}

func (w *bitWriter) putSymbol(s *symbol, value, extra int) {
	w.put(s.code|value<<(s.length&15), s.length+extra)
}

func (w *bitWriter) align() {
	for ; w.held > 0; w.held = max(w.held-8, 0) {
		w.buf = append(w.buf, byte(w.pending))
		w.pending >>= 8
	}
}

func (w *bitWriter) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buf)
	}
	w.buf = w.buf[:0]
}
