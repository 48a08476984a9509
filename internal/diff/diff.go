// Package diff compares texts line by line. Many edit scripts are equally short, and people and
// programs notice which one they get, so each [Algorithm] makes the choices of the tool it is named for.
package diff

import "bytes"

// Algorithm says whose choices a comparison makes.
type Algorithm uint8

// The algorithms. All but GNU are git's.
const (
	GNU       Algorithm = iota // GNU diff 3.8
	Git                        // git 2.39's default, "myers"
	Patience                   // git diff --patience
	Histogram                  // git diff --histogram
)

// Options steer a comparison.
type Options struct {
	Algorithm Algorithm
	// Context is how many unchanged lines surround a hunk. As in the real tools, it can also
	// decide between equally good scripts.
	Context int
	// Ignore lists the differences that do not count.
	Ignore Ignore
	// Trivial marks lines whose coming or going needs no hunk of its own. It may be nil.
	Trivial func(line []byte) bool
	// Minimal finds a shortest script however long that takes.
	Minimal bool

	// Horizon is how many lines of the common head and tail GNU keeps in view, if more than Context.
	Horizon int
	// LargeFiles is GNU's --speed-large-files.
	LargeFiles bool

	// InterHunkContext is how many more unchanged lines git allows within one hunk.
	InterHunkContext int
	// NoIndentHeuristic is git's --no-indent-heuristic.
	NoIndentHeuristic bool
}

// Text is a text cut into lines.
type Text struct {
	data   []byte
	bounds []int // line i is data[bounds[i]:bounds[i+1]]
}

// Split cuts data into lines, without copying it.
func Split(data []byte) Text {
	bounds := make([]int, 1, len(data)/32+2)
	for at := 0; at < len(data); {
		if n := bytes.IndexByte(data[at:], '\n'); n >= 0 {
			at += n + 1
		} else {
			at = len(data)
		}
		bounds = append(bounds, at)
	}
	return Text{data, bounds}
}

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.bounds) - 1 }

// Line returns line i, counted from 0, with its newline. Only the last line may lack one.
func (t *Text) Line(i int) []byte { return t.data[t.bounds[i]:t.bounds[i+1]] }

// Lines returns the lines of r as one slice.
func (t *Text) Lines(r Range) []byte { return t.data[t.bounds[r.Start]:t.bounds[r.End]] }

// Range is the lines from Start up to but not including End, counted from 0.
type Range struct{ Start, End int }

// Len returns the number of lines.
func (r Range) Len() int { return r.End - r.Start }

// Edit replaces some old lines by some new ones. One of the ranges may be empty.
type Edit struct {
	Old, New Range
	// Trivial says that Options.Trivial holds for every line.
	Trivial bool
}

// Script is the result of a comparison.
type Script struct {
	Old, New Text
	// Edits are in order, with at least one unchanged line between any two.
	Edits []Edit

	options Options
}

// Compare returns the edits that turn before into after. The result points into both.
func Compare(before, after []byte, options Options) *Script {
	s := &Script{Old: Split(before), New: Split(after), options: options}
	if bytes.Equal(before, after) {
		return s
	}
	var a, b *side
	if options.Algorithm == GNU {
		a, b = s.compareGNU()
	} else {
		a, b = s.compareGit()
	}
	s.collect(a, b)
	return s
}

// side is the part of one text that is under comparison.
type side struct {
	text    *Text
	first   int     // the line of text that has index 0 here
	classes []int32 // lines are equal when their classes are
	changed []bool
}

// part returns a view of some of the lines, which shares their marks.
func (s *side) part(r Range) *side {
	return &side{s.text, s.first + r.Start, s.classes[r.Start:r.End], s.changed[r.Start:r.End]}
}

func (s *side) markAll() {
	for i := range s.changed {
		s.changed[i] = true
	}
}

// runEnd returns the first unchanged line from i on.
func (s *side) runEnd(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

// runStart returns the start of the run of changed lines that ends before i.
func (s *side) runStart(i int) int {
	for i > 0 && s.changed[i-1] {
		i--
	}
	return i
}

// collect turns the marks into edits.
func (s *Script) collect(a, b *side) {
	for i, j := 0, 0; i < len(a.changed) || j < len(b.changed); i, j = i+1, j+1 {
		endA, endB := a.runEnd(i), b.runEnd(j)
		if endA > i || endB > j {
			e := Edit{Old: Range{a.first + i, a.first + endA}, New: Range{b.first + j, b.first + endB}}
			e.Trivial = s.options.Trivial != nil && s.trivial(&s.Old, e.Old) && s.trivial(&s.New, e.New)
			s.Edits = append(s.Edits, e)
		}
		i, j = endA, endB
	}
}

func (s *Script) trivial(t *Text, r Range) bool {
	for i := r.Start; i < r.End; i++ {
		if !s.options.Trivial(t.Line(i)) {
			return false
		}
	}
	return true
}
