package patchfile

import (
	"bytes"

	"github.com/nacre-sh/nacre/internal/diff"
)

// Target is a text to which hunks are applied, from the top down. Lines are counted from 0, and
// always in the original text.
type Target struct {
	Text diff.Text
	// Loose makes any run of blanks match any other.
	Loose bool
	// Offset is how far from its stated place the last hunk was found.
	Offset int
	// Growth is how many lines the applied hunks have added.
	Growth int

	done   int // the lines that result accounts for
	result []byte
}

// NewTarget returns a Target for data, which it does not change.
func NewTarget(data []byte) *Target {
	return &Target{Text: diff.Split(data), result: make([]byte, 0, len(data))}
}

// Locate finds the line at which h fits, as GNU patch does: nearest to where it is expected,
// disregarding up to fuzz lines of context at each end. A hunk with less context at one end than
// at the other must lie at that end of the text, unless fuzz makes up for it.
func (t *Target) Locate(h Hunk, fuzz int) (at int, found bool) {
	guess := h.Old.Start + t.Offset
	if h.Old.Len() == 0 {
		return guess, guess >= 0
	}
	before, after := h.Context()
	skipStart, skipEnd := fuzz-max(after-before, 0), fuzz-max(before-after, 0)
	pattern := h.oldLines()
	pattern = pattern[min(max(skipStart, 0), before) : len(pattern)-min(max(skipEnd, 0), after)]
	lowest, highest := t.done, t.Text.Len()-h.Old.Len()+max(skipEnd, 0)
	switch {
	case skipStart < 0 && h.Old.Start <= 0:
		lowest, highest, guess = 0, min(highest, 0), 0
	case skipEnd < 0:
		lowest, guess = max(lowest, highest), highest
	default:
		// Where it is expected, a hunk may share context with the one before.
		lowest = max(min(lowest, guess), 0)
	}
	guess, skipStart = max(min(guess, highest), lowest), min(max(skipStart, 0), before)
	for distance := 0; guess+distance <= highest || guess-distance >= lowest; distance++ {
		for _, at := range [...]int{guess + distance, guess - distance} {
			if lowest <= at && at <= highest && t.matches(at+skipStart, pattern) {
				t.Offset = at - h.Old.Start
				return at, true
			}
		}
	}
	return 0, false
}

func (h Hunk) oldLines() [][]byte {
	lines := make([][]byte, 0, len(h.Lines))
	for _, line := range h.Lines {
		if line.Op != diff.Insert {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

func (t *Target) matches(at int, pattern [][]byte) bool {
	if at+len(pattern) > t.Text.Len() {
		return false
	}
	for i, want := range pattern {
		if line := t.Text.Line(at + i); !bytes.Equal(line, want) && !(t.Loose && similar(line, want)) {
			return false
		}
	}
	return true
}

// similar compares lines, where blanks at the end do not count and any other run equals any run.
func similar(a, b []byte) bool {
	const blanks = " \t"
	a, b = bytes.TrimRight(a, blanks+"\n"), bytes.TrimRight(b, blanks+"\n")
	for len(a) > 0 && len(b) > 0 {
		restA, restB := bytes.TrimLeft(a, blanks), bytes.TrimLeft(b, blanks)
		if len(restA) < len(a) != (len(restB) < len(b)) || restA[0] != restB[0] {
			return false
		}
		a, b = restA[1:], restB[1:]
	}
	return len(a) == len(b)
}

// Apply makes h's changes at a line. It refuses if they lie above those of an earlier hunk.
func (t *Target) Apply(h Hunk, at int) bool {
	if before, _ := h.Context(); at+before < t.done {
		return false
	}
	for _, line := range h.Lines {
		switch line.Op {
		case diff.Insert:
			t.copyUntil(at)
			t.write(line.Text)
			continue
		case diff.Delete:
			t.copyUntil(at)
			t.done = min(at+1, t.Text.Len())
		}
		at++
	}
	t.Growth += h.New.Len() - h.Old.Len()
	return true
}

func (t *Target) copyUntil(end int) {
	if end = min(end, t.Text.Len()); end > t.done {
		t.write(t.Text.Lines(diff.Range{Start: t.done, End: end}))
		t.done = end
	}
}

// write adds lines. A line that had no newline gets one once it is no longer the last.
func (t *Target) write(lines []byte) {
	if n := len(t.result); n > 0 && t.result[n-1] != '\n' {
		t.result = append(t.result, '\n')
	}
	t.result = append(t.result, lines...)
}

// Result returns the changed text. No hunk can be applied afterwards.
func (t *Target) Result() []byte {
	t.copyUntil(t.Text.Len())
	return t.result
}
