// Package width measures text in the columns of a terminal, as glibc's wcwidth does.
package width

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Rune returns the columns that r takes: 0, 1 or 2, or -1 if it is not printable.
func Rune(r rune) int {
	switch {
	case r >= ' ' && r < 0x7f, r >= 0xa0 && r < 0x300:
		return 1
	case r == 0:
		return 0
	case r < 0xa0:
		return -1
	}
	return beyondLatin(r)
}

func beyondLatin(r rune) int {
	switch {
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r):
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case !unicode.IsGraphic(r) && !unicode.Is(unicode.Co, r):
		return -1
	case r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // Hangul vowels and finals
		return 0
	case r >= 0x3248 && r <= 0x324f, r >= 0x4dc0 && r <= 0x4dff: // circled numbers and hexagrams
		return 2
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// String returns the columns that text takes, as the GNU tools count them: a control character
// takes none, and a byte that is not UTF-8 or any other unprintable character takes one.
func String(text string) int {
	columns := 0
	for _, r := range text {
		if n := Rune(r); n >= 0 {
			columns += n
		} else if r >= 0xa0 {
			columns++
		}
	}
	return columns
}

// First returns the size and the columns of the first character of text. A byte that is not UTF-8
// is a character that is not printable.
func First(text string) (size, columns int) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size <= 1 {
		return size, -1
	}
	return size, Rune(r)
}
