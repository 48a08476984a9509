package regex

import (
	"iter"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// byteSet is a set of the one-byte characters: ASCII, then the raw bytes.
type byteSet [4]uint64

func wordBits() byteSet { return byteSet{0x03ff000000000000, 0x07fffffe87fffffe} }

func (s byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

func (s *byteSet) add(c byte) { s[c>>6] |= 1 << (c & 63) }

func (s byteSet) and(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s byteSet) not() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s byteSet) empty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s byteSet) len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

func (s byteSet) all() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(byte(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// charSet is a set of characters. Those beyond ASCII are tested only when met, so that a class
// as large as \w costs nothing to compile.
type charSet struct {
	narrow byteSet
	ranges [][2]rune
	tests  []func(rune) bool
}

func (s *charSet) has(r rune) bool {
	if r < utf8.RuneSelf || r >= rawBase {
		return s.narrow.has(byte(r)) // rawBase is a multiple of 256.
	}
	for _, span := range s.ranges {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	for _, test := range s.tests {
		if test(r) {
			return true
		}
	}
	return false
}

func (s *charSet) isNarrow() bool { return s.ranges == nil && s.tests == nil }

// addRange adds lo to hi. A range that ends in a raw byte is one of bytes.
func (s *charSet) addRange(lo, hi rune) {
	last := min(hi, utf8.RuneSelf-1)
	switch {
	case hi >= rawBase:
		lo, last = lo&0xff, hi&0xff
	case hi >= utf8.RuneSelf:
		s.ranges = append(s.ranges, [2]rune{lo, hi})
	}
	for r := lo; r <= last; r++ {
		s.narrow.add(byte(r))
	}
}

func (s *charSet) addSet(t *charSet) {
	for i := range s.narrow {
		s.narrow[i] |= t.narrow[i]
	}
	s.ranges = append(s.ranges, t.ranges...)
	s.tests = append(s.tests, t.tests...)
}

// setOf returns the characters that pass test.
func setOf(test func(rune) bool) *charSet {
	s := &charSet{tests: []func(rune) bool{test}}
	for c := range byte(utf8.RuneSelf) {
		if test(rune(c)) {
			s.narrow.add(c)
		}
	}
	return s
}

// anyChar returns the set of all characters, with or without the raw bytes.
func anyChar(raw bool) *charSet { return new(charSet).negated(raw) }

// negated returns the characters not in s. The raw bytes are among them only if raw is set.
func (s *charSet) negated(raw bool) *charSet {
	t := &charSet{narrow: s.narrow.not(), tests: []func(rune) bool{func(r rune) bool { return !s.has(r) }}}
	if !raw {
		t.narrow[2], t.narrow[3] = 0, 0
	}
	return t
}

func (s *charSet) without(c byte) *charSet {
	s.narrow[c>>6] &^= 1 << (c & 63)
	return s
}

// folded returns the characters of s in every case.
func (s *charSet) folded(cs *charset) *charSet {
	t := &charSet{narrow: s.narrow}
	for upper := 'A'; upper <= 'Z'; upper++ {
		twin := cs.wideTwin(upper)
		if s.has(upper) || s.has(upper|0x20) || twin != 0 && s.has(twin) {
			t.narrow.add(byte(upper))
			t.narrow.add(byte(upper | 0x20))
			if twin != 0 {
				t.addRange(twin, twin)
			}
		}
	}
	if !s.isNarrow() {
		t.tests = append(t.tests, func(r rune) bool { return cs.anyCase(r, s.has) })
	}
	return t
}

// namedSet returns the class that [:name:] stands for, or nil. With wide it goes beyond ASCII, as
// under glibc's C.UTF-8.
func namedSet(name string, wide bool) *charSet {
	const (
		digits       = 0x03ff000000000000
		upper, lower = 0x7fffffe, 0x7fffffe << 32
		all          = 1<<64 - 1
	)
	var narrow byteSet
	var test func(rune) bool
	switch name {
	case "alpha":
		narrow, test = byteSet{0, upper | lower}, isAlpha
	case "alnum":
		narrow, test = byteSet{digits, upper | lower}, isAlpha
	case "upper":
		narrow, test = byteSet{0, upper}, isUpper
	case "lower":
		narrow, test = byteSet{0, lower}, isLower
	case "digit":
		narrow = byteSet{digits}
	case "xdigit":
		narrow = byteSet{digits, 0x7e<<32 | 0x7e}
	case "space":
		narrow, test = byteSet{1<<' ' | 0x3e00}, isSpace
	case "blank":
		narrow, test = byteSet{1<<' ' | 1<<'\t'}, isBlank
	case "cntrl":
		narrow, test = byteSet{1<<32 - 1, 1 << 63}, isControl
	case "print":
		narrow, test = byteSet{all &^ (1<<32 - 1), all >> 1}, isPrint
	case "graph":
		narrow, test = byteSet{all &^ (1<<33 - 1), all >> 1}, isGraph
	case "punct":
		narrow, test = byteSet{all &^ (1<<33 - 1) &^ digits, all >> 1 &^ (upper | lower)}, isPunct
	default:
		return nil
	}
	s := &charSet{narrow: narrow}
	if wide && test != nil {
		s.tests = []func(rune) bool{test}
	}
	return s
}

// glibc's classes, for characters beyond ASCII.

func isAlpha(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Other_Alphabetic)
}

func isUpper(r rune) bool {
	return unicode.ToLower(r) != r || unicode.In(r, unicode.Lu, unicode.Other_Uppercase)
}

func isLower(r rune) bool {
	return unicode.ToUpper(r) != r || unicode.In(r, unicode.Ll, unicode.Other_Lowercase)
}

func isBlank(r rune) bool {
	return unicode.Is(unicode.Zs, r) && r != '\u00a0' && r != '\u2007' && r != '\u202f'
}

func isSpace(r rune) bool   { return isBlank(r) || r == '\u2028' || r == '\u2029' }
func isControl(r rune) bool { return r < 0xa0 || r == '\u2028' || r == '\u2029' }
func isPrint(r rune) bool   { return unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co) }
func isGraph(r rune) bool   { return isPrint(r) && !isSpace(r) }
func isPunct(r rune) bool   { return isGraph(r) && !isAlpha(r) }

func isUnicodeWord(r rune) bool {
	return isAlpha(r) || unicode.In(r, unicode.M, unicode.Pc, unicode.Join_Control)
}
