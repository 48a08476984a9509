package bulk

import "bytes"

// Needles is a short list of literals to search for at once. Each is encoded as its length,
// whether it is folded, and its bytes.
type Needles []byte

const needleHeader = 2

// With adds text, of 1 to 255 bytes. With fold, its ASCII letters match in either case.
func (n Needles) With(text string, fold bool) Needles {
	n = append(n, byte(len(text)), 0)
	if fold {
		n[len(n)-1] = 1
	}
	return append(n, text...)
}

// Len returns the length of needle i.
func (n Needles) Len(i int) int {
	for ; i > 0; i-- {
		n = n[needleHeader+int(n[0]):]
	}
	return int(n[0])
}

// IndexAny returns the offset of the first of the needles in b and which one it is, or -1 and -1.
func IndexAny(b []byte, needles Needles) (at, which int) {
	for at := range b {
		for which, rest := 0, needles; len(rest) > 0; which++ {
			text := rest[needleHeader : needleHeader+int(rest[0])]
			if rest[1] == 0 && bytes.HasPrefix(b[at:], text) || rest[1] != 0 && hasFoldedPrefix(b[at:], text) {
				return at, which
			}
			rest = rest[needleHeader+len(text):]
		}
	}
	return -1, -1
}

func hasFoldedPrefix(b, text []byte) bool {
	if len(b) < len(text) {
		return false
	}
	for i, c := range text {
		if b[i] != c && (b[i]^c != 0x20 || c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return true
}
