package bulk

import "strings"

// Needles is a short list of literals to search for at once: each a needle, one after another.
type Needles []byte

// needle is a header and a text. The header holds the text's length, the bit by which its letters
// may differ, and the offsets of its two rarest bytes, which a search tests first.
type needle []byte

const (
	needleHeader = 4
	caseBit      = 0x20
	minIndexAny  = 16
)

func (n needle) text() []byte { return n[needleHeader:] }

// slack returns the bits in which a byte of the haystack may differ from c.
func (n needle) slack(c byte) byte {
	if (c|caseBit)-'a' < 26 {
		return n[1]
	}
	return 0
}

func (n needle) starts(b []byte) bool {
	if len(b) < len(n.text()) {
		return false
	}
	for i, c := range n.text() {
		if b[i] != c && b[i]^c != n.slack(c) {
			return false
		}
	}
	return true
}

func (n Needles) cut() (first needle, rest Needles) {
	end := needleHeader + int(n[0])
	return needle(n[:end]), n[end:]
}

// MaxNeedle is the length of the longest needle.
const MaxNeedle = 255

// With adds text, of 1 to MaxNeedle bytes. With fold, its ASCII letters match in either case.
func (n Needles) With(text string, fold bool) Needles {
	var slack byte
	if fold {
		slack = caseBit
	}
	var offsets [2]byte
	rarest := [2]int{-1, -1}
	for i := range len(text) {
		switch r := rarity(text[i] | slack); {
		case r > rarest[0]:
			rarest, offsets = [2]int{r, rarest[0]}, [2]byte{byte(i), offsets[0]}
		case r > rarest[1]:
			rarest[1], offsets[1] = r, byte(i)
		}
	}
	return append(append(n, byte(len(text)), slack, offsets[0], offsets[1]), text...)
}

// rarity guesses how seldom c occurs in source code and prose.
func rarity(c byte) int {
	const commonestFirst = " e\tt\nraniosl0cdu,p)(f.m/h1g_=b\"xy:v2"
	if c >= 0xc0 { // In most scripts all letters start alike.
		return 0
	}
	if i := strings.IndexByte(commonestFirst, c); i >= 0 {
		return i
	}
	return len(commonestFirst)
}

// Len returns the length of needle i.
func (n Needles) Len(i int) int {
	for ; i > 0; i-- {
		_, n = n.cut()
	}
	return int(n[0])
}

// IndexAny returns the offset of the first of the needles in b and which one it is, or -1 and -1.
// Of several at one offset, it takes the first.
func IndexAny(b []byte, needles Needles) (at, which int) {
	if len(b) >= minIndexAny {
		found := call(opIndexAny, 0, b, needles, nil)
		return int(found >> 8), int(int8(found))
	}
	at, which = -1, -1
	for i, end := 0, len(b); len(needles) > 0; i++ {
		var n needle
		n, needles = needles.cut()
		first := n.text()[0]
		slack := n.slack(first)
		for start, c := range b[:end] {
			if c|slack == first|slack && n.starts(b[start:]) {
				at, which, end = start, i, start
				break
			}
		}
	}
	return at, which
}
