package diff

import "cmp"

// slider is a run of changed lines, and the run that faces it on the other side. Either may be empty.
type slider struct {
	this, other *side
	run, facing Range
}

// slide moves each run of changed lines to the best of the places where it means the same: merged
// with its neighbours, facing a change on the other side, and otherwise as low as it goes, or with
// byIndent where the indentation suggests that a block begins.
func slide(this, other *side, byIndent bool) {
	s := slider{this: this, other: other, run: Range{-1, -1}, facing: Range{-1, -1}}
	for s.run.End < len(this.changed) {
		s.run, s.facing = this.runAfter(s.run), other.runAfter(s.facing)
		if s.run.Len() > 0 {
			s.place(byIndent)
		}
	}
}

func (s *side) runAfter(r Range) Range { return Range{r.End + 1, s.runEnd(r.End + 1)} }

func (s *slider) place(byIndent bool) {
	var highestEnd, facingEnd int
	for size := 0; size != s.run.Len(); {
		size = s.run.Len()
		for s.run.Start > 0 && s.this.classes[s.run.Start-1] == s.this.classes[s.run.End-1] {
			s.up()
		}
		highestEnd, facingEnd = s.run.End, 0
		for more := true; more; more = s.down() {
			if s.facing.Len() > 0 {
				facingEnd = s.run.End
			}
		}
	}
	end := s.run.End
	if facingEnd > 0 {
		end = facingEnd
	} else if byIndent && highestEnd < end {
		end = s.bestEnd(highestEnd)
	}
	for s.run.End > end {
		s.up()
	}
}

func (s *slider) up() {
	s.this.changed[s.run.Start-1], s.this.changed[s.run.End-1] = true, false
	s.run = Range{s.this.runStart(s.run.Start), s.run.End - 1}
	s.facing = Range{s.other.runStart(s.facing.Start - 1), s.facing.Start - 1}
}

func (s *slider) down() bool {
	if s.run.End == len(s.this.classes) || s.this.classes[s.run.Start] != s.this.classes[s.run.End] {
		return false
	}
	s.this.changed[s.run.Start], s.this.changed[s.run.End] = false, true
	s.run = Range{s.run.Start + 1, s.this.runEnd(s.run.End)}
	s.facing = s.other.runAfter(s.facing)
	return true
}

// The limits and weights of git's indent heuristic, which were fitted to a corpus of real changes.
const (
	maxSlide  = 100
	maxIndent = 200
	maxBlanks = 20

	indentWeight     = 60
	startOfFileCost  = 1
	endOfFileCost    = 21
	blankBeforeCost  = -30
	blankAfterCost   = -24
	deeperCost       = -4
	deeperPastBlank  = 10
	reopeningCost    = 24
	closingCost      = 23
	shallowerPastGap = 17
	noIndent         = -1 // of a blank line, or beyond the text
)

// bestEnd returns the end, from highest to the present one, at which the run cuts the text best.
func (s *slider) bestEnd(highest int) int {
	size := s.run.Len()
	var best, bestIndent, bestCost int
	for end := max(highest, s.run.End-size-1, s.run.End-maxSlide); end <= s.run.End; end++ {
		topIndent, topCost := s.this.rateCut(end - size)
		indent, cost := s.this.rateCut(end)
		indent, cost = indent+topIndent, cost+topCost
		if best == 0 || indentWeight*cmp.Compare(indent, bestIndent)+cost <= bestCost {
			best, bestIndent, bestCost = end, indent, cost
		}
	}
	return best
}

// rateCut rates a cut before line at. For both results, less is better.
func (s *side) rateCut(at int) (indent, cost int) {
	above, blanksAbove := s.nextIndent(at-1, -1)
	below, blanksBelow := s.nextIndent(at+1, 1)
	indent = noIndent
	if at < len(s.classes) {
		indent = indentOf(s.text.Line(s.first + at))
	} else {
		cost += endOfFileCost
	}
	if at == 0 {
		cost += startOfFileCost
	}
	if indent == noIndent {
		indent, blanksBelow = below, blanksBelow+1
	} else {
		blanksBelow = 0
	}
	cost += blankBeforeCost*blanksAbove + blankAfterCost*blanksBelow
	switch gap := blanksAbove+blanksBelow > 0; {
	case indent == noIndent || above == noIndent || indent == above:
	case indent > above && gap:
		cost += deeperPastBlank
	case indent > above:
		cost += deeperCost
	case gap:
		cost += shallowerPastGap
	case below > indent:
		cost += reopeningCost
	default:
		cost += closingCost
	}
	return indent, cost
}

// nextIndent returns the indentation of the nearest line from at that is not blank.
func (s *side) nextIndent(at, step int) (indent, blanks int) {
	for ; at >= 0 && at < len(s.classes); at += step {
		if indent = indentOf(s.text.Line(s.first + at)); indent != noIndent {
			return indent, blanks
		}
		if blanks++; blanks == maxBlanks {
			return 0, blanks
		}
	}
	return noIndent, blanks
}

func indentOf(line []byte) int {
	indent := 0
	for _, c := range line {
		switch {
		case !gitSpace.has(c):
			return indent
		case c == ' ':
			indent++
		case c == '\t':
			indent += 8 - indent%8
		}
		if indent >= maxIndent {
			return maxIndent
		}
	}
	return noIndent
}
