package awk

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"
)

// span is a part of a string.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// done is the offset at which a text has no more fields.
const done = -1

// splitter finds fields. The common ones are pointers, which an interface calls with no wrapper.
type splitter interface {
	// split appends the fields from the given offset on, until there are at least want or no
	// more. It returns the offset to go on from, or done.
	split(m *machine, fields []span, text string, from, want int) ([]span, int)
}

// separatedBy returns the splitter for a value of FS. Paragraphs also split at newlines.
func (m *machine) separatedBy(fs string, paragraphs bool) splitter {
	switch {
	case fs == " ":
		return new(atBlanks)
	case fs == "":
		return atCharacters{}
	case len(fs) > 1:
		return atPattern{m.dynamicPattern(fs)}
	case paragraphs:
		return &atBytes{fs[0], '\n'}
	}
	return &atBytes{fs[0], fs[0]}
}

const ones = 0x0101010101010101

// eightAt returns eight bytes of text, with the first as the lowest. A field's end is sought a word at a time.
func eightAt(text string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i))[:])
}

// below returns a word whose lowest set bit is in the first byte that is less than limit, which is at most 128.
func below(word, limit uint64) uint64 { return (word - ones*limit) &^ word & (ones << 7) }

// atBlanks splits at runs of blanks, and ignores those at the ends.
type atBlanks struct{}

func isBlank(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\n') }

func (*atBlanks) split(_ *machine, fields []span, text string, i, want int) ([]span, int) {
	for len(fields) < want {
		for uint(i) < uint(len(text)) && isBlank(text[i]) {
			i++
		}
		if i == len(text) {
			return fields, done
		}
		start := i
		for ; i+8 <= len(text); i += 8 {
			if found := below(eightAt(text, i), ' '+1); found != 0 {
				i += bits.TrailingZeros64(found) >> 3
				break
			}
		}
		for uint(i) < uint(len(text)) && !isBlank(text[i]) {
			i++
		}
		fields = append(fields, span{start, i})
	}
	return fields, i
}

// atBytes splits at either of two bytes.
type atBytes struct{ a, b byte }

func (s *atBytes) split(_ *machine, fields []span, text string, i, want int) ([]span, int) {
	if text == "" {
		return fields, done
	}
	for ; len(fields) < want; i++ {
		start := i
		for ; i+8 <= len(text); i += 8 {
			word := eightAt(text, i)
			if found := below(word^ones*uint64(s.a), 1) | below(word^ones*uint64(s.b), 1); found != 0 {
				i += bits.TrailingZeros64(found) >> 3
				break
			}
		}
		for uint(i) < uint(len(text)) && text[i] != s.a && text[i] != s.b {
			i++
		}
		if fields = append(fields, span{start, i}); i == len(text) {
			return fields, done
		}
	}
	return fields, i
}

// atCharacters makes a field of each character.
type atCharacters struct{}

func (atCharacters) split(m *machine, fields []span, text string, i, want int) ([]span, int) {
	for i < len(text) && len(fields) < want {
		start := i
		i = m.skipCharacters(text, i, 1)
		fields = append(fields, span{start, i})
	}
	if i == len(text) {
		i = done
	}
	return fields, i
}

// atPattern splits at the matches of a pattern that are not empty.
type atPattern struct{ *pattern }

func (s atPattern) split(m *machine, fields []span, text string, i, want int) ([]span, int) {
	if text == "" {
		return fields, done
	}
	for len(fields) < want {
		start, end := m.findNonEmpty(s.pattern, text, i)
		if start < 0 {
			return append(fields, span{i, len(text)}), done
		}
		fields, i = append(fields, span{i, start}), end
	}
	return fields, i
}

// byContent makes a field of each match of a pattern, as FPAT does.
type byContent struct{ *pattern }

func (s byContent) split(m *machine, fields []span, text string, i, want int) ([]span, int) {
	re := m.regexp(s.pattern)
	for i < len(text) && len(fields) < want {
		start, end := re.FindString(text, i)
		if end == i && len(fields) > 0 { // an empty field needs a separator before it
			start, end = re.FindString(text, m.skipCharacters(text, i, 1))
		}
		if start < 0 {
			return fields, done
		}
		fields, i = append(fields, span{start, end}), end
	}
	if i == len(text) {
		i = done
	}
	return fields, i
}

// byWidths splits as FIELDWIDTHS does.
type byWidths []struct{ skip, width int }

func (m *machine) parseWidths(list string) splitter {
	words := strings.Fields(list)
	widths := make(byWidths, len(words))
	for i, word := range words {
		skip, width, found := strings.Cut(word, ":")
		if !found {
			skip, width = "0", word
		}
		if width == "*" && i == len(words)-1 {
			width = strconv.Itoa(math.MaxInt32)
		}
		w := &widths[i]
		var err error
		w.skip, err = strconv.Atoi(skip)
		if w.width, _ = strconv.Atoi(width); err != nil || w.skip < 0 || w.width <= 0 {
			m.fatal("invalid FIELDWIDTHS value, for field " + strconv.Itoa(i+1) + ", near `" + strings.Join(words[i:], " ") + "'")
		}
	}
	return widths
}

func (s byWidths) split(m *machine, fields []span, text string, i, _ int) ([]span, int) {
	for _, w := range s {
		if i == len(text) {
			break
		}
		start := m.skipCharacters(text, i, w.skip)
		i = m.skipCharacters(text, start, w.width)
		fields = append(fields, span{start, i})
	}
	return fields, done
}

// splitInto does the work of split and patsplit. The array of separators may be nil.
func (m *machine) splitInto(parts, separators *array, text string, s splitter) int {
	m.pieces, _ = s.split(m, m.pieces[:0], text, 0, math.MaxInt)
	parts.clear()
	for i, piece := range m.pieces {
		parts.set(integerKey(i+1), inputValue(piece.of(text)))
	}
	if separators == nil {
		return len(m.pieces)
	}
	separators.clear()
	_, alwaysAtEnds := s.(byContent)
	end := 0
	for i, piece := range append(m.pieces, span{len(text), len(text)}) {
		if piece.start > end || i > 0 && i < len(m.pieces) || alwaysAtEnds && text != "" {
			separators.set(integerKey(i), inputValue(text[end:piece.start]))
		}
		end = piece.end
	}
	return len(m.pieces)
}
