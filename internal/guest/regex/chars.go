package regex

import (
	"unicode"
	"unicode/utf8"
)

// rawBase plus a byte is the character that stands for that byte where it is not part of valid
// UTF-8, and for every byte above ASCII in byte mode.
const rawBase = unicode.MaxRune + 1

// charset says how bytes make characters, and which of those are alike.
type charset struct {
	bytes      bool
	terminator byte
	// unicodeRules picks Unicode's case folding and word characters over glibc's.
	unicodeRules bool
}

func byteChar(c byte) rune {
	if c < utf8.RuneSelf {
		return rune(c)
	}
	return rawBase + rune(c)
}

// decode returns the first character of b, which is not empty, and its length.
func (cs *charset) decode(b []byte) (r rune, size int) {
	if b[0] >= utf8.RuneSelf && !cs.bytes {
		if r, size = utf8.DecodeRune(b); size > 1 {
			return r, size
		}
	}
	return byteChar(b[0]), 1
}

// decodeLast is decode for the last character.
func (cs *charset) decodeLast(b []byte) (r rune, size int) {
	c := b[len(b)-1]
	if c >= utf8.RuneSelf && !cs.bytes {
		if r, size = utf8.DecodeLastRune(b); size > 1 {
			return r, size
		}
	}
	return byteChar(c), 1
}

func appendChar(b []byte, r rune) []byte {
	if r >= rawBase {
		return append(b, byte(r-rawBase))
	}
	return utf8.AppendRune(b, r)
}

// foldKey returns the same character for all that differ only in case.
func (cs *charset) foldKey(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z':
		return r - 'a' + 'A'
	case r < utf8.RuneSelf || r >= rawBase:
		return r
	case !cs.unicodeRules:
		return unicode.ToUpper(r)
	}
	key := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		key = min(key, other)
	}
	return key
}

// wideTwin returns the character beyond ASCII that is a case of the ASCII character r, or 0.
func (cs *charset) wideTwin(r rune) rune {
	switch key := cs.foldKey(r); {
	case cs.bytes:
	case key == 'S':
		return 'ſ'
	case key == 'K' && cs.unicodeRules:
		return '\u212a' // the Kelvin sign
	case key == 'I' && !cs.unicodeRules:
		return 'ı'
	}
	return 0
}

// anyCase reports whether test holds for r in some case.
func (cs *charset) anyCase(r rune, test func(rune) bool) bool {
	key := cs.foldKey(r)
	if test(r) || test(key) {
		return true
	}
	for other := unicode.SimpleFold(key); other != key; other = unicode.SimpleFold(other) {
		if cs.foldKey(other) == key && test(other) {
			return true
		}
	}
	return false
}

// A side is what an assertion can tell about the character on one side of it.
type side uint8

const (
	sideOther side = iota
	sideEdge       // the start or end of the text
	sideTerminator
	sideASCIIWord
	sideWideWord
	sides
)

func (cs *charset) sideOf(r rune) side {
	switch {
	case r == rune(cs.terminator):
		return sideTerminator
	case r < utf8.RuneSelf:
		if wordBits().has(byte(r)) {
			return sideASCIIWord
		}
	case r >= rawBase:
	case cs.unicodeRules && isUnicodeWord(r), !cs.unicodeRules && isAlpha(r):
		return sideWideWord
	}
	return sideOther
}

func (cs *charset) sideBefore(b []byte, at int) side {
	if at == 0 {
		return sideEdge
	}
	r, _ := cs.decodeLast(b[:at])
	return cs.sideOf(r)
}

func (cs *charset) sideAfter(b []byte, at int) side {
	if at == len(b) {
		return sideEdge
	}
	r, _ := cs.decode(b[at:])
	return cs.sideOf(r)
}

// An assertion is a test of the two sides of a position.
type assertion uint8

const (
	textStart assertion = iota
	textEnd
	lineStart
	lineEnd
	wordBoundary
	notWordBoundary
	wordStart
	wordEnd
	noWordBefore
	noWordAfter

	// asciiOnly is added to the tests of words that know only ASCII.
	asciiOnly assertion = 1 << 4
)

func (a assertion) holds(before, after side) bool {
	wordBefore := before == sideASCIIWord || before == sideWideWord && a&asciiOnly == 0
	wordAfter := after == sideASCIIWord || after == sideWideWord && a&asciiOnly == 0
	switch a &^ asciiOnly {
	case textStart:
		return before == sideEdge
	case textEnd:
		return after == sideEdge
	case lineStart:
		return before == sideEdge || before == sideTerminator
	case lineEnd:
		return after == sideEdge || after == sideTerminator
	case wordBoundary:
		return wordBefore != wordAfter
	case notWordBoundary:
		return wordBefore == wordAfter
	case wordStart:
		return !wordBefore && wordAfter
	case wordEnd:
		return wordBefore && !wordAfter
	case noWordBefore:
		return !wordBefore
	default:
		return !wordAfter
	}
}
