package regex

import "unicode/utf8"

// alphabet sorts characters into classes that a program cannot tell apart. The one-byte
// characters are sorted at once, and the others as they are met.
type alphabet struct {
	prog *program
	// columns holds each byte's column in a table of transitions. In UTF-8, all bytes beyond ASCII
	// share a column that is never filled in.
	columns [256]uint8
	// edge is the column for the end of the text, and the last.
	edge int

	named       map[rune]bool // the characters beyond ASCII that the program names
	wideClasses map[string]int32
	recent      *[1024]struct{ char, class int32 }
	signature   []byte
}

func newAlphabet(p *program) *alphabet {
	a := &alphabet{prog: p}
	singles := a.namedBytes()
	rest := singles.not()
	if !p.bytes {
		rest[2], rest[3], singles[2], singles[3] = 0, 0, 0, 0
		a.edge = 1
	}
	parts := append(make([]byteSet, 0, 16), rest)
	if p.assertions {
		parts = refine(parts, wordBits())
	}
	for _, set := range p.sets {
		parts = refine(parts, set.narrow)
	}
	for _, part := range parts {
		for c := range part.all() {
			a.columns[c] = uint8(a.edge)
		}
		if !part.empty() {
			a.edge++
		}
	}
	for c := range singles.all() {
		a.columns[c] = uint8(a.edge)
		a.edge++
	}
	return a
}

// namedBytes returns the one-byte characters that need a class of their own, and notes the others.
func (a *alphabet) namedBytes() (singles byteSet) {
	singles.add(a.prog.terminator)
	for i := range a.prog.code {
		in := &a.prog.code[i]
		if in.op > opFold {
			continue
		}
		if in.arg < utf8.RuneSelf || in.arg >= rawBase {
			singles.add(byte(in.arg))
		}
		if in.op == opFold && 'A' <= in.arg && in.arg <= 'Z' {
			singles.add(byte(in.arg | 0x20))
		}
		if in.arg >= utf8.RuneSelf {
			if a.named == nil {
				a.named = map[rune]bool{}
			}
			a.named[in.arg] = true
		}
	}
	return singles
}

// refine splits each part that lies on both sides of set.
func refine(parts []byteSet, set byteSet) []byteSet {
	for i, part := range parts {
		if inside := part.and(set); !inside.empty() && inside != part {
			parts[i] = inside
			parts = append(parts, part.and(set.not()))
		}
	}
	return parts
}

// wideClass returns the class of a character that has no column.
func (a *alphabet) wideClass(r rune) int {
	if a.recent == nil {
		a.recent, a.wideClasses = new([1024]struct{ char, class int32 }), map[string]int32{}
	}
	entry := &a.recent[int(r)%len(a.recent)]
	if entry.char != r {
		signature := a.describe(r)
		class, known := a.wideClasses[string(signature)]
		if !known {
			class = int32(len(a.wideClasses))
			a.wideClasses[string(signature)] = class
		}
		entry.char, entry.class = r, class
	}
	return int(entry.class)
}

// describe returns all that the program can learn about r.
func (a *alphabet) describe(r rune) []byte {
	s := a.signature[:0]
	if a.prog.assertions {
		s = append(s, byte(a.prog.sideOf(r)))
	}
	for _, set := range a.prog.sets {
		s = append(s, 0)
		if set.has(r) {
			s[len(s)-1] = 1
		}
	}
	if key := a.prog.foldKey(r); a.named[r] || a.named[key] || key < utf8.RuneSelf {
		s = appendChar(s, r)
	}
	a.signature = s
	return s
}
