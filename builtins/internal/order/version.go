// Package order turns text into keys whose bytewise order is the text's order as a version or as a
// number. Each key ends itself, so keys can be joined, and one is reversed by inverting its bytes.
package order

import (
	"bytes"
	"encoding/binary"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
)

// Version compares two names as "sort -V" and "ls -v" do. Different names, such as a1 and a01, may
// compare equal. To sort many, make each one's key once with AppendVersion.
func Version(a, b string) int {
	var roomA, roomB [128]byte
	return bytes.Compare(AppendVersion(roomA[:0], []byte(a)), AppendVersion(roomB[:0], []byte(b)))
}

// AppendVersion appends the key that [Version] compares.
func AppendVersion(key, name []byte) []byte {
	// Hidden names come first, and the extensions only break a tie.
	switch {
	case len(name) == 0:
		return append(key, 0)
	case string(name) == ".":
		return append(key, 1)
	case string(name) == "..":
		return append(key, 2)
	case name[0] == '.':
		key = append(key, 3)
	default:
		key = append(key, 4)
	}
	return appendRuns(appendRuns(key, name[:stemLength(name)]), name)
}

// stemLength measures name without its extensions, which match (\.[A-Za-z~][A-Za-z0-9~]*)*$.
func stemLength(name []byte) int {
	stem := len(name)
	for i := stem - 1; i >= 0; i-- {
		switch c := name[i]; {
		case c == '.' && i+1 < stem && !ascii.IsDigit(name[i+1]):
			stem = i
		case !ascii.IsDigit(c) && !ascii.IsLetter(c) && c != '~':
			return stem
		}
	}
	return stem
}

// endOfRun ranks after a tilde and before every other byte.
const endOfRun = 1

// appendRuns encodes alternate runs of other bytes and of digits, where no digits count as zero.
func appendRuns(key, name []byte) []byte {
	for i := 0; ; {
		for ; i < len(name) && !ascii.IsDigit(name[i]); i++ {
			key = append(key, rank(name[i]))
		}
		var digits []byte
		digits, i = wholeNumber(name, i)
		key = appendWhole(append(key, endOfRun), digits)
		if i == len(name) {
			return append(key, endOfRun)
		}
	}
}

// rank orders the bytes that are not digits: a tilde, then letters, then the rest.
func rank(c byte) byte {
	const letters, others = endOfRun + 1, endOfRun + 1 + 2*26
	switch {
	case c == '~':
		return 0
	case c < '0':
		return others + c
	case c < 'A':
		return others + (c - 10)
	case c <= 'Z':
		return letters + (c - 'A')
	case c < 'a':
		return others + (c - 10 - 26)
	case c <= 'z':
		return letters + 26 + (c - 'a')
	}
	return others + (c - 10 - 2*26)
}

// wholeNumber reads the digits from text[i] on, and returns them without leading zeros.
func wholeNumber(text []byte, i int) (digits []byte, end int) {
	for i < len(text) && text[i] == '0' {
		i++
	}
	end = i
	for end < len(text) && ascii.IsDigit(text[end]) {
		end++
	}
	return text[i:end], end
}

// appendWhole puts the count of digits before them, so that a longer number is a greater one.
func appendWhole(key, digits []byte) []byte {
	if len(digits) < 0xff {
		key = append(key, byte(len(digits)))
	} else {
		key = binary.BigEndian.AppendUint32(append(key, 0xff), uint32(len(digits)))
	}
	return append(key, digits...)
}
